import { expect, test } from 'vitest';
import { unstyled } from '../../../src/terminal/style.ts';
import { Pager } from '../../../src/ui/trajectory/pager.ts';
import { markSpans, TextSearch } from '../../../src/ui/trajectory/text-search.ts';
import { partBlocks } from '../../../src/ui/trajectory/view/part-blocks.ts';

const LAYOUT = { width: 40, wrap: true, shift: 0, depth: 9, drawings: { formula: () => 'text' as const } };
const piecesOf = (form, text, layout = {}) => partBlocks({ title: '', form, text }, { ...LAYOUT, ...layout }).pieces;
const drawsOf = (form, text, layout = {}) => piecesOf(form, text, layout).map((piece) => () => piece.draw(String));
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

/** How many matches there are, and the highlighted text of each row that has some. */
function search(query, pieces) {
  const searching = new TextSearch();
  searching.setQuery(query);
  const { blocks, spans } = searching.find(pieces).matches;
  const rows = pieces.flatMap((piece, at) =>
    piece.draw((styled, skipped) => markSpans(styled, spans.get(at) ?? [], -1, skipped)),
  );
  const marked = rows.map((row) =>
    [...row.matchAll(/\x1b\[7m(.*?)\x1b\[27m/g)].map(([, run]) => unstyled(run)).join(''),
  );
  return [blocks.length, ...marked.filter(Boolean)];
}

test.for([
  ['rows', 'text', `${'.'.repeat(35)}Needle`, 'needle', [1, 'Nee', 'dle']],
  ['the pieces of a long line', 'text', `${'.'.repeat(38 * 40 - 2)}needle needle`, 'needle', [2, 'ne', 'edleneedle']],
  ["a program's colours", 'text', '\x1b[31merror\x1b[0m:\tbad', 'error: bad', [1, 'error:  bad']],
  ['the styles of JSON', 'json', '{"port":80,"b":{"port":8}}', 'port: 80', [1, 'port: 80']],
  ['markup and wrapped prose', 'markdown', `${'word '.repeat(7)}**big** needle`, 'big needle', [1, 'big', 'needle']],
  ['a word that prose cuts', 'markdown', `${'x'.repeat(38)}needle`, 'needle', [1, 'ne', 'edle']],
  ['wide characters and signs', 'text', '😀 日本語 (a.*) ab', '語 (a.*)', [1, '語 (a.*)']],
  ['nothing that separate lines hold', 'text', 'nee\ndle', 'needle', [0]],
])('a search spans %s', ([, form, text, query, wanted]) => {
  expect(search(query, piecesOf(form, text))).toEqual(wanted);
});

test('a match far along an unwrapped line is drawn in its place', () => {
  const pieces = piecesOf('text', `${'needle 語 '.repeat(2000)}a Needle!`, { wrap: false, shift: 20_000 });
  expect(pieces[0]?.draw(String).map(unstyled)).toEqual(['1 a Needle!']);
  expect(search('needle', pieces)).toEqual([2001, 'Needle']);
});
