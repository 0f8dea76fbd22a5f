import { renderMarkdown } from '../../src/markdown/render.ts';
import { MarkdownStream } from '../../src/markdown/stream.ts';
import type { Drawing, Drawings } from '../../src/terminal/drawing.ts';
import { unstyled } from '../../src/terminal/style.ts';

const MARKER = 0x100000;

export const TEXT_ONLY: Drawings = { formula: () => 'text' };

/** A cell for each character of TeX, three rows high for a fraction. Its rows read as ^, # and _ in `visible`. */
export function fakeDrawing(tex: string, maxColumns: number): Drawing {
  const columns = Math.min(tex.length, maxColumns);
  const stripes = tex.includes('frac') ? [0, 1, 2] : [1];
  const rows = stripes.map((stripe) => String.fromCodePoint(MARKER + stripe).repeat(columns));
  return { columns, rows, baselineRow: stripes.indexOf(1) };
}

export const IMAGES: Drawings = { formula: ({ tex }, maxColumns) => fakeDrawing(tex, maxColumns) };

export function visible(rows: string[]): string[] {
  return rows.map((row) =>
    unstyled(row).replace(/[\u{100000}-\u{100002}]/gu, (cell) => '^#_'[cell.codePointAt(0) - MARKER]),
  );
}

export const styled = (text: string) => renderMarkdown(text, { width: 80, drawings: TEXT_ONLY }).join('\n');

export function shown(text: string, width = 40, drawings = TEXT_ONLY): string[] {
  return visible(renderMarkdown(text, { width, drawings }));
}

/** The rows that settle when the text arrives a few characters at a time, with a preview after each. */
export function shownStreamed(text: string, width = 40, size = 1): string[] {
  const stream = new MarkdownStream({ width, drawings: TEXT_ONLY });
  const rows: string[] = [];
  for (let at = 0; at < text.length; at += size) {
    stream.push(text.slice(at, at + size));
    rows.push(...stream.settle());
    stream.preview(4);
  }
  stream.end();
  while (!stream.done) rows.push(...stream.settle());
  return visible(rows);
}
