import type { Flush } from './flush.ts';
import { paint } from './style.ts';
import { textWidth } from './width.ts';

/** Marks the cell where the real cursor belongs. It is a style, so it passes through Ink's layout and takes no room. */
export const caret = paint.overline;
const CARET_ON = '\x1b[53m';
const CARET = /\x1b\[5[35]m/g;

// Wrapping is off while painting: a row that the terminal measures wider than we do must not shift the rows below.
const BEGIN = '\x1b[?2026h\x1b[?25l\x1b[?7l';
const END = '\x1b[?7h\x1b[?2026l';

/**
 * Paints a live region at the cursor and rewrites only the rows that changed. Rows that settle leave the region by
 * its top and stay in the terminal's own scrollback. The caller keeps the region within the window's height.
 */
export class Screen {
  readonly #flush: Flush;
  readonly #write: (bytes: string) => void;
  #shown: readonly string[] = [];
  /** The cursor's row, counted from the top of the live region. */
  #cursor = 0;
  #caret = '';

  constructor(flush: Flush, write: (bytes: string) => void) {
    this.#flush = flush;
    this.#write = write;
  }

  paint(settled: readonly string[], live: readonly string[]): void {
    const marked = live.findIndex((row) => row.includes(CARET_ON));
    const caretRow = live[marked];
    const rows = [...settled, ...(caretRow ? live.with(marked, caretRow.replace(CARET, '')) : live)];
    if (live.length === 0) rows.push('');

    let bytes = '';
    for (const [index, row] of rows.entries()) {
      if (row !== this.#shown[index]) bytes += `${this.#moveTo(index)}\x1b[2K${this.#flush.encode(row)}`;
    }
    if (rows.length < this.#shown.length) bytes += `${this.#moveTo(rows.length)}\x1b[J`;

    const column = caretRow ? textWidth(caretRow.slice(0, caretRow.indexOf(CARET_ON))) : 0;
    const place = caretRow ? `\x1b[${column + 1}G\x1b[?25h` : '';
    const target = caretRow ? settled.length + marked : rows.length - 1;
    if (bytes || place !== this.#caret || target !== this.#cursor) {
      this.#write(`${BEGIN}${bytes}${this.#moveTo(target)}${place}${END}`);
    }
    this.#caret = place;
    this.#shown = rows.slice(settled.length);
    this.#cursor -= settled.length;
    this.#flush.markers.flushed();
  }

  /** Writes bytes over the top row of the live region and erases them again. The next paint mends the row. */
  flash(bytes: string): void {
    this.#write(`${this.#moveTo(0)}${bytes}\r\x1b[2K`);
    if (this.#shown.length > 0) this.#shown = this.#shown.with(0, '');
  }

  /** Erases the live region and leaves the cursor at its top. */
  erase(): void {
    this.#write(`${this.#moveTo(0)}\x1b[J`);
    this.#forget();
  }

  /** Erases the window, and the scrollback too if asked, for a redraw from the top. */
  wipe({ scrollback }: { scrollback: boolean }): void {
    this.#write(`\x1b[H\x1b[2J${scrollback ? '\x1b[3J' : ''}`);
    this.#flush.wiped();
    this.#forget();
  }

  /** Starts on a blank window that the terminal has just swapped in. Call the result once the old one is back. */
  setAside(): () => void {
    const [shown, cursor, place] = [this.#shown, this.#cursor, this.#caret];
    const restoreImages = this.#flush.setAside();
    this.wipe({ scrollback: false });
    return () => {
      restoreImages();
      [this.#shown, this.#cursor, this.#caret] = [shown, cursor, place];
      this.#write(place);
    };
  }

  #forget(): void {
    this.#shown = [];
    this.#cursor = 0;
    this.#caret = '';
  }

  /** Goes down by line feeds, since only they scroll at the bottom of the window. */
  #moveTo(row: number): string {
    const distance = row - this.#cursor;
    this.#cursor = row;
    return `\r${distance < 0 ? `\x1b[${-distance}A` : '\n'.repeat(distance)}`;
  }
}
