import { textWidth } from '../../terminal/width.ts';

/** A formula as one unstyled line. */
export function inlineMathText(tex: string): string {
  return tex.replace(/\s+/g, ' ').trim();
}

/** A formula as unstyled rows, none wider than `width`. */
export function displayMathText(tex: string, width: number): string[] {
  const rows: string[] = [];
  let row = '';
  for (const char of inlineMathText(tex)) {
    if (row && textWidth(row + char) > width) {
      rows.push(row);
      row = '';
    }
    row += char;
  }
  return [...rows, row];
}
