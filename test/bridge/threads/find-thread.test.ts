import { expect, test } from 'vitest';
import { findThread } from '../../../src/bridge/threads/find-thread.ts';

const threads = [
  { id: 'abc111', name: 'Fix Login' },
  { id: 'abc222', name: 'def' },
  { id: 'def333', name: null },
];

test.for([
  ['abc111', 'abc111'],
  ['@fix login', 'abc111'],
  ['ABC2', 'abc222'],
  // A name that looks like hex wins over a prefix.
  ['def', 'abc222'],
])('%s is thread %s', ([reference, id]) => {
  expect(findThread(threads, reference).id).toBe(id);
});

test('an ambiguous reference is refused with its candidates', () => {
  expect(() => findThread(threads, 'abc')).toThrow(/matches 2 threads[^]*abc111 {2}Fix Login\n {2}abc222/);
});

test.for(['Fix', '', '@'])('%j matches nothing', (reference) => {
  expect(() => findThread(threads, reference)).toThrow(/No thread has/);
});
