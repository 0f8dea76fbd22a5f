import { count } from '../../../base/text.ts';
import { hardWrap } from '../../../markdown/wrap.ts';
import { ProgramOutput } from '../../../terminal/program-output.ts';
import { safeText } from '../../../terminal/safe-text.ts';
import { paint, unstyled } from '../../../terminal/style.ts';
import { expandTabs, truncate } from '../../../terminal/width.ts';
import { failureLines } from '../../../thread/failure-lines.ts';
import type { View } from './view.ts';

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

const FAILURE = { lines: 6, rowsPerLine: 2 };

/** The lines of a failed call's output that say why it failed. Paths in them start from the thread's folder. */
export function failureRows(
  output: string,
  width: number,
  { folder }: View,
  call?: number,
  most = FAILURE.lines,
): string[] {
  const lines = output.trimEnd().split('\n');
  // Colours are left out, since what is picked may lack the line that set or ended one.
  const plain = lines.map((line) =>
    /[\r\b]/.test(line.slice(0, -1)) ? unstyled(new ProgramOutput().line(line)) : safeText(line.slice(0, 4096)),
  );
  const picked = failureLines(plain, most).map((at) => expandTabs(plain[at] ?? '').trimEnd());
  const indent = Math.min(...picked.map((line) => line.search(/\S/)));
  let isCut = false;
  const rows = picked.flatMap((line) => {
    const near =
      folder && folder !== '/' ? line.replaceAll(`file://${folder}/`, '').replaceAll(`${folder}/`, '') : line;
    const parts = hardWrap(near.slice(indent), width);
    if (parts.length <= FAILURE.rowsPerLine) return parts;
    isCut = true;
    return [...parts.slice(0, FAILURE.rowsPerLine - 1), truncate(`${parts[FAILURE.rowsPerLine - 1]}……`, width)];
  });
  const hidden = plain.filter((line) => line.trim()).length - picked.length;
  return [
    ...rows,
    ...(hidden > 0 || isCut ? [foldRow(hidden > 0 ? count(hidden, 'more line') : 'cut short', width, call)] : []),
  ];
}
