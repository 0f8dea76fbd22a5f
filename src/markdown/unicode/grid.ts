import { type Box, blank, column, compose, heightOf, type Part, stack, textBox } from './box.ts';
import type { Node, Table } from './formula.ts';

// Every upright rule is drawn in every row, so their number must not grow with the input.
const MAX_PREAMBLE = 64;

function alignment({ style }: Table, letters: string, at: number): string {
  if (style === 'aligned') return at % 2 === 0 ? 'r' : 'l';
  return style === 'cases' ? 'l' : (letters[at] ?? letters.at(-1) ?? 'c');
}

/** Lays out a table. `roomy` asks for a blank row between two rows, so that a brace has a middle. */
export function grid(table: Table, layout: (nodes: Node[], continued: boolean) => Box, roomy = false): Box {
  const aligned = table.style === 'aligned';
  const preamble = table.columns.slice(0, MAX_PREAMBLE);
  const letters = preamble.replaceAll('|', '');
  const ruled = preamble.split(/[lcr]/).map((between) => between !== '');
  const rows = table.rows.map((row, y) =>
    row.cells.map((cell, x) =>
      layout(
        cell,
        aligned && x % 2 === 1 && (y > 0 || row.cells[x - 1]?.length !== 0) && !endsInRelation(row.cells[x - 1]),
      ),
    ),
  );
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.width);

  const starts: number[] = [];
  const uprights: number[] = [];
  let width = 0;
  for (let at = 0; at <= widths.length; at++) {
    const inner = at > 0 && at < widths.length;
    if (ruled[at]) {
      uprights.push(width + (at > 0 ? 1 : 0));
      width += inner ? 3 : 2;
    } else if (inner && aligned) width += at % 2 === 0 ? 3 : Math.min(1, widths[at - 1] ?? 0);
    else if (inner) width += 2;
    starts.push(width);
    width += widths[at] ?? 0;
  }

  const rule = (joints: string): Box => {
    let text = '';
    for (const x of uprights)
      text += '─'.repeat(x - text.length) + joints.charAt(x === 0 ? 0 : x === width - 1 ? 2 : 1);
    return textBox(text + '─'.repeat(width - text.length), width);
  };
  const withUprights = (parts: Part[]): Box => {
    const line = column(compose(parts), () => '│');
    return compose([...parts, ...uprights.map((x) => ({ box: line, x, y: 0 })), { box: blank(width), x: 0, y: 0 }]);
  };
  const apart = (roomy && rows.length === 2) || rows.some((row) => row.some((cell) => heightOf(cell) > 1));
  const lines: Box[] = [];
  table.rows.forEach((row, y) => {
    if (row.ruleAbove) lines.push(rule(y === 0 ? '┌┬┐' : '├┼┤'));
    else if (y > 0 && apart) lines.push(withUprights([]));
    const parts = (rows[y] ?? []).map((box, at) => {
      const spare = (widths[at] ?? 0) - box.width;
      const align = alignment(table, letters, at);
      return { box, x: (starts[at] ?? 0) + (align === 'l' ? 0 : align === 'r' ? spare : (spare + 1) >> 1), y: 0 };
    });
    if (row.tag.length > 0) parts.push({ box: layout(row.tag, false), x: width + 4, y: 0 });
    lines.push(withUprights(parts));
  });
  if (table.ruleBelow) lines.push(rule('└┴┘'));
  return stack(lines, 'left', lines.length === 1 ? 0 : undefined);
}

function endsInRelation(cell: Node[] | undefined): boolean {
  const last = cell?.at(-1);
  return last?.kind === 'atom' && last.role === 'relation';
}
