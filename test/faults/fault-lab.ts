import { once } from 'node:events';
import { mkdirSync, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect } from 'vitest';

/** FUZZ=100 makes a hundred times the runs. */
export const SOAK = Number(process.env.FUZZ ?? 1);
export const runs = (count) => ({ seed: 1, numRuns: count * SOAK });
export const words = (text) => text.split(/\s+/);
export const shuffled = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((list) => list.join(''));

export const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];
export const together = (work) => Promise.all(EIGHT.map(work));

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

/** Makes CODEXY_HOME a tiny disk in a private mount namespace. Gives the arguments with which `nsenter` runs a program there. */
export async function mountSmallDisk(context, lab, size = '256k') {
  mkdirSync(lab.env.CODEXY_HOME);
  const mount = [
    '-rm',
    'sh',
    '-c',
    `mount -t tmpfs -o size=${size} tmpfs "$0" && echo && read end`,
    lab.env.CODEXY_HOME,
  ];
  const holder = execa('unshare', mount, { reject: false });
  lab.onClose(() => holder.stdin.end());
  const refusal = await Promise.race([holder, once(holder.stdout, 'data').then(() => undefined)]);
  if (refusal) context.skip(`no private mount is allowed here: ${refusal.stderr || refusal.shortMessage}`);
  return ['-t', `${holder.pid}`, '-U', '-m', '--preserve-credentials', `--wd=${lab.project}`];
}

/** The text names the cause, with no stack trace and no errno. Rows that a terminal wrapped count as one. */
export function expectCause(text, cause) {
  expect(text.replace(/\s+/g, ' ')).toMatch(cause);
  expect(text).not.toMatch(/^\s+at .*:\d+|\bE(NOSPC|ROFS|ACCES|EXIST|NOTDIR|NOENT|PIPE|CONN\w+)\b/m);
}

export const keptFile = (text) => /The message is kept in (.+)/.exec(text)[1];

/** Does what a `half_moved` error says to do. */
export const putBack = ({ message }) => execa('sh', ['-c', /: (mv .*)/.exec(message)?.[1] ?? expect.fail(message)]);
