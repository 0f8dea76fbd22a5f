import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hardWrap, wrapRow } from '../../src/markdown/wrap.ts';
import { link, paint, unstyled } from '../../src/terminal/style.ts';
import { textWidth } from '../../src/terminal/width.ts';

test.each([
  ['one two  three', 7, ['one two', 'three']],
  ['  in dent', 5, ['  in', 'dent']],
  ['a bcdefghij', 4, ['a bc', 'defg', 'hij']],
  ['你好，世界。', 4, ['你', '好，', '世', '界。']],
  ['看看「这个」', 6, ['看看', '「这', '个」']],
  ['👨‍👩‍👧👨‍👩‍👧', 3, ['👨‍👩‍👧', '👨‍👩‍👧']],
  ['ab(\u{100000}\u{100001}\u{100002}', 4, ['ab(', '\u{100000}\u{100001}\u{100002}']],
  ['', 4, ['']],
])('wraps %j at %i', (text, width, rows) => {
  expect(wrapRow(text, width)).toEqual(rows);
});

test('styles and links are closed and reopened', () => {
  const style = (text) => link(paint.bold(paint.red(text)), 'https://a.b');
  expect(wrapRow(style('one two'), 4)).toEqual([style('one'), style('two')]);
});

test('hard wrapping keeps every space', () => {
  expect(hardWrap('  a   b c', 4)).toEqual(['  a ', '  b ', 'c']);
});

test('rows fit and lose nothing', () => {
  const words = fc.array(fc.string({ unit: 'grapheme', maxLength: 8 }));
  fc.assert(
    fc.property(words, fc.integer({ min: 4, max: 20 }), (parts, width) => {
      const text = parts.map((part, index) => (index % 2 ? paint.bold(part) : part)).join(' ');
      for (const rows of [wrapRow(text, width), hardWrap(text, width)]) {
        expect(rows.filter((row) => textWidth(row) > width)).toEqual([]);
        expect(unstyled(rows.join('')).replaceAll(' ', '')).toBe(parts.join('').replaceAll(' ', ''));
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});
