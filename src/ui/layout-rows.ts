// Styled rows placed beside and under each other.
import { paint } from '../terminal/style.ts';
import { fit, textWidth, truncate } from '../terminal/width.ts';

export const DOT = paint.dim(' · ');

export const rule = (width: number) => paint.dim('─'.repeat(Math.max(0, width)));

/** `left` gives way to `right`. */
export function spread(left: string, right: string, width: number): string {
  return right ? truncate(`${fit(left, width - textWidth(right) - 2)}  ${right}`, width) : fit(left, width);
}

/** Exactly `height` rows. */
export const padRows = (rows: readonly string[], height: number) =>
  Array.from({ length: height }, (_, index) => rows[index] ?? '');

/** Two panes with a line between them, which takes two cells after the `width` of the left one. */
export const sideBySide = (left: readonly string[], right: readonly string[], width: number, height: number) =>
  padRows(left, height).map((row, at) => `${fit(row, width)}${paint.dim('│')} ${right[at] ?? ''}`);
