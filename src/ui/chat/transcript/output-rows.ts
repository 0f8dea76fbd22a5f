import { count } from '../../../base/text.ts';
import { hardWrap } from '../../../markdown/wrap.ts';
import { ProgramOutput } from '../../../terminal/program-output.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';

const ROWS_PER_LINE = 3;

interface Fold {
  readonly head: number;
  readonly tail: number;
  /** The tool call's number. */
  readonly call?: number;
}

/** Stands for what a fold hides, and says where to read it. */
export function foldRow(hidden: string, width: number, call?: number): string {
  return paint.dim.italic(truncate(`… ${hidden}${call ? ` · /trajectory ${call} opens it` : ''}`, width));
}

/** A tool's output, folded to its first `head` and last `tail` lines. */
export function outputRows(output: string, width: number, { head, tail, call }: Fold): string[] {
  const lines = output.trimEnd().split('\n');
  if (lines.length === 1 && !lines[0]) return [];
  const reader = new ProgramOutput();
  let isCut = false;
  const rows = (shown: string[]) =>
    shown.flatMap((line) => {
      const rows = hardWrap(reader.line(line), width);
      if (rows.length > ROWS_PER_LINE) {
        rows.splice(ROWS_PER_LINE - 1, Infinity, truncate(`${rows[ROWS_PER_LINE - 1]}……`, width));
        isCut = true;
      }
      // A dimmed colour is hard to read.
      return rows.map((row) => (row === '' || row.includes('\x1b') ? row : paint.dim(row)));
    });
  const hidden = lines.length - head - tail;
  if (hidden <= 1) return [...rows(lines), ...(isCut && call ? [foldRow('cut short', width, call)] : [])];
  const first = rows(lines.slice(0, head));
  reader.skip(lines.slice(head, -tail).join('\n'));
  return [...first, foldRow(count(hidden, 'more line'), width, call), ...rows(lines.slice(-tail))];
}
