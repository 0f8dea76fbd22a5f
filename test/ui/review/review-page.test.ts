import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeWorktree } from '../../../src/bridge/worktrees/records.ts';
import { COMMIT_ALL, LINES, openCheckpointLab } from '../../bridge/checkpoints/checkpoint-lab.ts';
import { never } from '../../support/lab.ts';
import { spawnV1 } from '../../support/subagents.ts';

test('a task is read, searched, marked, partly discarded and commented on', async () => {
  const { lab, openTask, read, write } = await openCheckpointLab({ 'a.txt': LINES(), 'b.txt': LINES() });
  const task = await openTask();
  await task.turn('$ sed -i "s/line 2$/two/; s/line 18/eighteen/" a.txt');
  await task.turn('$ echo needle >> b.txt');
  let page = lab.open(['review', task.thread], { cols: 160 });
  await page.until(/2 files \+3 -2[^]*2 - line 2 +│ 2 \+ two/);
  page.write(']d');
  await page.until('Discarded a hunk of a.txt');
  expect(read('a.txt')).toBe(LINES({ 2: 'two' }));
  page.write('u');
  await page.until('is back');
  expect(read('a.txt')).toBe(LINES({ 2: 'two', 18: 'eighteen' }));
  write('a.txt', LINES({ 2: 'mine' }));
  page.write('D');
  await page.until(/\+ mine[^]*has changed since it was shown/);
  page.write('T');
  await page.until(/1 file \+1[^]*Turn 2/);
  page.write('t');
  await page.until('Whole task');
  page.write('h/');
  await page.until('Enter find');
  page.submit('NEEDLE');
  await page.until(/›.*needle/);
  page.write('c');
  await page.until('Comment on b.txt:21');
  page.submit('Why this?');
  await page.until('c edit');
  page.write('\x7f');
  await page.until(/Delete this comment\?[^]*y delete/);
  page.write('n');
  await page.untilGone('Delete this comment');
  page.write('h ');
  await page.until(/1 seen · 1 comment[^]*needle\s[^]*┃ Why this\?/);
  await page.close();

  page = lab.open(['review', task.thread], { cols: 80 });
  await page.until('1 seen · 1 comment');
  write('a.txt', LINES({ 2: 'again' }));
  page.write('r');
  await page.untilGone('1 seen');
  page.write('S');
  await page.until('Sent 1 comment');
  await task.ended(3);
  expect(lab.requests.at(-1).prompt).toContain('b.txt:21\n```diff\n+needle\n```\nWhy this?');
});

test('the findings of /review are ticked and sent', async () => {
  const turns = {};
  const { lab, openTask } = await openCheckpointLab({ 'a.txt': LINES() }, turns);
  const finding = (title) => ({
    ...{ title, body: 'It is wrong.', confidence_score: 1, priority: 1 },
    code_location: { absolute_file_path: join(lab.project, 'a.txt'), line_range: { start: 2, end: 2 } },
  });
  turns['look hard'] = JSON.stringify({
    findings: [finding('First fault'), finding('Second fault')],
    ...{ overall_correctness: 'patch is incorrect', overall_explanation: 'Faulty.', overall_confidence_score: 1 },
  });
  const task = await openTask();
  await task.turn('$ sed -i "s/line 2$/two/" a.txt');
  const chat = lab.open(['resume', task.thread]);
  await chat.until('ready');
  chat.submit('/review look hard');
  await chat.until(/Second fault[^]*ready/);
  const page = lab.open(['review', task.thread]);
  await page.until(/2 findings[^]*\+ two[^]*\[ \] First fault/);
  page.write('\tjxS');
  await page.until(/\[sent\] Second fault[^]*Sent 1 comment/);
  await chat.until('echo: Please');
  expect(lab.requests.at(-1).prompt).toMatch(/^[^\n]*\n\na\.txt:2: Second fault\nIt is wrong\.$/);
});

test('a worktree is compared with its base, and a discard keeps bytes and waits for the task', async () => {
  const old = Buffer.from(LINES({ 10: 'caf\xe9' }).replaceAll('\n', '\r\n').trimEnd(), 'latin1');
  const { lab, shell, openTask, files } = await openCheckpointLab(
    { a: old, gone: 'gone\n', moved: LINES() },
    { wait: () => never, delegate: [spawnV1('wait')[0], 'Delegated.'] },
  );
  await shell(`${COMMIT_ALL}; git checkout -qb work; git mv moved there; git commit -qm moved; rm gone`);
  await shell('sed -i "s/line 1\\r/one\\r/; s/line 20/end/" a; printf "\\0" > new; chmod 700 new');
  const place = { name: 'w', path: lab.project, repository: lab.project, commonFolder: join(lab.project, '.git') };
  writeWorktree(await lab.installation(), { ...place, branch: 'work', base: 'main', createdAt: 0, phase: 'ready' });
  const task = await openTask();
  await task.turn('hello');
  const [host, threadId, edited] = [await lab.host(), task.thread, files()];
  const { comparison, files: changed } = await host.call('readChanges', { threadId });
  expect(changed.map(({ path, status }) => `${status} ${path}`)).toEqual([
    'modified a',
    'deleted gone',
    'added new',
    'renamed there',
  ]);
  expect(await host.call('searchChanges', { comparison, text: 'ONE' })).toEqual(['a', 'gone']);
  const discard = async (file) => {
    const { version, hunks } = await host.call('readHunks', { comparison, file });
    await host.call('discardChange', { threadId, comparison, file, version, hunk: hunks.at(-1) });
  };
  for (const file of [changed[0], ...changed]) await discard(file);
  expect(readFileSync(join(lab.project, 'a'))).toEqual(old);
  expect(Object.keys(files())).toEqual(['a', 'gone', 'moved']);
  for (let left = 5; left > 0; left--) await host.call('restoreChange', { threadId });
  expect(files()).toEqual(edited);
  await task.conversation.send('wait');
  const waits = () => lab.requests.filter(({ prompt }) => prompt === 'wait').length;
  await expect.poll(waits).toBe(1);
  await expect(discard(changed[0])).rejects.toMatchObject({ code: 'turn_running' });
  await task.conversation.interrupt();
  await task.ended(2);
  await task.turn('delegate');
  await expect.poll(waits).toBe(2);
  await expect(discard(changed[0])).rejects.toThrow('A subagent of the task is running');
});
