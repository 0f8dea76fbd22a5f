// Rectangles of text. A box refers to its parts and is painted once, so joining boxes costs nothing per cell.
import { cellCount } from './wrap.ts';

/** `y` is the row of the part's baseline, counted down from the baseline of the whole. */
export interface Part {
  box: Box;
  x: number;
  y: number;
}

export interface Box {
  width: number;
  /** The rows above and below the baseline. */
  above: number;
  below: number;
  content: string | Part[];
}

export const heightOf = (box: Box) => box.above + 1 + box.below;
export const textBox = (text: string, width = cellCount(text)): Box => ({ width, above: 0, below: 0, content: text });
export const blank = (width: number) => textBox('', width);
export const widest = (boxes: Box[]) => boxes.reduce((width, box) => Math.max(width, box.width), 0);

/** A horizontal stroke from its left end, its filling and its right end. */
export function stroke(glyphs: string, width: number): Box {
  const text = width < 2 ? glyphs.charAt(2) : glyphs.charAt(0) + glyphs.charAt(1).repeat(width - 2) + glyphs.charAt(2);
  return textBox(text, text.length);
}

/** Parts must not overlap. */
export function compose(parts: Part[]): Box {
  const whole: Box = { width: 0, above: 0, below: 0, content: parts };
  for (const { box, x, y } of parts) {
    whole.width = Math.max(whole.width, x + box.width);
    whole.above = Math.max(whole.above, box.above - y);
    whole.below = Math.max(whole.below, box.below + y);
  }
  return whole;
}

export function beside(boxes: Box[]): Box {
  let x = 0;
  return compose(
    boxes.map((box) => {
      x += box.width;
      return { box, x: x - box.width, y: 0 };
    }),
  );
}

/** Stacks boxes on the baseline of the one at index `base`, or on the middle row. */
export function stack(boxes: Box[], align: 'left' | 'centre', base?: number): Box {
  const width = widest(boxes);
  let height = 0;
  const parts = boxes.map((box) => {
    height += heightOf(box);
    return { box, x: align === 'left' ? 0 : (width - box.width) >> 1, y: height - 1 - box.below };
  });
  const baseline = base === undefined ? Math.max(0, height - 1) >> 1 : (parts[base]?.y ?? 0);
  for (const part of parts) part.y -= baseline;
  return compose(parts);
}

/** A column of narrow characters as tall as `like`. */
export function column(like: Box, glyph: (row: number, height: number) => string): Box {
  const height = heightOf(like);
  return compose(
    Array.from({ length: height }, (_, row) => {
      const text = glyph(row, height);
      return { box: textBox(text, text.length), x: 0, y: row - like.above };
    }),
  );
}

export function paint(whole: Box): string[] {
  const rows = Array.from({ length: heightOf(whole) }, (): { x: number; width: number; text: string }[] => []);
  const visit = ({ content, width }: Box, x: number, y: number): void => {
    if (typeof content !== 'string') for (const part of content) visit(part.box, x + part.x, y + part.y);
    else if (content) rows[y]?.push({ x, width, text: content });
  };
  visit(whole, 0, whole.above);
  return rows.map((runs) => {
    let row = '';
    let end = 0;
    for (const { x, width, text } of runs.sort((a, b) => a.x - b.x)) {
      row += ' '.repeat(Math.max(0, x - end)) + text;
      end = x + width;
    }
    return row.trimEnd();
  });
}
