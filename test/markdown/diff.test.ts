import { expect, test } from 'vitest';
import { diffLines, diffRows, sizeOf } from '../../src/markdown/diff.ts';
import { paint, unstyled } from '../../src/terminal/style.ts';
import { applyTints, tintsFor } from '../../src/terminal/tints.ts';
import { textWidth } from '../../src/terminal/width.ts';

const rowsOf = (change, width, style = {}) => diffRows(diffLines(change), { width, ...style }).flat();
const textOf = (rows) => rows.map((row) => unstyled(row).trimEnd());
/** Where there are no tints, the changed words are underlined. */
const marksOf = (row) =>
  [...applyTints(row, undefined).matchAll(/\x1b\[4m(.*?)\x1b\[24m/g)].map(([, text]) => unstyled(text));

test('hunks are numbered and counted', () => {
  const change = { kind: 'update', diff: '@@ -1,2 +1,2 @@\n a\n--- b\n+c\n@@ -10 +10,2 @@\n d\n+e\n' };
  expect(textOf(rowsOf(change, 40))).toEqual([' 1   a', ' 2 - -- b', ' 2 + c', '   ⋮', '10   d', '11 + e']);
  expect(sizeOf(change)).toEqual({ added: 2, removed: 1 });
});

test('a whole file is bare content, made safe and wrapped', () => {
  const change = { kind: 'delete', diff: '+a\x1b[2J\r\n0123456789\n' };
  expect(textOf(rowsOf(change, 12))).toEqual(['1 - +a', '2 - 01234567', '    89']);
  expect(sizeOf(change)).toEqual({ added: 0, removed: 2 });
  expect(sizeOf({ kind: 'add', diff: 'no\nlast line feed' }).added).toBe(2);
});

test.each([1, 2, 3, 5, 12])('no row is wider than %i', (width) => {
  const rows = rowsOf({ kind: 'add', diff: '\t漢字 and more\n' }, width);
  expect(rows.filter((row) => textWidth(row) > width)).toEqual([]);
});

test('a hunk with no numbers is given none', () => {
  expect(textOf(rowsOf({ kind: 'update', diff: '@@\n-old\n+new\n' }, 40))).toEqual(['- old', '+ new']);
});

test('code is highlighted, and a line is marked against the added line that it became', () => {
  const diff =
    '@@ -1 +1,2 @@\n-const total = sum(数据) / n;\n+// A sample, not a population.\n+const total = sum(数据) / (n - 1);\n';
  const rows = rowsOf({ kind: 'update', diff }, 60, { path: 'src/stats.js' });
  expect(rows[0]).toContain(paint.magenta('const'));
  expect(rows.map(marksOf)).toEqual([[], [], ['(n - 1)']]);
  const unrelated = rowsOf({ kind: 'update', diff: '@@\n-return cache.get(key);\n+throw new Error("gone");\n' }, 60);
  expect(unrelated.map(marksOf)).toEqual([[], []]);
});

test('a tint is mixed from the background, fills its row by an erase, and has a form for 256 colours', () => {
  const [row] = rowsOf({ kind: 'add', diff: 'x\n' }, 30);
  const shown = (background, hasTrueColour) => applyTints(row, tintsFor(background, hasTrueColour));
  expect(shown([0, 0, 0], true).startsWith('\x1b[48;2;9;34;13m')).toBe(true);
  expect(shown([255, 255, 255], true).startsWith('\x1b[48;2;228;244;231m')).toBe(true);
  expect(shown([255, 255, 255], false).startsWith('\x1b[48;5;194m')).toBe(true);
  expect(shown([0, 0, 0], false).endsWith('x\x1b[K\x1b[49m')).toBe(true);
  expect(applyTints(row, undefined)).not.toContain('\x1b[48');
});
