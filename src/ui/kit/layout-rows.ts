// Styled rows placed beside and under each other.
import { paint } from '../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../terminal/width.ts';

export const DOT = paint.dim(' · ');

export const rule = (width: number) => paint.dim('─'.repeat(Math.max(0, width)));

/** `left` gives way to `right`. */
export function spread(left: string, right: string, width: number): string {
  return right ? truncate(`${fit(left, width - textWidth(right) - 2)}  ${right}`, width) : fit(left, width);
}
