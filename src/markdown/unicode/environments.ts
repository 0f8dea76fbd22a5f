import { atom, fenced, group, lines, type Node, space, type Table } from './formula.ts';
import type { Reader } from './reader.ts';

const KINDS: [names: RegExp, style: Table['style'] | undefined, open?: string, close?: string][] = [
  [/^(?:matrix|smallmatrix|array|darray|tabular)$/, 'matrix'],
  [/^p(?:small)?matrix$/, 'matrix', '(', ')'],
  [/^b(?:small)?matrix$/, 'matrix', '[', ']'],
  [/^Bmatrix$/, 'matrix', '{', '}'],
  [/^vmatrix$/, 'matrix', '|', '|'],
  [/^Vmatrix$/, 'matrix', '‖', '‖'],
  [/^d?cases$/, 'cases', '{', ''],
  [/^d?rcases$/, 'cases', '', '}'],
  [/^(?:(?:fl)?align|aligned|alignat|alignedat|split|eqnarray)$/, 'aligned'],
  [/^(?:gather|gathered|multline|multlined|equation|displaymath|math|subarray)$/, undefined],
];

/** Reads from after `\begin` to after its `\end`. An unknown environment keeps both as source. */
export function environment(reader: Reader): Node {
  const { scanner } = reader;
  const written = scanner.rawArgument();
  const name = written.replace(/\*$/, '');
  const kind = KINDS.find(([names]) => names.test(name));
  if (!kind) {
    const begin = atom(`\\begin{${written}}${scanner.rawGroups()}`);
    const rows = reader
      .table('\\end')
      .rows.map((row) => row.cells.flatMap((cell, at) => (at > 0 ? [atom('&', 'relation'), ...cell] : cell)));
    return group([
      begin,
      space(1),
      lines(rows),
      space(1),
      atom(scanner.take('\\end') ? `\\end${scanner.rawGroups()}` : ''),
    ]);
  }
  const [, style, open = '', close = ''] = kind;
  const option = scanner.match(/\[[lcrtb]\]/y)?.charAt(1) ?? '';
  const preamble = /^(?:d?array|subarray|tabular|align(?:ed)?at)$/.test(name) ? scanner.rawArgument() : option;
  const table = reader.table('\\end');
  if (scanner.take('\\end')) scanner.rawArgument();
  table.style = style ?? table.style;
  table.columns = preamble
    .replace(/\{[^{}]*\}/g, '')
    .replace(/[pmb]/g, 'l')
    .replaceAll(':', '|')
    .replace(/[^lcr|]/g, '');
  if (name === 'eqnarray') for (const row of table.rows) row.cells = [row.cells[0] ?? [], row.cells.slice(1).flat()];
  if (open || close) return fenced(open, [table], close);
  const [row] = table.rows;
  return !style && table.rows.length === 1 && row?.cells.length === 1 ? group(row.cells.flat()) : table;
}
