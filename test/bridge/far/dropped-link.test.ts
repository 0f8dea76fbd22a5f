import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askToRun, gate, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { openFarLab, stepper } from './far-lab.ts';

test('a link that is cut in mid-stream, in mid-approval and in mid-send loses nothing and repeats nothing', async (context) => {
  const [away, back] = [gate(), gate()];
  const { near, far, ssh } = await openFarLab(context, {
    stream: sayInParts('Before the cut.\n\n', away.opened, 'While away.\n\n', back.opened, 'After it.'),
    ask: [askToRun('touch allowed'), 'It ran.'],
  });
  const chat = near.open(['--host', 'box']);
  const step = stepper(chat);
  const prompts = () => far.requests.filter(({ toolOutputs }) => toolOutputs.length === 0).map(({ prompt }) => prompt);
  const whileDown = async (meanwhile) => {
    ssh.state.isDown = true;
    ssh.cut();
    await chat.until('Reconnecting');
    await meanwhile?.();
    ssh.state.isDown = false;
  };
  await chat.until(/box.*ready/);

  chat.submit('stream');
  await chat.until('Before the cut.');
  await whileDown(() => step('a draft', '› a draft').then(away.open));
  await chat.until(/box.*working/);
  back.open();
  await chat.until(/After it\.[^]*a draft[^]*ready/);
  expect(chat.history().match(/Before the cut|While away|After it/g)).toEqual([
    'Before the cut',
    'While away',
    'After it',
  ]);
  await step(KEY.ctrl('u'), 'Ask Codex');

  chat.submit('ask');
  await chat.until('Run this command?');
  await whileDown(() => expect(chat.screen()).not.toContain('Run this command?'));
  await chat.until('Run this command?');
  ssh.state.loses = 'out';
  chat.write('y');
  await chat.untilGone('Run this command?');
  await whileDown(() => expect(existsSync(join(far.project, 'allowed'))).toBe(false));
  await chat.until('Run this command?');
  await step('y', /It ran[^]*ready/);

  ssh.state.loses = 'back';
  chat.submit('arrives');
  await expect.poll(prompts).toContain('arrives');
  await whileDown();
  await chat.until(/echo: arrives[^]*Ask Codex[^]*ready/);

  ssh.state.loses = 'out';
  await step('is lost', '› is lost');
  await step(KEY.enter, 'Ask Codex');
  await whileDown();
  await chat.until(/before the message arrived[^]*› is lost/);
  await step(KEY.enter, /echo: is lost[^]*ready/);
  expect(prompts()).toEqual(['stream', 'ask', 'arrives', 'is lost']);
  expect(chat.history().match(/echo: arrives/g)).toHaveLength(1);

  await whileDown(() => {
    chat.submit('/new');
    return chat.until(/echo: is lost[^]*The chat could not be opened/);
  });
  chat.submit('still here');
  await chat.until(/echo: still here[^]*ready/);
  expect(JSON.stringify(far.requests.at(-1).body)).toContain('is lost');

  expect(ssh.processes()).not.toEqual([]);
  chat.child.kill('SIGKILL');
  await expect.poll(ssh.processes).toEqual([]);
});
