import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { attempt } from '../../src/base/errors.ts';
import { FilePoll } from '../../src/base/file-poll.ts';
import { makeScratch } from '../support/scratch.ts';

/** Follows a file that is not there yet. The poll's clock moves only by hand. */
function follow({ restMs = 3_600_000, others = [] } = {}) {
  vi.useFakeTimers({ toFake: ['performance'] });
  const scratch = makeScratch();
  const stop = new AbortController();
  const path = join(scratch.path, 'a folder', '文件');
  const seen = { text: undefined, looks: 0, rests: 0 };
  const poll = new FilePoll();
  const look = () => {
    seen.looks++;
    seen.text = attempt(() => readFileSync(path, 'utf8'));
  };
  const rest = () => {
    seen.rests++;
    return restMs;
  };
  const done = poll.run(look, { everyMs: 1, signal: stop.signal, paths: () => [path, ...others], restMs: rest });
  onTestFinished(async () => {
    stop.abort();
    await done;
    vi.useRealTimers();
    scratch.remove();
  });
  const until = (isSo) =>
    expect
      .poll(() => {
        vi.advanceTimersByTime(5000);
        return isSo();
      })
      .toBe(true);
  return { path, seen, poll, until };
}

test('it rests until a file is made, grows or is replaced, and its own reads do not wake it', async () => {
  const { path, seen, poll, until } = follow();
  const changes = {
    made() {
      mkdirSync(dirname(path));
      writeFileSync(path, 'made');
    },
    [`made${'.'.repeat(500)}`]() {
      for (let dot = 0; dot < 500; dot++) appendFileSync(path, '.');
    },
    replaced() {
      writeFileSync(`${path}.new`, 'replaced');
      renameSync(`${path}.new`, path);
    },
    'replaced, and more': () => appendFileSync(path, ', and more'),
  };
  await until(() => seen.rests === 1);
  for (const [text, change] of Object.entries(changes)) {
    const { looks, rests } = seen;
    change();
    await until(() => seen.text === text && seen.rests > rests);
    expect(seen.looks - looks).toBeLessThan(50);
  }
  const { looks } = seen;
  poll.wake();
  await until(() => seen.looks > looks);
});

test('it looks again after a rest with no event', async () => {
  const { seen, until } = follow({ restMs: 1 });
  await until(() => seen.rests > 3);
});

test('it never rests while a path cannot be watched', async () => {
  const { seen, until } = follow({ others: Array.from({ length: 200 }, (_, at) => `/nowhere/${at}`) });
  await until(() => seen.looks > 5);
  expect(seen.rests).toBe(0);
});
