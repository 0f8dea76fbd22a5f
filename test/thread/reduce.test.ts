import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextLeft, EMPTY_THREAD } from '../../src/thread/model.ts';
import { reduce } from '../../src/thread/reduce.ts';

const turn = (state) => ({ type: 'turn', turn: { id: 't', state } });
const item = (id, kind, state = 'running') => ({
  type: 'item',
  turnId: 't',
  item: { id, kind, state, text: '', output: '' },
});
const delta = (itemId, text, of = 'assistant') => ({ type: 'delta', turnId: 't', itemId, of, text });
const itemsAfter = (...events) => reduce(EMPTY_THREAD, events).turns[0].items;

test('an interrupt closes a message, and leaves a command to end by itself', () => {
  expect(
    itemsAfter(item('m', 'assistant'), delta('m', 'hal'), item('c', 'command'), turn('interrupted'), delta('m', 'f')),
  ).toMatchObject([{ text: 'hal', state: 'interrupted' }, { state: 'running' }]);
});

test('a retry closes the message that it cut', () => {
  expect(itemsAfter(item('m', 'assistant'), { type: 'streamBroke', turnId: 't' })).toMatchObject([
    { state: 'interrupted' },
  ]);
});

test('a message that began before we joined is marked as lacking its start', () => {
  expect(itemsAfter(delta('m', 'end'))).toMatchObject([{ text: 'end', joinedLate: true }]);
});

test('context left is missing until both figures are recorded', () => {
  const usage = { total: { total: 900 }, last: { total: 250 } };
  expect(contextLeft({ ...EMPTY_THREAD, usage })).toBeUndefined();
  expect(contextLeft({ ...EMPTY_THREAD, usage: { ...usage, contextWindow: 1000 } })).toBe(0.75);
});

test('a batch gives what its events give one by one, and changes no earlier state', () => {
  const id = fc.constantFrom('a', 'b');
  const event = fc.oneof(
    fc.constantFrom('running', 'completed', 'interrupted').map(turn),
    fc
      .tuple(id, fc.constantFrom('assistant', 'command'), fc.constantFrom('running', 'completed'))
      .map((args) => item(...args)),
    fc.tuple(id, fc.string()).map((args) => delta(...args)),
    fc.constant({ type: 'serverLost' }),
  );
  const property = fc.property(fc.array(event), fc.array(event), (first, second) => {
    const middle = reduce(EMPTY_THREAD, first);
    const copy = structuredClone(middle);
    expect(reduce(middle, second)).toEqual(second.reduce((thread, one) => reduce(thread, [one]), middle));
    expect(middle).toEqual(copy);
  });
  fc.assert(property, { seed: 1 });
});

test('a warning is told each time, unless it is a standing one', () => {
  const [news, standing] = [
    { type: 'warning', text: 'paused' },
    { type: 'warning', text: 'set-up', isStanding: true },
  ];
  expect(reduce(EMPTY_THREAD, [standing, news, standing, news]).warnings).toEqual(['set-up', 'paused', 'paused']);
});
