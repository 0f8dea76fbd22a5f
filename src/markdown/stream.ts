import type { Macros } from '../math/macros.ts';
import type { Drawing, Drawings, PicturePlace } from '../terminal/drawing.ts';
import type { Draw } from './layout/flow.ts';
import { type FileLink, fileLinks } from './layout/links.ts';
import { marginOf } from './layout/margin.ts';
import { type Cursor, pieceRows } from './layout/piece-rows.ts';
import { DocumentReader } from './parse/document.ts';
import { type Block, formulasOf, type Piece } from './parse/piece.ts';

export interface Layout extends Pick<PicturePlace, 'folder' | 'since'> {
  readonly width: number;
  readonly drawings: Drawings;
  /** Without it, a file is named from `folder` and has a `file:` URL. */
  readonly fileLink?: FileLink;
  /** Those that earlier messages defined. */
  readonly macros?: Macros;
}

// Marker codes are free again only after a flush, so a batch must leave most of them unused.
const BATCH = { rows: 300, markerCells: 12_000 };
const LOOK_AHEAD = { formulas: 600, pieces: 4000, markerCells: 15_000 };

/** Lays out Markdown as it arrives. The rows are the same however the text is chunked. */
export class MarkdownStream {
  #width: number;
  readonly #drawings: Drawings;
  readonly #place: Pick<PicturePlace, 'folder' | 'since'>;
  readonly #fileLink: FileLink;
  readonly #reader: DocumentReader;
  /** Complete pieces. Those before `#head` are settled, and those before `#askedUntil` have had their formulas asked for. */
  #pieces: Piece[] = [];
  #head = 0;
  #askedUntil = 0;
  #formulasAhead = 0;
  #cursor: Cursor = {};
  #waiting = false;

  constructor({ width, drawings, folder, since, fileLink, macros }: Layout) {
    this.#reader = new DocumentReader(macros);
    this.#width = Math.max(1, Math.floor(width));
    this.#drawings = drawings;
    this.#place = { folder, since };
    this.#fileLink = fileLink ?? fileLinks({ folder });
  }

  /** Whether the last `settle` stopped at a formula, a picture or a diagram that is not ready. */
  get waiting(): boolean {
    return this.#waiting;
  }

  get done(): boolean {
    return !this.#pieceAt(this.#head) && this.#reader.exhausted;
  }

  /** For the rows that are not settled yet. */
  resize(width: number): void {
    if (width === this.#width) return;
    this.#width = Math.max(1, width);
    this.#cursor = { ...this.#cursor, grid: undefined };
  }

  push(delta: string): void {
    this.#reader.push(delta);
  }

  end(): void {
    this.#reader.end();
  }

  /** The next batch of rows that can never change. With `force`, a formula that is not ready settles as text. */
  settle({ force = false }: { force?: boolean } = {}): string[] {
    const rows: string[] = [];
    const tally = { markerCells: 0, pending: false };
    const draw = this.#draw(tally);
    this.#waiting = false;
    while (rows.length < BATCH.rows && (tally.markerCells < BATCH.markerCells || rows.length === 0)) {
      const piece = this.#pieceAt(this.#head);
      if (!piece) break;
      const laidOut = pieceRows(piece, this.#cursor, this.#width, draw);
      this.#waiting = tally.pending && !force;
      if (this.#waiting) break;
      for (const row of laidOut.rows) rows.push(row);
      this.#cursor = laidOut.cursor;
      if (this.#head++ < this.#askedUntil) this.#formulasAhead -= formulasOf(piece.block).length;
    }
    this.#dropSettled();
    if (this.#waiting) this.askAhead();
    return rows;
  }

  /** The last rows of what is not settled, as it reads so far. */
  preview(maxRows: number): string[] {
    if (maxRows < 1) return [];
    this.#pieceAt(Number.POSITIVE_INFINITY);
    // Nearly every piece makes a row, so no earlier one can reach the screen.
    const from = Math.max(this.#head, this.#pieces.length - maxRows - 1);
    const pieces = [...this.#pieces.slice(from), ...this.#reader.peek()];
    let first = pieces.length;
    for (let rows = 0; first > 0 && rows <= maxRows; ) rows += fewestRows(pieces[--first]?.block, this.#width);
    const before = pieces[first - 1] ?? (from > this.#head ? this.#pieces[from - 1] : undefined);
    let cursor = before ? { containers: before.containers, grid: this.#cursor.grid } : this.#cursor;
    const draw = this.#draw({ markerCells: 0, pending: false });
    const rows = pieces.slice(first).flatMap((piece) => {
      const laidOut = pieceRows(piece, cursor, this.#width, draw);
      cursor = laidOut.cursor;
      return laidOut.rows;
    });
    return rows.slice(-maxRows);
  }

  #draw(tally: { markerCells: number; pending: boolean }): Draw {
    const count = <Shown extends { drawing?: Drawing }>(shown: Shown | 'pending' | undefined): Partial<Shown> => {
      if (shown === 'pending') tally.pending = true;
      else if (shown?.drawing) tally.markerCells += shown.drawing.columns * shown.drawing.rows.length;
      return typeof shown === 'object' ? shown : {};
    };
    return {
      fileLink: this.#fileLink,
      formula: (formula, maxColumns) => {
        const drawing = this.#drawings.formula(formula, maxColumns);
        if (drawing === 'pending') tally.pending = true;
        if (typeof drawing === 'string' || drawing.columns > maxColumns) return undefined;
        tally.markerCells += drawing.columns * drawing.rows.length;
        return drawing;
      },
      picture: (picture, maxColumns) => count(this.#drawings.picture?.(picture, { ...this.#place, maxColumns })),
      diagram: (diagram, maxColumns) => count(this.#drawings.diagram?.(diagram, maxColumns)),
    };
  }

  /** Asks for the formulas further on, so that they are typeset in one batch with the awaited one. Gives their number. */
  askAhead(): number {
    const tally = { markerCells: 0, pending: false };
    const draw = this.#draw(tally);
    this.#askedUntil = Math.max(this.#askedUntil, this.#head);
    while (
      this.#formulasAhead < LOOK_AHEAD.formulas &&
      this.#askedUntil - this.#head < LOOK_AHEAD.pieces &&
      tally.markerCells < LOOK_AHEAD.markerCells
    ) {
      const piece = this.#pieceAt(this.#askedUntil);
      if (!piece) break;
      const formulas = formulasOf(piece.block);
      for (const formula of formulas) draw.formula(formula, marginOf(piece.containers, [], this.#width).room);
      this.#formulasAhead += formulas.length;
      this.#askedUntil++;
    }
    return this.#formulasAhead;
  }

  /** Parses no further than it takes to have that piece. */
  #pieceAt(index: number): Piece | undefined {
    while (index >= this.#pieces.length) {
      const pieces = this.#reader.read();
      if (!pieces) break;
      for (const piece of pieces) this.#pieces.push(piece);
    }
    return this.#pieces[index];
  }

  /** Waits until half the list is settled, so that the copying stays linear. */
  #dropSettled(): void {
    if (this.#head === 0 || this.#head * 2 < this.#pieces.length) return;
    this.#pieces = this.#pieces.slice(this.#head);
    this.#askedUntil = Math.max(0, this.#askedUntil - this.#head);
    this.#head = 0;
  }
}

/** A low guess, made without laying the block out. */
function fewestRows(block: Block | undefined, width: number): number {
  if (block?.kind === 'code') return block.text.split('\n').length;
  return block?.kind === 'prose' ? Math.max(1, Math.floor(block.prose.text.length / width / 2)) : 1;
}
