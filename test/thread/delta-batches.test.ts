import { afterEach, expect, test, vi } from 'vitest';
import { batchDeltas } from '../../src/thread/delta-batches.ts';

afterEach(() => vi.useRealTimers());

function open() {
  vi.useFakeTimers();
  const seen = { batches: [], isHeld: false };
  const { take } = batchDeltas(
    (events) => seen.batches.push(events.map(({ text }) => text).join('')),
    (isHeld) => Object.assign(seen, { isHeld }),
  );
  const send = (texts) => take([...texts].map((text) => ({ type: 'delta', text })));
  const nextBatch = () => vi.advanceTimersByTime(67);
  return { seen, take, send, nextBatch };
}

test('the first delta goes at once, later ones together, and another event takes them along in order', () => {
  const { seen, take, send, nextBatch } = open();
  for (const text of 'abc') send(text);
  expect(seen.batches).toEqual(['a']);
  nextBatch();
  send('d');
  take([{ type: 'warning', text: '!' }]);
  expect(seen.batches).toEqual(['a', 'bc', 'd!']);
});

test('the source is held only during a steady stream, and is let go when that ends', () => {
  const { seen, send, nextBatch } = open();
  const held = ['a', 'ab', 'abcde', 'x'.repeat(500), 'abcde', ''].map((texts, index) => {
    send(texts);
    if (index > 0) nextBatch();
    return seen.isHeld;
  });
  expect(held).toEqual([false, false, true, false, true, false]);
  expect(vi.getTimerCount()).toBe(0);
});

test('while the source is held, the process is kept alive to read it again', () => {
  const { seen, send, nextBatch } = open();
  // A spy would be restored after the file, and so leave the fake timer to the worker's next files.
  const start = setTimeout;
  let timer;
  globalThis.setTimeout = Object.assign((...args) => (timer = start(...args)), start);
  const state = () => ({ isHeld: seen.isHeld, isKeptAlive: timer.hasRef() });
  send('a');
  expect(state()).toEqual({ isHeld: false, isKeptAlive: false });
  send('bcd');
  nextBatch();
  expect(state()).toEqual({ isHeld: true, isKeptAlive: true });
});
