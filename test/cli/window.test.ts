import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { gate, openLab, sayInParts } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

const onAgents = (window) => window.until(() => window.emulator.buffer.active.type === 'alternate');
const inChat = (window) => window.until(() => window.emulator.buffer.active.type === 'normal');

test('a task runs on behind the agents page, and its chat goes on where it was', async () => {
  const rest = gate();
  const lab = await openLab({ slow: sayInParts('First part.\n\n', rest.opened, 'Second part.') });
  const window = lab.open(['slow']);
  await window.until('First part.');
  window.write('ab', KEY.left, 'X');
  await window.until('› aXb');
  window.write(KEY.ctrl('c'), KEY.left);
  await onAgents(window);
  await window.until('slow');
  rest.open();
  await window.until('Second part.');
  window.write(KEY.enter);
  await inChat(window);
  await window.until(/Second part[^]*ready/);
  expect(window.history().match(/First part|Second part|Ask Codex/g)).toEqual([
    'First part',
    'Second part',
    'Ask Codex',
  ]);
});

test('the agents page opens a chat, /agents returns, and quitting there restores the terminal', async () => {
  const lab = await openLab();
  const id = await lab.newThread('an old task');
  const window = lab.open(['agents']);
  await window.until('an old task');
  window.write(KEY.enter);
  await inChat(window);
  await window.until(/echo: an old task[^]*ready/);
  window.submit('/agents');
  await onAgents(window);
  window.child.kill('SIGTERM');
  await window.exited;
  expect(window.emulator.buffer.active.type).toBe('normal');
  expect(window.history()).toContain(`codexy resume ${id}`);
});

test('a chat whose thread is binned elsewhere says so and keeps its draft', async () => {
  const lab = await openLab();
  const id = await lab.newThread('an old task');
  const window = lab.open(['resume', id]);
  await window.until('ready');
  window.write('unsent');
  await window.until('› unsent');
  await lab.run(['bin', 'put', id]);
  await window.until('1. Restore it');
  // With a draft, a key right after a prompt appears is taken for typing.
  await sleep(600);
  window.write(KEY.enter);
  await window.until(/› unsent[^]*ready/);
  window.write(KEY.enter);
  await window.until('echo: unsent');
  expect((await lab.json(['threads'])).total).toBe(1);
});
