import { indexOrFirst, nearestIndex } from '../kit/scroll.ts';

/** Rows that are laid out only when they come into view. */
export interface Block {
  /** The index of the inspector's part that it belongs to. */
  readonly part?: number;
  rows(): readonly string[];
}

/** Scrolls through blocks. Its place is a block and a row in it, so nothing above or below has to be measured. */
export class Pager {
  /** The part that a key acts on. */
  part = 0;
  #blocks: readonly Block[] = [];
  #height = 1;
  #block = 0;
  #row = 0;

  get height(): number {
    return this.#height;
  }

  /** The first block in view. */
  get top(): number {
    return this.#block;
  }

  /** The rows in view, and how far down their end is, from 0 to 1. */
  view(blocks: readonly Block[], height: number): { rows: string[]; progress: number } {
    [this.#blocks, this.#height] = [blocks, height];
    this.#move(0);
    const missing = height - this.#visible().rows.length;
    if (missing > 0) this.#move(-missing);
    const { rows, end } = this.#visible();
    const isAtEnd = end === blocks.length && rows.length <= height;
    return { rows: rows.slice(0, height), progress: isAtEnd ? 1 : Math.min(0.99, this.#block / blocks.length) };
  }

  rewind(): void {
    this.#block = this.#row = this.part = 0;
  }

  scroll(distance: number): void {
    if (Number.isFinite(distance)) this.#move(distance);
    else [this.#block, this.#row] = distance < 0 ? [0, 0] : [this.#blocks.length - 1, Infinity];
    this.view(this.#blocks, this.#height);
    const parts = this.#blocks.slice(this.#block, this.#visible().end).flatMap(({ part }) => part ?? []);
    if (!parts.includes(this.part)) this.part = (distance < 0 ? parts.at(-1) : parts[0]) ?? 0;
  }

  nextPart(direction: 1 | -1): void {
    const parts = (this.#blocks.at(-1)?.part ?? 0) + 1;
    this.part = (this.part + direction + parts) % parts;
    this.#block = indexOrFirst(this.#blocks, ({ part }) => part === this.part);
    this.#row = 0;
  }

  /** Brings a row into view with some rows above it, unless it and the next are there already. */
  reveal(block: number, row: number): void {
    let below = block < this.#block ? -1 : row - this.#row;
    for (let at = this.#block; at < block && below < this.#height; at++) below += this.#blocks[at]?.rows().length ?? 0;
    this.part = this.#blocks[block]?.part ?? this.part;
    if (below >= 0 && below < this.#height - 1) return;
    [this.#block, this.#row] = [block, row];
    this.#move(-Math.floor(this.#height / 3));
  }

  #move(distance: number): void {
    const last = Math.max(0, this.#blocks.length - 1);
    const length = () => this.#blocks[this.#block]?.rows().length ?? 0;
    this.#block = nearestIndex(this.#block, this.#blocks.length);
    this.#row = Math.min(this.#row, Math.max(0, length() - 1)) + distance;
    while (this.#row < 0 && this.#block > 0) {
      this.#block--;
      this.#row += length();
    }
    while (this.#row >= length() && this.#block < last) {
      this.#row -= length();
      this.#block++;
    }
    this.#row = nearestIndex(this.#row, length());
  }

  #visible(): { rows: string[]; end: number } {
    const rows: string[] = [];
    let end = this.#block;
    for (; end < this.#blocks.length && rows.length < this.#height; end++) {
      const from = end === this.#block ? this.#row : 0;
      rows.push(...(this.#blocks[end]?.rows().slice(from, from + this.#height + 1) ?? []));
    }
    return { rows, end };
  }
}
