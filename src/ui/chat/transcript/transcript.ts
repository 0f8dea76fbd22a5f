import { unstyled } from '../../../terminal/style.ts';
import { type Block, StillBlock } from './blocks.ts';
import type { View } from './view.ts';

/** A paragraph of the transcript, which can be laid out again at any width. */
export type Entry = (view: View) => Block;

export const still =
  (draw: (view: View) => string[], run?: string): Entry =>
  (view) =>
    new StillBlock(draw, view, run);

export interface Running {
  readonly rows: readonly string[];
  readonly run?: Block['run'];
}

/** The end of the entry that a redraw begins in. How many rows come before it shows only once all is laid out. */
interface Ending {
  readonly wanted: number;
  readonly rows: string[];
  /** How many more letters may be left out, since what has never been printed must not be. */
  spareLetters: number;
}

/** A measure of text that is the same at any width. */
const lettersIn = (text: string) => unstyled(text).replace(/[^\p{L}\p{N}]+/gu, '').length;

/** How many blocks ahead are asked for their images while one waits, so that the images are made in one batch. */
const LOOK_AHEAD = 40;
/** Formulas are small, and a run of TeX costs about as much as a hundred of them. */
const ASK_AHEAD = { formulas: 600, blocks: 4000 };

const gap = (before: string | undefined, run: string | undefined) => (run && run === before ? [] : ['']);

/** The chat's paragraphs in the order that they are printed. They settle in that order, each once. */
export class Transcript {
  #entries: Entry[] = [];
  #view: View;
  /** For each unsettled entry that the last preview had whole: how many rows there are from its first to the end. */
  #previewed = new Map<number, number>();
  /** The blocks of the entries from `#next` on, made as they are needed. */
  #blocks: Block[] = [];
  #next = 0;
  /** How many formulas each of the first blocks has asked for ahead, and their sum. */
  #asked = { each: [] as number[], sum: 0 };
  /** The rows that each entry has settled. */
  readonly #heights: number[] = [];
  #ending: Ending | undefined;
  /** The letters that the first unsettled entry has printed. */
  #headLetters = 0;
  /** Whether the first unsettled block has printed a row, and so has had its blank line. */
  #headStarted = false;
  /** The run of the last block that printed a row. */
  #run: string | undefined;

  constructor(view: View) {
    this.#view = view;
  }

  /** An image holds back rows that could otherwise settle. */
  get waiting(): boolean {
    return this.#blocks[0]?.waiting ?? false;
  }

  get length(): number {
    return this.#entries.length;
  }

  /** How many entries have settled. */
  get settled(): number {
    return this.#next;
  }

  /** Gives the entry's place. */
  add(entry: Entry): number {
    return this.#entries.push(entry) - 1;
  }

  /** Whether all of an entry has settled, or lies in the last `rows` of the preview. */
  shows(place: number, rows: number): boolean {
    return place < this.#next || (this.#previewed.get(place) ?? Infinity) <= rows;
  }

  /** Starts again from about `rows` rows before the end of what is settled. */
  rewind(view: View, rows: number): void {
    let from = this.#next + 1;
    let height = 0;
    while (from > 0 && height < rows) height += this.#heights[--from] ?? 0;
    // Of a long answer only the end is wanted.
    const first = this.#heights[from] ?? 0;
    const spareLetters = from < this.#next ? Infinity : this.#headLetters;
    this.#ending = first > rows ? { wanted: rows - (height - first), rows: [], spareLetters } : undefined;
    this.#headLetters = 0;
    this.#view = view;
    this.#blocks = [];
    this.#asked = { each: [], sum: 0 };
    this.#heights.length = from;
    this.#previewed.clear();
    this.#next = from;
    this.#headStarted = false;
    this.#run = undefined;
  }

  /** The next batch of settled rows, or none when nothing more can settle now. */
  settle(force = false): string[] {
    for (let block = this.#block(0); block; block = this.#block(0)) {
      const laidOut = block.settle(force);
      const rows = this.#ending ? this.#keepEnd(this.#ending, block, laidOut) : laidOut;
      this.#heights[this.#next] = (this.#heights[this.#next] ?? 0) + laidOut.length;
      this.#headLetters = block.done ? 0 : this.#headLetters + lettersIn(laidOut.join(''));
      const batch = this.#headStarted || rows.length === 0 ? rows : [...gap(this.#run, block.run), ...rows];
      if (rows.length > 0) this.#run = block.run;
      this.#headStarted = !block.done && (this.#headStarted || rows.length > 0);
      if (block.done) {
        this.#blocks.shift();
        this.#asked.sum -= this.#asked.each.shift() ?? 0;
        this.#next++;
      }
      if (batch.length > 0 || (!block.done && laidOut.length === 0)) return batch;
    }
    return [];
  }

  /** Has one more block ask for its formulas, and says whether there was one within reach. */
  askAhead(): boolean {
    const { each, sum } = this.#asked;
    const block = sum < ASK_AHEAD.formulas && each.length < ASK_AHEAD.blocks && this.#block(each.length);
    if (!block) return false;
    const formulas = block.askAhead();
    each.push(formulas);
    this.#asked.sum += formulas;
    return true;
  }

  /** The last rows of all that is not settled, and then of what is `running`, which is no entry yet. */
  preview(maxRows: number, running: Running = { rows: [] }, isHeldBack = false): string[] {
    const unsettled = this.#entries.length - this.#next;
    // A long history that is still settling shows nothing here: its rows are about to be printed anyway.
    const shown = unsettled > LOOK_AHEAD && !isHeldBack ? 0 : unsettled;
    const first = isHeldBack ? Math.max(0, unsettled - LOOK_AHEAD) : 0;
    const rows: string[] = [];
    const starts: [place: number, row: number][] = [];
    let run = this.#run;
    for (let ahead = first; ahead < Math.min(unsettled, first + LOOK_AHEAD); ahead++) {
      const block = this.#block(ahead);
      const part = block?.preview(maxRows) ?? [];
      if (part.length === 0 || shown === 0) continue;
      if (part.length < maxRows) starts.push([this.#next + ahead, rows.length]);
      rows.push(...(ahead === 0 && this.#headStarted ? [] : gap(run, block?.run)), ...part);
      run = block?.run;
    }
    if (running.rows.length > 0) rows.push(...gap(run, running.run), ...running.rows);
    this.#previewed = new Map(starts.map(([place, row]) => [place, rows.length - row]));
    return rows.slice(-maxRows);
  }

  /** Holds the block's last rows back, and gives them once it has no more for now. */
  #keepEnd(ending: Ending, block: Block, laidOut: string[]): string[] {
    const { rows, wanted } = ending;
    for (const row of laidOut) rows.push(row);
    let dropped = 0;
    for (; rows.length - dropped > wanted; dropped++) {
      ending.spareLetters -= lettersIn(rows[dropped] ?? '');
      if (ending.spareLetters < 0) break;
    }
    rows.splice(0, dropped);
    if (!block.done && ending.spareLetters >= 0 && (laidOut.length > 0 || block.waiting)) return [];
    this.#ending = undefined;
    return rows;
  }

  #block(ahead: number): Block | undefined {
    const entry = this.#entries[this.#next + ahead];
    if (entry) this.#blocks[ahead] ??= entry(this.#view);
    return this.#blocks[ahead];
  }
}
