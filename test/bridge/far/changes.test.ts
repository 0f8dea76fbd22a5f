import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChange, changeOf } from '../../../src/bridge/far/changes.ts';
import { linesOf } from '../../../src/bridge/far/frames.ts';

const crossed = (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
const { state } = fc.letrec((tie) => ({
  state: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom('', 'a', 'ab', 'abc', 0, 1, null, true),
    fc.array(tie('state'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('id', 'text', '0', '__proto__', 'length'), tie('state'), { noNullPrototype: true }),
  ),
}));

test('any state is rebuilt from any other and their change', () => {
  const rebuilds = (before, after) => {
    const change = crossed(changeOf(before, after));
    expect(JSON.stringify(change === undefined ? before : applyChange(before, change), sorted)).toBe(
      JSON.stringify(after, sorted),
    );
  };
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
      : value;
  fc.assert(fc.property(state, state, rebuilds), { seed: 20, numRuns: 3000 });
});

test('a change costs what it adds, and what it leaves keeps its identity', () => {
  const rows = Array.from({ length: 2000 }, (_, at) => ({ id: `${at}`, text: 'some words' }));
  const after = [{ ...rows[900], text: 'some words more' }, ...rows.toSpliced(900, 1)];
  const change = crossed(changeOf({ rows }, { rows: after }));
  expect(JSON.stringify(change).length).toBeLessThan(100);
  const applied = applyChange({ rows }, change).rows;
  expect([applied[0], applied[1] === rows[0]]).toEqual([after[0], true]);
});

test('a change that does not fit throws or gives data, and never touches a prototype', () => {
  const survives = (before, change) => {
    try {
      applyChange(before, change);
    } catch (error) {
      expect(error).toBeInstanceOf(Error);
    }
    expect([Object.keys(Object.prototype), Object.keys(Array.prototype)]).toEqual([[], []]);
  };
  fc.assert(fc.property(state, state, survives), { seed: 21, numRuns: 2000 });
});

test('frames are the same at any chunking', async () => {
  const frames = ['{"a":"行\u2028😀"}', '', '{}'];
  const bytes = Buffer.from(`${frames.join('\n')}\ntorn`);
  for (let size = 1; size < 8; size++) {
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect(await Readable.from(linesOf(Readable.from(chunks))).toArray()).toEqual(frames);
  }
});
