import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

const TEXT =
  'First $a^2$ here, and a few more words to stream.\n\nSecond $b^2$ and $c^2$ there, and more words.\n\nThe end.';
const DRAWN = /First {3,}here[^]*Second {3,}and {3,}there[^]*The end/;
const AS_TEXT = /First a² here[^]*Second b² and c² there[^]*The end/;
const ASKING = { kind: 'iterm', remembers: null, cols: 180 };
const payloadsOf = ({ output }) => [...output.matchAll(/1337;File=[^:]*;name=[^:]+:([^\x07]*)/g)].map(([, png]) => png);

async function openChat(options) {
  const lab = await openLab({ math: (reply) => reply.say(TEXT, { chunk: 3, gapMs: 30 }) });
  return lab.open(['math'], options);
}

test('the hint stands while the dialog is open, and after a remembered Yes each stripe is sent once', async () => {
  const chat = await openChat(ASKING);
  await chat.until((screen) => chat.iterm.isAsking && screen.includes('tick “Remember my choice”'));
  await chat.answerDialog('yes', true);
  await chat.until(DRAWN);
  await chat.until('ready');
  chat.resize(90, 30);
  await chat.until(/\n─{90}\n›/);
  const [probe, again, ...stripes] = payloadsOf(chat);
  expect([chat.iterm.dialogs, again, stripes.length, new Set(stripes).size]).toEqual([1, probe, 3, 3]);
  expect(chat.history()).not.toContain('Remember');
});

test('a resize while the dialog is open does not turn a Yes into a refusal', async () => {
  const chat = await openChat(ASKING);
  await chat.until(() => chat.iterm.isAsking);
  const before = chat.output.length;
  chat.resize(170, 30);
  await chat.until(() => chat.output.slice(before).includes('─'.repeat(170)));

  // The answers to all the questions that waited behind the dialog arrive in one read.
  const write = vi.spyOn(chat.child, 'write').mockImplementation(() => {});
  await chat.answerDialog('yes', true);
  await new Promise((done) => chat.emulator.write('', done));
  const replies = write.mock.calls.flat();
  write.mockRestore();
  chat.write(...replies);
  await chat.until((screen) => DRAWN.test(screen) || screen.includes('refused'));
  expect(chat.history()).not.toContain('refused');
});

test('after No, math is text, no base64 shows, and one line says how to get images', async () => {
  const chat = await openChat({ ...ASKING, remembers: 'no' });
  await chat.until(AS_TEXT);
  await chat.until(/! iTerm2 refused an image.*defaults delete.*\/images tries again[^]*ready/);
  expect([payloadsOf(chat).length, chat.history().includes('iVBOR')]).toEqual([1, false]);

  chat.iterm.remembered = 'yes';
  chat.submit('/images');
  await chat.until(DRAWN);
});

test('a Yes that is not remembered is asked for twice, and then math is text', async () => {
  const chat = await openChat(ASKING);
  for (const _ of [1, 2]) await chat.answerDialog('yes', false);
  await chat.until(AS_TEXT);
  await chat.until(/would ask about every image[^]*ready/);
  expect(chat.iterm.dialogs).toBe(2);
});

test.for([
  ['yes', /^First +here.*\n\nSecond +and +there.*\n\nThe end\.$/],
  ['no', /^codexy: iTerm2 refused an image.*\nFirst a² here/],
])('render asks before it prints, and heeds a %s', async ([answer, shown]) => {
  const lab = await openLab();
  writeFileSync(join(lab.root, 'page.md'), TEXT);
  const terminal = lab.open(['render', join(lab.root, 'page.md')], ASKING);
  await terminal.answerDialog(answer, true);
  expect((await terminal.exited).exitCode).toBe(0);
  expect(terminal.screen()).toMatch(shown);
});

test('render asks for a picture in an img tag too', async () => {
  const lab = await openLab();
  writeFileSync(join(lab.project, 'page.md'), '<img src="plot.png" alt="plot">');
  const terminal = lab.open(['render', 'page.md'], ASKING);
  await terminal.answerDialog('no', true);
  await terminal.exited;
  expect(terminal.screen()).toMatch(/^codexy: iTerm2 refused an image.*\n\[image: plot\]/);
});

test.for([['render', 'page.md'], ['doctor']])('Ctrl+C at the dialog of %s leaves wrapping on', async (args) => {
  const lab = await openLab();
  writeFileSync(join(lab.project, 'page.md'), TEXT);
  const terminal = lab.open(args, ASKING);
  await terminal.until(() => terminal.iterm.isAsking);
  terminal.write(KEY.ctrl('c'));
  await terminal.exited;
  expect(terminal.output.match(/\x1b\[\?7[hl]/g).at(-1)).toBe('\x1b[?7h');
});
