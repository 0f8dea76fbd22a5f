// The text of a field and the places that a cursor can be in it.
import { ATTACHMENT } from './attachments.ts';

/** A stretch of text that shows as one label and is edited as one character. The text itself stays whole. */
export interface Fold {
  readonly start: number;
  readonly end: number;
}

export interface TextBuffer {
  readonly text: string;
  readonly cursor: number;
  readonly folds: readonly Fold[];
}

export const EMPTY_BUFFER: TextBuffer = { text: '', cursor: 0, folds: [] };

/** Text past this length goes in as a fold, so laying out a field never costs more than what was typed. */
const FOLD_LENGTH = 1000;
/** No cluster of joined characters that people type is longer. */
const LONGEST_CHARACTER = 64;
let segmenter: Intl.Segmenter | undefined;

/** Splits text into what a person sees as characters. */
export function characters(text: string): string[] {
  if (/^[ -~\n\t]*$/.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** The folds of a text that goes in at `offset`: each image, and each long stretch between them. */
function foldsOf(text: string, offset: number): Fold[] {
  const folds: Fold[] = [];
  let at = 0;
  for (const image of [...text.matchAll(ATTACHMENT), undefined]) {
    const next = image?.index ?? text.length;
    if (next - at > FOLD_LENGTH) folds.push({ start: offset + at, end: offset + next });
    at = next + (image?.[0].length ?? 0);
    if (image) folds.push({ start: offset + next, end: offset + at });
  }
  return folds;
}

/** Replaces a range, which never cuts a fold, and leaves the cursor after the new text. */
export function replace(buffer: TextBuffer, start: number, end: number, text: string): TextBuffer {
  const shift = text.length - (end - start);
  const cursor = start + text.length;
  const folds = [
    ...buffer.folds.filter((fold) => fold.end <= start),
    ...foldsOf(text, start),
    ...buffer.folds
      .filter((fold) => fold.start >= end)
      .map((fold) => ({ start: fold.start + shift, end: fold.end + shift })),
  ];
  return { text: buffer.text.slice(0, start) + text + buffer.text.slice(end), cursor, folds };
}

export function before({ text, folds }: TextBuffer, at: number): number {
  const fold = folds.findLast(({ end }) => end <= at);
  if (fold?.end === at) return fold.start;
  return at - (characters(text.slice(Math.max(fold?.end ?? 0, at - LONGEST_CHARACTER), at)).at(-1)?.length ?? 0);
}

export function after({ text, folds }: TextBuffer, at: number): number {
  const fold = folds.find(({ start }) => start >= at);
  if (fold?.start === at) return fold.end;
  return (
    at + (characters(text.slice(at, Math.min(fold?.start ?? text.length, at + LONGEST_CHARACTER)))[0]?.length ?? 0)
  );
}

type Step = typeof before;

/** Steps over characters while they match. A fold counts as one letter. */
function skip(buffer: TextBuffer, from: number, step: Step, pattern: RegExp): number {
  for (let at = from; ; ) {
    const next = step(buffer, at);
    const start = Math.min(at, next);
    const character = buffer.folds.some((fold) => fold.start === start)
      ? 'a'
      : buffer.text.slice(start, Math.max(at, next));
    if (next === at || !pattern.test(character)) return at;
    at = next;
  }
}

export function wordEdge(buffer: TextBuffer, step: Step): number {
  return skip(buffer, skip(buffer, buffer.cursor, step, /^[^\p{L}\p{N}_]/u), step, /^[\p{L}\p{N}_]/u);
}

export function lineEdge(buffer: TextBuffer, step: Step): number {
  return skip(buffer, buffer.cursor, step, /^[^\n]/);
}
