import { expect, test } from 'vitest';
import { unstyled } from '../../../src/terminal/style.ts';
import { Pager } from '../../../src/ui/trajectory/pager.ts';
import { partBlocks } from '../../../src/ui/trajectory/view/part-blocks.ts';

const LAYOUT = { width: 40, wrap: true, shift: 0, depth: 9, drawings: { formula: () => 'text' as const } };
const drawsOf = (form, text, layout = {}) => partBlocks({ title: '', form, text }, { ...LAYOUT, ...layout }).draws;
const rowsOf = (form, text, layout = {}) => drawsOf(form, text, layout).flatMap((draw) => draw().map(unstyled));

test('JSON is a tree that folds by level and keeps long numbers as written', () => {
  const text = '{"id":12345678901234567890,"list":[{"a":"x\\ny"},null]}';
  expect(rowsOf('json', text)).toEqual([
    '▾ {2 keys}',
    '    id: 12345678901234567890',
    '  ▾ list: [2 items]',
    '    ▾ 0: {1 key}',
    '        a: ',
    '        │ x',
    '        │ y',
    '      1: null',
  ]);
  expect(rowsOf('json', text, { depth: 1 }).at(-1)).toBe('  ▸ list: [2 items]');
  expect(rowsOf('json', '{"cut')).toEqual(['1 {"cut']);
});

test('a long line wraps with nothing lost, or scrolls sideways', () => {
  const line = `a${'😀'.repeat(3000)}`;
  expect(
    rowsOf('text', line)
      .map((row) => row.slice(2))
      .join(''),
  ).toBe(line);
  expect(rowsOf('text', 'abcdef', { wrap: false, shift: 4 })).toEqual(['1 ef']);
});

test('of a megabyte, only what is in view is laid out', () => {
  const drawn = new Set();
  const blocks = drawsOf('text', `${'some output\n'.repeat(90_000)}last`).map((draw) => ({
    rows: () => drawn.add(draw) && draw(),
  }));
  const pager = new Pager();
  expect(unstyled(pager.view(blocks, 20).rows[0] ?? '')).toBe('    1 some output');
  pager.scroll(Infinity);
  const { rows, progress } = pager.view(blocks, 20);
  expect([rows.length, unstyled(rows.at(-1) ?? ''), progress, drawn.size]).toEqual([20, '90001 last', 1, 40]);
});
