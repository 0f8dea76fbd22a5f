import { MARKER_RUN } from '../../terminal/markers.ts';
import { paint, type Style } from '../../terminal/style.ts';
import { textWidth } from '../../terminal/width.ts';
import type { Alignment, Prose, Table } from '../parse/piece.ts';
import { type Draw, type FlowRow, flow, GAP } from './flow.ts';
import { styleInline } from './inline.ts';

/** How a table is laid out, fixed by its head and sample. */
export interface Grid {
  readonly table: Table;
  /** Missing when the columns do not fit, and each row is a stack of labelled values. */
  readonly widths?: readonly number[];
  /** Whether rules divide the rows, as they must once a cell takes several lines. */
  readonly ruled: boolean;
}

const DIVIDER = ' │ ';
// A column is squeezed no further than this, unless its content is narrower.
const NARROWEST = 8;
const LONGEST_KEPT_WORD = 24;
// Room in each column of a long table for rows wider than the sample's.
const SLACK = 6;

export function measureTable(table: Table, width: number, draw: Draw): Grid {
  const room = width - DIVIDER.length * (table.head.length - 1);
  let tall = false;
  // A picture is measured at its column's share, since at the table's width a few would take every marker code.
  const share = Math.max(NARROWEST, Math.floor(room / table.head.length));
  const measuring: Draw = { ...draw, picture: (picture) => draw.picture(picture, Math.min(share, width)) };
  const columns = table.head.map((head, column) => {
    const cells = [head, ...table.sample.map((row) => row[column] ?? head)].map((cell) =>
      cellRows(cell, width, measuring),
    );
    tall ||= cells.some((rows) => rows.length > 1);
    const rows = cells.flat();
    return { rows, natural: widest(rows) };
  });
  const natural = columns.map((column) => column.natural);
  if (sum(natural) <= room) {
    const slack = table.long ? Math.min(SLACK, Math.floor((room - sum(natural)) / natural.length)) : 0;
    return { table, widths: natural.map((cells) => cells + slack), ruled: tall };
  }
  const least = natural.map((cells) => Math.min(cells, NARROWEST));
  if (sum(least) > room) return { table, ruled: false };
  const words = columns.map(({ rows }, column) => {
    const longest = widest(rows.flatMap((row) => row.split(/[ \u2e80-\u9fff]/)));
    return Math.max(least[column] ?? 1, Math.min(longest, LONGEST_KEPT_WORD));
  });
  return { table, widths: grow(grow(least, words, room), natural, room), ruled: true };
}

/** Shares out the room a cell at a time, always to the narrowest column that still wants more. */
function grow(from: readonly number[], wanted: readonly number[], room: number): number[] {
  const columns = from.map((cells, column) => ({ cells, wanted: wanted[column] ?? cells }));
  for (let spare = room - sum(from); spare > 0; spare--) {
    const short = columns.filter(({ cells, wanted }) => cells < wanted);
    if (short.length === 0) break;
    short.reduce((narrowest, column) => (column.cells < narrowest.cells ? column : narrowest)).cells++;
  }
  return columns.map(({ cells }) => cells);
}

export function headRows({ table, widths }: Grid, width: number, draw: Draw): FlowRow[] {
  if (widths)
    return [...gridRows(table.head, table, widths, inCell(draw, width), paint.bold), rule(widths, '━', '━┿━')];
  return table.sample.length > 0 ? [] : table.head.flatMap((cell) => cellRows(cell, width, draw, paint.bold));
}

export function bodyRows(
  { table, widths, ruled }: Grid,
  cells: readonly Prose[],
  width: number,
  draw: Draw,
): FlowRow[] {
  const first = cells === table.sample[0];
  if (!widths) return [...(first ? [] : [paint.dim('─'.repeat(width))]), ...stackedRows(table, cells, width, draw)];
  const rows = gridRows(cells, table, widths, inCell(draw, width));
  return ruled && !first ? [rule(widths, '─', '─┼─'), ...rows] : rows;
}

/** Keeps the image that was measured at the table's width, unless it is too wide for its column. */
function inCell(draw: Draw, tableWidth: number): Draw {
  return {
    ...draw,
    formula(formula, maxColumns) {
      const measured = draw.formula(formula, tableWidth);
      return measured && measured.columns > maxColumns ? draw.formula(formula, maxColumns) : measured;
    },
  };
}

function gridRows(
  cells: readonly Prose[],
  table: Table,
  widths: readonly number[],
  draw: Draw,
  style?: Style,
): string[] {
  const columns = cells.map((cell, column) => cellRows(cell, widths[column] ?? 1, draw, style));
  const height = Math.max(1, ...columns.map((rows) => rows.length));
  return Array.from({ length: height }, (_, line) =>
    columns
      .map((rows, column) => align(rows[line] ?? '', widths[column] ?? 1, table.alignments[column], rows))
      .join(` ${paint.dim('│')} `)
      .trimEnd(),
  );
}

function stackedRows(table: Table, cells: readonly Prose[], width: number, draw: Draw): FlowRow[] {
  return cells.flatMap((cell, column) => {
    const label = styleInline(table.head[column] ?? cell, draw.fileLink);
    const value = styleInline(cell, draw.fileLink);
    const text = label.text === '' ? value.text : `${paint.bold(`${label.text}:`)} ${value.text}`;
    return flow({ text, slots: [...label.slots, ...value.slots] }, width, draw, { inlineOnly: true }).rows;
  });
}

function cellRows(cell: Prose, width: number, draw: Draw, style?: Style): string[] {
  const { text, slots } = styleInline(cell, draw.fileLink);
  const { rows } = flow({ text: style ? style(text) : text, slots }, width, draw, { inlineOnly: true });
  return rows.filter((row) => row !== GAP);
}

/** The rows of a cell with images move as one block, or the stripes of a tall image would not line up. */
function align(row: string, width: number, alignment: Alignment | undefined, cell: readonly string[]): string {
  const used = textWidth(row);
  const asBlock = alignment !== 'left' && cell.some((line) => line.search(MARKER_RUN) >= 0);
  const spare = Math.max(0, width - (asBlock ? widest(cell) : used));
  const before = alignment === 'right' ? spare : alignment === 'centre' ? Math.floor(spare / 2) : 0;
  return ' '.repeat(before) + row + ' '.repeat(Math.max(0, width - used - before));
}

function rule(widths: readonly number[], line: string, crossing: string): string {
  return paint.dim(widths.map((cells) => line.repeat(cells)).join(crossing));
}

function widest(rows: readonly string[]): number {
  return rows.reduce((most, row) => Math.max(most, textWidth(row)), 1);
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
