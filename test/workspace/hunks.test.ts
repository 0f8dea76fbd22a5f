import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksBetween, withoutHunk } from '../../src/workspace/hunks.ts';

const line = fc.constantFrom('a\n', 'b\r\n', '\n', '\xe9\n', 'c');
const edit = fc.oneof(
  { weight: 8, arbitrary: line.map((same) => [same, same]) },
  { weight: 1, arbitrary: fc.tuple(fc.option(line), fc.option(line)) },
);

test('taking back every hunk, the last first, gives the old bytes', () => {
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 80, size: 'max' }), (edits) => {
      const [before, after] = [0, 1].map((side) => Buffer.from(edits.map((pair) => pair[side]).join(''), 'latin1'));
      const undone = hunksBetween(before, after).reduceRight((bytes, hunk) => withoutHunk(before, bytes, hunk), after);
      expect(undone).toEqual(before);
    }),
  );
});
