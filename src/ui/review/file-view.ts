// One file's diff as a list of entries: a line each, or side by side a pair of lines. Only what is in view is highlighted.
import type { OutputOf } from '../../bridge/host.ts';
import { type DiffLine, diffRows } from '../../markdown/diff.ts';
import { visibleText } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { fit } from '../../terminal/width.ts';
import { isComment, type Note } from './notes.ts';

export type Diff = OutputOf<'readHunks'>;
export type Line = Diff['hunks'][number]['lines'][number];

export interface Entry {
  readonly hunk: number;
  readonly lines: readonly Line[];
}

/** How many entries are highlighted together. */
const CHUNK = 120;
const ROWS_PER_LINE = 12;

export const quoted = ({ sign, text }: Line) => sign + text.slice(0, 400);

function paired(lines: readonly Line[]): Line[][] {
  const signs = lines.map(({ sign }) => sign).join('');
  return [...signs.matchAll(/ |[+-]+/g)].flatMap(({ index, 0: { length } }) => {
    const run = lines.slice(index, index + length);
    const sides = [run.filter(({ sign }) => sign === '-'), run.filter(({ sign }) => sign !== '-')];
    const height = Math.max(...sides.map((side) => side.length));
    return Array.from({ length: height }, (_, at) => sides.flatMap((side) => side[at] ?? []));
  });
}

export class FileView {
  readonly path: string;
  readonly diff: Diff;
  entries: readonly Entry[] = [];
  cursor = 0;
  top = 0;
  /** The other end of the selected lines. */
  anchor: number | undefined;
  #isSplit: boolean | undefined;
  #width = 0;
  readonly #chunks = new Map<number, string[][]>();

  constructor(path: string, diff: Diff) {
    this.path = path;
    this.diff = diff;
    this.layOut(0, false);
    this.cursor = this.hunkStarts[0] ?? 0;
  }

  layOut(width: number, isSplit: boolean): void {
    if (width !== this.#width || isSplit !== this.#isSplit) this.#chunks.clear();
    this.#width = width;
    if (isSplit === this.#isSplit) return;
    const [line] = this.entries[this.cursor]?.lines ?? [];
    this.#isSplit = isSplit;
    this.entries = this.diff.hunks.flatMap(({ lines }, hunk) =>
      (isSplit ? paired(lines) : lines.map((each) => [each])).map((group) => ({ hunk, lines: group })),
    );
    this.cursor = line ? this.entries.findIndex(({ lines }) => lines.includes(line)) : 0;
    this.anchor = undefined;
  }

  /** The first changed line of each hunk. */
  get hunkStarts(): number[] {
    const starts: number[] = [];
    for (const [at, { hunk, lines }] of this.entries.entries()) if (lines[0]?.sign !== ' ') starts[hunk] ??= at;
    return starts;
  }

  get selection(): [first: number, last: number] {
    const { cursor, anchor = cursor } = this;
    return [Math.min(cursor, anchor), Math.max(cursor, anchor)];
  }

  matches(text: string): number[] {
    const hasIt = (line: Line) => line.sign !== ' ' && line.text.toLowerCase().includes(text.toLowerCase());
    return this.entries.flatMap(({ lines }, at) => (lines.some(hasIt) ? at : []));
  }

  /** The entry under which a note stands, or -1. A comment follows its line when that has moved. */
  entryOf(note: Note): number {
    const { start, end = start } = note;
    if (end === undefined) return -1;
    const side = isComment(note) && note.isRemoved ? 'before' : 'after';
    const text = isComment(note) ? note.quote.findLast((line) => side === 'before' || line[0] !== '-') : undefined;
    let best = { at: -1, distance: Infinity };
    for (const [at, { lines }] of this.entries.entries())
      for (const line of lines) {
        const distance = Math.abs((line[side] ?? Infinity) - end);
        const isIt = text === undefined ? distance <= end - (start ?? end) : quoted(line) === text;
        if (isIt && distance < best.distance) best = { at, distance };
      }
    return best.at;
  }

  rowsOf(at: number): string[] {
    const start = at - (at % CHUNK);
    const chunk = this.#chunks.get(start) ?? this.#draw(this.entries.slice(start, start + CHUNK));
    this.#chunks.set(start, chunk);
    return chunk[at - start] ?? [];
  }

  #draw(entries: readonly Entry[]): string[][] {
    if (!this.#isSplit) {
      const rows = this.#highlight(entries, this.#width, 'after');
      return entries.map(({ lines }) => rows.get(lines[0]) ?? []);
    }
    const half = (this.#width - 1) >> 1;
    const [before, after] = [this.#highlight(entries, half, 'before'), this.#highlight(entries, half, 'after')];
    return entries.map(({ lines }) => {
      const left = before.get(lines.find(({ sign }) => sign !== '+')) ?? [];
      const right = after.get(lines.find(({ sign }) => sign !== '-')) ?? [];
      const length = Math.max(left.length, right.length);
      return Array.from({ length }, (_, at) => fit(left[at] ?? '', half) + paint.dim('│') + (right[at] ?? ''));
    });
  }

  #highlight(entries: readonly Entry[], width: number, side: 'before' | 'after'): Map<Line | undefined, string[]> {
    const { hunks } = this.diff;
    const wanted = new Set(entries.flatMap(({ lines }) => lines));
    const lines = [...new Set(entries.map(({ hunk }) => hunk))].flatMap((hunk) => [
      ...(hunks[hunk]?.lines.filter((line) => wanted.has(line)) ?? []),
      undefined,
    ]);
    const drawn = lines.map((line): DiffLine => {
      if (!line) return { sign: '⋮', text: '' };
      const text = visibleText(line.text) + (line.lacksNewline && line.sign !== ' ' ? ' ⊘' : '');
      return { sign: line.sign, number: line[side] ?? line.before ?? line.after, text };
    });
    const digits = String(Math.max(hunks.at(-1)?.before[1] ?? 0, hunks.at(-1)?.after[1] ?? 0)).length;
    const rows = diffRows(drawn, { width, path: this.path, digits, rowsPerLine: ROWS_PER_LINE });
    return new Map(lines.flatMap((line, at) => (line ? [[line, rows[at] ?? []]] : [])));
  }
}
