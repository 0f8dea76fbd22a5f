import { watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect } from 'vitest';

/** Seeded delays, one from each equal part of `0..longestMs`. They choose when a fault strikes; no result depends on them. */
export function moments(count, longestMs) {
  const shares = fc.sample(fc.noBias(fc.nat(999)), { seed: Number(process.env.CODEXY_TEST_SEED ?? 9), numRuns: count });
  return shares.map((share, part) => ((part + share / 1000) * longestMs) / count);
}

/** Runs a command, and calls `strike` at `delayMs` after its first change in `folder`, when its work has begun. */
export async function strikeDuring(command, folder, delayMs, strike = () => command.kill('SIGKILL')) {
  const watcher = watch(folder);
  await Promise.race([new Promise((resolve) => watcher.once('change', resolve)), command]);
  watcher.close();
  await sleep(delayMs);
  strike();
  return command;
}

/** The text names the cause, with no stack trace and no errno. Rows that a terminal wrapped count as one. */
export function expectCause(text, cause) {
  expect(text.replace(/\s+/g, ' ')).toMatch(cause);
  expect(text).not.toMatch(/^\s+at .*:\d+|\bE(NOSPC|ROFS|ACCES|EXIST|NOTDIR|NOENT|PIPE|CONN\w+)\b/m);
}

export const keptFile = (text) => /The message is kept in (.+)/.exec(text)[1];

/** Does what a `half_moved` error says to do. */
export const putBack = ({ message }) => execa('sh', ['-c', /: (mv .*)/.exec(message)?.[1] ?? expect.fail(message)]);
