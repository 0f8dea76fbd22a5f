import sliceAnsi from 'slice-ansi';
import stringWidth from 'string-width';
import { isNarrow } from './narrow.ts';
import { unstyled } from './style.ts';

/** The cells that a row takes. Styles take none and a marker takes one. */
export function textWidth(row: string): number {
  const text = row.includes('\x1b') ? unstyled(row) : row;
  return isNarrow(text) ? text.length : stringWidth(text);
}

/** Cuts a row to `width` cells, ending in an ellipsis where something was cut. */
export function truncate(row: string, width: number): string {
  if (textWidth(row) <= width) return row;
  return width < 1 ? '' : `${sliceAnsi(row, 0, width - 1)}…`;
}

/** Cuts or pads a row to exactly `width` cells. */
export function fit(row: string, width: number): string {
  const cut = truncate(row, width);
  return cut + ' '.repeat(Math.max(0, width - textWidth(cut)));
}

/** Turns the tabs of one unstyled line into spaces, with a stop every four cells. */
export function expandTabs(line: string): string {
  if (!line.includes('\t')) return line;
  return line.replace(/([^\t]*)\t/g, (_, before: string) => before + ' '.repeat(4 - (textWidth(before) % 4)));
}
