import { textWidth } from '../../terminal/width.ts';

const CHARACTER = /\P{M}\p{M}{0,30}|\p{M}{1,30}/gu;
const CHUNK = /[\s\S]{1,128}\p{M}{0,30}/gu;

/** `textWidth` in chunks, since segmenting one long string takes quadratic time on Node 20. */
export function cellCount(text: string): number {
  if (text.length <= 128) return textWidth(text);
  return (text.match(CHUNK) ?? []).reduce((sum, chunk) => sum + textWidth(chunk), 0);
}

/** Wraps at spaces, and within a word that is wider than a row. */
export function wrapLine(line: string, width: number): string[] {
  const rows: string[] = [];
  let row = '';
  let used = 0;
  const add = (text: string, cells: number) => {
    if (used + cells > width) {
      rows.push(row.trimEnd());
      row = '';
      used = 0;
    }
    row += text;
    used += cells;
  };
  for (const word of line.split(' ')) {
    if (used > 0 && used < width) add(' ', 1);
    const cells = cellCount(word);
    if (cells <= width) add(word, cells);
    else {
      for (const char of word.match(CHARACTER) ?? []) {
        const size = textWidth(char);
        add(size > width ? '…' : char, size > width ? 1 : size);
      }
    }
  }
  return [...rows, row.trimEnd()];
}
