import { expect, test } from 'vitest';
import { diffRows } from '../../src/markdown/diff.ts';
import { paint, unstyled } from '../../src/terminal/style.ts';
import { textWidth } from '../../src/terminal/width.ts';

test('hunks are numbered, coloured and counted', () => {
  const diff = '@@ -1,2 +1,2 @@\n a\n--- b\n+c\n@@ -10 +10,2 @@\n d\n+e\n';
  const { rows, added, removed } = diffRows({ kind: 'update', diff }, 40);
  expect(rows.map((row) => unstyled(row).trimEnd())).toEqual([
    ' 1   a',
    ' 2 - -- b',
    ' 2 + c',
    '   ⋮',
    '10   d',
    '11 + e',
  ]);
  expect(rows[2]).toContain(paint.green('+ c'));
  expect({ added, removed }).toEqual({ added: 2, removed: 1 });
});

test('a whole file is bare content, made safe and wrapped', () => {
  const { rows, removed } = diffRows({ kind: 'delete', diff: '+a\x1b[2J\r\n0123456789\n' }, 12);
  expect(rows.map(unstyled)).toEqual(['1 - +a', '2 - 01234567', '    89']);
  expect(removed).toBe(2);
});

test.each([1, 2, 3, 5, 12])('no row is wider than %i', (width) => {
  const { rows } = diffRows({ kind: 'add', diff: '\t漢字 and more\n' }, width);
  expect(rows.filter((row) => textWidth(row) > width)).toEqual([]);
});

test('a hunk with no numbers is given none', () => {
  const { rows } = diffRows({ kind: 'update', diff: '@@\n-old\n+new\n' }, 40);
  expect(rows.map(unstyled)).toEqual(['  - old', '  + new']);
});
