import { expect, test } from 'vitest';
import { openLab } from '../../support/lab.ts';

const OFFER = 'Go on when the usage limit resets?';
const WAITING = 'Going on when the limit resets';
const limitedFor = (seconds) => (reply) => reply.hitLimit(seconds && Math.ceil(Date.now() / 1000) + seconds);

test('at the usage limit the chat offers to wait, gives way to the user, and goes on beside a draft', async () => {
  const lab = await openLab({ unknown: limitedFor(), long: limitedFor(5400), short: limitedFor(3) });
  const chat = lab.open(['unknown']);
  const accept = async (prompt) => {
    chat.submit(prompt);
    await chat.until(OFFER);
    chat.write('\r');
    await chat.until(WAITING);
  };
  await chat.until(/usage limit[^]*ready/);
  expect(chat.screen()).not.toContain(OFFER);

  await accept('long');
  expect(chat.screen()).toMatch(/\(in 1h 3\dm\) · Esc cancels/);
  chat.write('\x1b');
  await chat.untilGone(WAITING);

  await accept('long');
  chat.submit('hello');
  await chat.until(/echo: hello[^]*ready/);
  expect(chat.screen()).not.toContain(WAITING);

  chat.submit('/usage Model');
  await chat.until(/Tokens by model[^]*█{16}[^]*in all\n +Limit: 0% left over 5h, resets in 1h/);

  await accept('short');
  chat.write('my draft');
  await chat.until(/echo: The usage limit has reset[^]*my draft[^]*ready/);
  expect(lab.requests.map(({ prompt }) => prompt.slice(0, 9))).toEqual([
    'unknown',
    'long',
    'long',
    'hello',
    'short',
    'The usage',
  ]);
});
