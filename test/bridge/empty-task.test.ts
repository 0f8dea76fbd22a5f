import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openConversation } from '../support/conversation.ts';
import { openLab } from '../support/lab.ts';

async function resume(lab, id, settings) {
  const conversation = openConversation(await lab.installation(), { ...settings, threadId: id });
  lab.onClose(() => conversation.close());
  await conversation.connect();
  return conversation;
}

async function emptyTask(lab) {
  const conversation = await lab.conversation();
  conversation.close();
  return conversation.state.get().thread.id;
}

test('a task with no turn is resumed as it is, with nothing invented', async () => {
  const lab = await openLab();
  const id = await emptyTask(lab);
  const conversation = await resume(lab, id);
  expect(conversation.state.get().thread).toMatchObject({ id, turns: [], name: undefined });
  await conversation.send('first words');
  await expect.poll(() => lab.requests.map(({ prompt }) => prompt)).toEqual(['first words']);
});

test('an empty task that cannot be stored stays alive, and is rebuilt with other settings on a retry', async () => {
  const lab = await openLab();
  const obstacle = join(lab.home, 'sessions');
  const id = await emptyTask(lab);
  rmSync(obstacle, { recursive: true, force: true });
  writeFileSync(obstacle, '');
  await expect(resume(lab, id, { model: 'other-model' })).rejects.toMatchObject({ code: 'not_stored' });
  rmSync(obstacle);
  const conversation = await resume(lab, id, { model: 'other-model' });
  expect(conversation.state.get().thread).toMatchObject({ id, model: 'other-model', turns: [] });
});
