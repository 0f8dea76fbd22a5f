import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askToRun, CODEX, CODEXY, gate, openLab, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const resumeCommandIn = (chat) => /codexy (resume \S+)/.exec(chat.screen())[1].split(' ');

test('quitting leaves the task running, and the printed command comes back to all of its answer', async () => {
  const [second, third] = [gate(), gate()];
  const lab = await openLab({
    talk: sayInParts('First part. ', second.opened, 'Second part. ', third.opened, 'Third part.'),
  });
  const first = lab.open(['talk']);
  await first.until('First part.');
  first.write(KEY.ctrl('c'));
  await first.until('Ctrl+C again to quit');
  first.write(KEY.ctrl('c'));
  expect((await first.exited).exitCode).toBe(0);
  expect(first.screen()).toMatch(/• First part\.\n\nThe task is still running\. To come back:/);

  const again = lab.open(resumeCommandIn(first));
  await again.until(/› talk[^]*working/);
  second.open();
  await again.until('Second part.');
  third.open();
  await again.until(/Third part[^]*ready/);
  expect(again.history().match(/.*part.*/g)).toEqual(['• First part. Second part. Third part.']);
});

test('a message sent just before quitting is delivered, and is not kept as a draft too', async () => {
  const lab = await openLab();
  const chat = lab.open();
  await chat.until('ready');
  chat.submit('parting words');
  chat.write(KEY.ctrl('d'));
  await chat.exited;
  expect(chat.history()).toContain('codexy resume');
  const next = lab.open();
  await next.until('ready');
  expect(next.screen()).not.toMatch(/parting words|left unsent/);
});

test('an approval waits for the next window', async () => {
  const lab = await openLab({ go: [askToRun('echo allowed'), 'finished'] });
  const first = lab.open(['go']);
  await first.until('Run this command?');
  await first.close();
  const again = lab.open(resumeCommandIn(first));
  await again.until(/\$ echo allowed[^]*Run this command\?/);
  again.write('y');
  await again.until(/finished[^]*ready/);
  expect(again.screen()).toContain('• Ran echo allowed · you approved #1');
});

test('resume takes an id prefix, shows the last turns, and /history prints them all', async () => {
  const math = { 1: ' $\\newcommand{\\field}{\\mathbb{R}}$', 51: ' over $\\field$' };
  const lab = await openLab();
  lab.configure('checkpoints = false');
  const conversation = await lab.conversation();
  for (let turn = 0; turn < 52; turn++) {
    await conversation.send(`question ${turn}${math[turn] ?? ''}`);
    await expect.poll(() => conversation.state.get().thread.turns.at(-1).state).toBe('completed');
  }
  const chat = lab.open(['resume', conversation.state.get().thread.id.slice(0, 13)]);
  await chat.until(/echo: question 51[^]*ready/);
  expect(chat.history()).toMatch(/Earlier turns are not shown.*\n[^]*?\n› question 2\n/);
  chat.submit('/history');
  await chat.until(() => chat.history().match(/echo: question/g).length === 50 + 52);
  // The macro comes from a turn that the resume did not print.
  await chat.until(() => chat.history().match(/echo: question 51 over ℝ/g)?.length === 2);
  expect(chat.history()).toMatch(/from its first turn:\n[^›]*› question 0\n/);
});

test('keys are taken before the engine is ready, and the message goes once it is', async () => {
  const lab = await openLab();
  const slow = join(lab.root, 'slow-codex');
  const wait = `[ "$1" = --version ] || until [ -e "${lab.root}/go" ]; do sleep 0.05; done`;
  writeFileSync(slow, `#!/bin/sh\n${wait}\nexec "${CODEX}" "$@"\n`, { mode: 0o755 });
  const chat = lab.open([], { env: { CODEX_BIN: slow } });
  await chat.until('starting…');
  chat.write('early bird');
  await chat.until('› early bird');
  chat.write(KEY.enter);
  await chat.until('↳ early bird');
  writeFileSync(join(lab.root, 'go'), '');
  await chat.until('echo: early bird');
  expect(lab.requests).toHaveLength(1);
});

test('a missing engine is named, and Up brings the draft back the next time', async () => {
  const lab = await openLab();
  const broken = lab.open(['my only copy'], { env: { CODEX_BIN: '/nowhere/codex' } });
  await broken.until(/CODEX_BIN is \/nowhere\/codex, which is not a Codex engine[^]*› my only copy\n.*offline/);
  await broken.close();

  const chat = lab.open();
  await chat.until(/Up brings back the draft that you left unsent here[^]*Ask Codex.*\n.*ready/);
  expect(chat.history()).not.toContain('my only copy');
  chat.write(KEY.up);
  await chat.until('› my only copy');
  chat.write(KEY.enter);
  await chat.until('echo: my only copy');
  await chat.close();
  expect(readdirSync(join(lab.env.CODEXY_HOME, 'drafts'))).toEqual([]);
});

test('a server that cannot start is quoted', async () => {
  const lab = await openLab();
  const dying = join(lab.root, 'dying-codex');
  writeFileSync(
    dying,
    `#!/bin/sh\n[ "$1" = --version ] && exec "${CODEX}" "$@"\necho "Error: out of luck" >&2; exit 1\n`,
    { mode: 0o755 },
  );
  const chat = lab.open([], { env: { CODEX_BIN: dying } });
  await chat.until('offline');
  expect(chat.screen()).toContain('The Codex server did not start: out of luck.');
});

test.for(['key', 'SIGTERM', 'SIGHUP'])('leaving by %s puts the terminal back as it was', async (way) => {
  const lab = await openLab();
  const script = 'stty -g > before; "$@" < /dev/tty & echo $! > pid; wait; stty -g > after';
  const chat = lab.openProgram('sh', ['-c', script, 'sh', process.execPath, CODEXY]);
  const read = (name) => readFileSync(join(lab.project, name), 'utf8');
  await chat.until('ready');
  if (way === 'key') chat.write(KEY.ctrl('d'));
  else process.kill(Number(read('pid')), way);
  await chat.exited;

  expect(read('after')).toBe(read('before'));
  expect(chat.emulator.modes).toMatchObject({
    bracketedPasteMode: false,
    wraparoundMode: true,
    synchronizedOutputMode: false,
  });
  expect(chat.output.match(/\x1b\[[<>]5?u/g)).toEqual(['\x1b[>5u', '\x1b[<u']);
  expect(chat.output.match(/\x1b\[\?25[hl]/g).at(-1)).toBe('\x1b[?25h');
  expect(chat.screen()).not.toContain('Ask Codex');
});
