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
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const state = () => ({ isHeld: seen.isHeld, isKeptAlive: timers.mock.results.at(-1).value.hasRef() });
  send('a');
  const first = state();
  send('bcd');
  nextBatch();
  const second = state();
  timers.mockRestore();
  expect(first).toEqual({ isHeld: false, isKeptAlive: false });
  expect(second).toEqual({ isHeld: true, isKeptAlive: true });
});
