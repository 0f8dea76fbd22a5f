import type { Formula, Picture } from '../terminal/drawing.ts';
import { styleInline } from './layout/inline.ts';
import { DocumentReader } from './parse/document.ts';
import { type Piece, proseOf } from './parse/piece.ts';
import { type Layout, MarkdownStream } from './stream.ts';

/** The rows of a whole document. A formula that is not ready is text. */
export function renderMarkdown(text: string, layout: Layout): string[] {
  const stream = new MarkdownStream(layout);
  stream.push(text);
  stream.end();
  const batches: string[][] = [];
  while (!stream.done) batches.push(stream.settle({ force: true }));
  return batches.flat();
}

/** The formulas in order, with repeats and those too long to draw. With `streaming` the text is unfinished, and unclosed math waits. */
export function findFormulas(text: string, { streaming = false }: { streaming?: boolean } = {}): Formula[] {
  const reader = new DocumentReader();
  reader.push(text);
  if (!streaming) reader.end();
  const found: Formula[][] = [];
  for (let pieces = reader.read(); pieces; pieces = reader.read()) {
    found.push(formulasIn(pieces));
  }
  return [...found.flat(), ...formulasIn(reader.peek())];
}

function formulasIn(pieces: readonly Piece[]): Formula[] {
  const slots = pieces.flatMap(({ block }) => proseOf(block)).flatMap((prose) => prose.slots);
  return slots.flatMap(({ formula, oversized }) => formula ?? oversized ?? []);
}

/** The pictures in order, repeats included. */
export function findPictures(text: string): Picture[] {
  if (!text.includes('![')) return [];
  const reader = new DocumentReader();
  reader.push(text);
  reader.end();
  const found: Picture[][] = [];
  for (let pieces = reader.read(); pieces; pieces = reader.read()) {
    const slots = pieces.flatMap(({ block }) => proseOf(block)).flatMap((prose) => styleInline(prose).slots);
    found.push(slots.flatMap(({ picture }) => picture ?? []));
  }
  return found.flat();
}

/** Whether quotes and lists nest more than 64 deep. It parses the blocks and lays nothing out. */
export function nestsTooDeep(text: string): boolean {
  const reader = new DocumentReader();
  reader.push(text);
  reader.end();
  while (reader.read()) if (reader.tooDeep) return true;
  return false;
}
