import { expect, test } from 'vitest';
import { MESSAGE_LIMIT } from '../../src/thread/message.ts';
import { gate, openLab, sayInParts } from '../support/lab.ts';

const WAIT = ['--wait-ms', '60000'];

test('a message is an argument or stdin, verbatim, and the model reaches the engine', async () => {
  const lab = await openLab();
  await lab.run(['send', ...WAIT], { input: ' piped\r\n\n' });
  const { stdout } = await lab.run(['send', ...WAIT, '--model', 'other', '--', '--json']);
  expect(lab.requests).toMatchObject([{ prompt: ' piped\r\n\n' }, { prompt: '--json', body: { model: 'other' } }]);
  expect(stdout).toMatch(/^[^{].*echo: --json/s);
});

test('wrong usage and an oversized message are refused before anything is sent', async () => {
  const lab = await openLab();
  expect((await lab.json(['send', 'hello', '--thread', ''])).error.code).toBe('usage');
  for (const args of [['send', 'two', 'words'], ['send', '- a list'], ['bin'], ['threads', '-m', 'x']]) {
    const { exitCode, stdout } = await lab.run(['--codex-home', lab.home, ...args, '--json']);
    expect([args, exitCode, JSON.parse(stdout).error.code]).toEqual([args, 2, 'usage']);
  }
  const { error } = await lab.json(['send', '-'], { input: 'x'.repeat(5 * MESSAGE_LIMIT) });
  expect(error.code).toBe('message_too_long');
  expect((await lab.run(['watch', '--thread', 'any', '--codex-home', 'typo'])).exitCode).toBe(2);
  await lab.open(['send']).until('No message was given');
  expect(lab.requests).toEqual([]);
});

test('Ctrl+C ends the wait and names the run, which can then be followed', async () => {
  const finish = gate();
  const lab = await openLab({ slow: sayInParts(finish.opened, 'plain \x1b]0;title\x07text') });
  const sending = lab.run(['send', 'slow', ...WAIT, '--json']);
  await expect.poll(() => lab.requests.length).toBe(1);
  sending.kill('SIGINT');
  const { exitCode, stdout } = await sending;
  const { runId, status } = JSON.parse(stdout);
  expect([exitCode, status]).toEqual([130, 'running']);

  const following = lab.run(['run', runId, '--follow']);
  finish.open();
  // Once as a step, and once as the final message.
  expect(await following).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/plain text.*plain text/s) });
});

test('output larger than a pipe arrives whole', async () => {
  const sayMuch = async (reply) => {
    for (let count = 0; count < 30; count++) await reply.say(`${count} ${'字'.repeat(3900)}`);
  };
  const lab = await openLab({ much: sayMuch });
  const thread = await lab.newThread('much');
  const { entries } = await lab.json(['read', thread, '--kinds', 'assistant', '--limit', '40', '--max-chars', '4000']);
  expect(entries.map(({ text }) => text.length > 3900)).toEqual(Array(30).fill(true));
});
