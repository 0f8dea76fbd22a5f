import { hardWrap } from '../../../markdown/wrap.ts';
import { safeText } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { expandTabs, truncate } from '../../../terminal/width.ts';
import { count } from '../../format.ts';

const ROWS_PER_LINE = 3;
/** Enough of one line for its rows, whatever it holds. A minified file must not be laid out whole. */
const LINE_LIMIT = 4096;

/** A tool's output, folded to its first `head` and last `tail` lines. */
export function outputRows(output: string, width: number, { head, tail }: { head: number; tail: number }): string[] {
  const lines = output.trimEnd().split('\n');
  if (lines.length === 1 && !lines[0]) return [];
  const rows = (shown: string[]) => shown.flatMap((line) => lineRows(line, width));
  const hidden = lines.length - head - tail;
  if (hidden <= 1) return rows(lines);
  const gap = paint.dim.italic(truncate(`… ${count(hidden, 'more line')}`, width));
  return [...rows(lines.slice(0, head)), gap, ...rows(lines.slice(-tail))];
}

function lineRows(line: string, width: number): string[] {
  // A carriage return starts the line again, as a progress bar does.
  const final = line.split('\r').findLast(Boolean) ?? '';
  const rows = hardWrap(expandTabs(safeText(final.slice(0, LINE_LIMIT))), width);
  if (rows.length > ROWS_PER_LINE)
    rows.splice(ROWS_PER_LINE - 1, Infinity, truncate(`${rows[ROWS_PER_LINE - 1]}……`, width));
  return rows.map((row) => row && paint.dim(row));
}
