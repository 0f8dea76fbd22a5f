import type { Display } from './display.ts';
import { followDrift } from './drift.ts';
import type { Flush } from './flush.ts';
import type { Replies } from './replies.ts';
import { CONTINUES, joinLines } from './row-marks.ts';
import { paint, unstyled } from './style.ts';
import { PADDING } from './tints.ts';
import { textWidth } from './width.ts';

/** Marks the cell where the real cursor belongs. It is a style, so it passes through Ink's layout and takes no room. */
export const caret = paint.overline;
const CARET_ON = '\x1b[53m';
const CARET = /\x1b\[5[35]m/g;

// Wrapping is off for a live row: one that the terminal measures wider than we do must not shift the rows below.
// It is on for a settled row, since the window gets narrower some time before SIGWINCH says so.
const WRAP = { on: '\x1b[?7h', off: '\x1b[?7l' };
const BEGIN = `\x1b[?2026h\x1b[?25l${WRAP.off}`;
const END = `${WRAP.on}\x1b[?2026l`;
/** Erases from the cursor's row down. tmux would move the window into its history on an ED 0 in the top left corner. */
const ERASE_DOWN = '\x1b[2K\x1b[C\x1b[J\r';
/** More settled rows than any window shows. */
const REMEMBERED = 300;

/** A window after a resize. */
export interface Reflow {
  readonly columns: number;
  readonly rows: number;
  readonly way: Display['reflow'];
}

/** A terminal counts spaces at a row's end when it wraps the row anew, so none is written. */
const trimmed = (row: string) => (row.endsWith(' ') ? row.trimEnd() : row);
const widthOf = (row: string) => textWidth(trimmed(row).replace(PADDING, ''));
const heightOf = (width: number, { columns, way }: Reflow) =>
  way === 'cuts' ? 1 : Math.max(1, Math.ceil(width / columns));

/**
 * Paints a live region at the cursor and rewrites only the rows that changed. Rows that settle leave the region by
 * its top and stay in the terminal's own scrollback. The caller keeps the region within the window's height.
 */
export class Screen {
  readonly #flush: Flush;
  readonly #write: (bytes: string) => void;
  #shown: readonly string[] = [];
  /** The window's size when the shown rows were painted, and each one since. */
  #sizes: Omit<Reflow, 'way'>[] = [];
  #isAside = false;
  /** The cursor's row, counted from the top of the live region. */
  #cursor = 0;
  #caretColumn: number | undefined;
  /** The latest settled lines, as far back as nothing else was printed among them. */
  #settled: string[] = [];
  /** Live rows that a smaller window has pushed into the scrollback. They are not written again when they settle. */
  #stranded: string[] = [];

  constructor(flush: Flush, write: (bytes: string) => void) {
    this.#flush = flush;
    this.#write = write;
  }

  /** Hears the window's first size, and every later one. */
  resized(size: Omit<Reflow, 'way'>): void {
    this.#sizes.push(size);
  }

  paint(settledRows: readonly string[], live: readonly string[]): void {
    const settled = joinLines(this.#withoutStranded(settledRows));
    const marked = live.findIndex((row) => row.includes(CARET_ON));
    const caretRow = live[marked];
    const rows = [...settled, ...(caretRow ? live.with(marked, caretRow.replace(CARET, '')) : live)];
    if (live.length === 0) rows.push('');

    let bytes = '';
    if (!this.#isAside) this.#sizes = this.#sizes.slice(-1);
    if (settled.length > 0) {
      // A settled row takes an unknown number of rows, and may have been cut while it was live. So all is written anew.
      bytes += `${this.#moveTo(0)}${ERASE_DOWN}`;
      this.#shown = [];
    }
    for (const [index, row] of rows.entries()) {
      if (index < settled.length) {
        const line = this.#flush.encode(row.includes(CONTINUES) ? row : trimmed(row), true);
        bytes += `${this.#moveTo(index)}${WRAP.on}${line}${WRAP.off}`;
      } else if (row !== this.#shown[index]) {
        bytes += `${this.#moveTo(index)}${this.#roomFor(row, this.#shown[index])}\x1b[2K${this.#flush.encode(trimmed(row))}`;
      }
    }
    if (rows.length < this.#shown.length) bytes += `${this.#moveTo(rows.length)}\x1b[J`;

    const column = caretRow ? textWidth(caretRow.slice(0, caretRow.indexOf(CARET_ON))) : undefined;
    const target = caretRow ? settled.length + marked : rows.length - 1;
    const hasMoved = column !== this.#caretColumn || target !== this.#cursor;
    this.#caretColumn = column;
    if (bytes || hasMoved) this.#write(`${BEGIN}${bytes}${this.#moveTo(target)}${this.#caretPlace}${END}`);
    this.#shown = rows.slice(settled.length);
    this.#cursor -= settled.length;
    if (settled.length > 0) this.#settled = [...this.#settled, ...settled].slice(-REMEMBERED);
    this.#flush.markers.flushed();
  }

  /** Writes bytes over the top row of the live region, unwrapped, and erases them again. The next paint mends the row. */
  flash(bytes: string): void {
    this.#write(`${this.#moveTo(0)}${WRAP.off}${bytes}\r\x1b[2K${WRAP.on}`);
    if (this.#shown.length > 0) this.#shown = this.#shown.with(0, '');
  }

  /** Erases the live region and leaves the cursor at its top. */
  erase(): void {
    this.#write(`${this.#moveTo(0)}\x1b[J`);
    this.#forget();
  }

  /**
   * As `erase`, once the terminal has fitted the rows to another size. `cursor` is where it says that the cursor is.
   * Rows that it has pushed into the scrollback are out of reach. xterm.js does that even with blank rows to spare.
   */
  eraseResized(reflow: Reflow, cursor?: Replies['cursor']): void {
    const { columns, rows, way } = reflow;
    const widths = this.#shown.map((row) => this.#liveWidth(row));
    const drifted =
      way === 'drifts' ? followDrift({ widths, cursor: this.#cursor }, this.#sizes, cursor?.row) : undefined;
    const heights = drifted?.heights ?? widths.map((width) => heightOf(width, reflow));
    const column = this.#caretColumn ?? 0;
    // Some terminals wrap the cursor's own line too, and others cut it.
    const isWrapped = way !== 'drifts' && way !== 'cuts' && (cursor?.column ?? 0) - 1 === column % columns;
    let [first, up] = [this.#cursor, isWrapped ? Math.floor(column / columns) : 0];
    const [own = 1, ...later] = heights.slice(first);
    const below = later.reduce((sum, height) => sum + height, 0);
    if (drifted) up = heights.slice(0, first).reduce((rest, height) => rest - height, drifted.cursor);
    if (way === 'sinks' && cursor) up += Math.max(0, cursor.row + Math.max(0, own - 1 - up) + below - rows);
    // At best, the cursor is now on the window's last row.
    while (first > 0 && up + (heights[first - 1] ?? 1) < rows) up += heights[--first] ?? 1;
    this.#stranded.push(...this.#shown.slice(0, first).map((row) => unstyled(row).trimEnd()));
    this.#cursor = up;
    this.erase();
  }

  /** Erases the live region and as much of what was settled as is in the window. Says whether that was all of it. */
  eraseSettled(reflow: Reflow): boolean {
    const { rows } = reflow;
    const height = this.#settled.reduce((sum, line) => sum + heightOf(widthOf(line), reflow), this.#cursor);
    this.#cursor = Math.min(height, rows);
    this.erase();
    this.disown();
    return height < rows;
  }

  /** Says that what is above the live region must never be erased, since others print there. */
  disown(): void {
    this.#settled = [];
    this.#stranded = [];
  }

  /** Has the next paint write every row, as after a change of colours. */
  distrust(): void {
    this.#shown = this.#shown.map((row) => `${row}\x1b[m`);
  }

  /** Erases the window row by row, since iTerm2 moves a window that is erased at once into its history. */
  wipe(height: number): void {
    this.#write(`\x1b[H${'\x1b[2K\x1b[B'.repeat(height)}\x1b[H`);
    this.#forget();
  }

  /** Erases the window and the scrollback. `bytes` is the terminal's way of dropping the latter. */
  clear(bytes: string): void {
    this.#write(`\x1b[H\x1b[2J${bytes}`);
    this.#flush.wiped();
    this.#forget();
    this.disown();
  }

  /** Starts on a blank window that the terminal has just swapped in. Call the result once the old one is back. */
  setAside(): () => void {
    const [shown, cursor, column, stranded] = [this.#shown, this.#cursor, this.#caretColumn, this.#stranded];
    const restoreImages = this.#flush.setAside();
    this.#write('\x1b[H');
    this.#flush.wiped();
    this.#forget();
    this.#isAside = true;
    return () => {
      this.#isAside = false;
      restoreImages();
      [this.#shown, this.#cursor, this.#caretColumn, this.#stranded] = [shown, cursor, column, stranded];
      this.#write(this.#caretPlace);
    };
  }

  get #caretPlace(): string {
    return this.#caretColumn === undefined ? '' : `\x1b[${this.#caretColumn + 1}G\x1b[?25h`;
  }

  #liveWidth(row: string): number {
    return Math.min(widthOf(row), this.#sizes[0]?.columns ?? Infinity);
  }

  /**
   * `eraseResized` counts a row as wrapped, but one that is painted between a resize and its SIGWINCH is cut.
   * Spaces wrap in its stead, so that the count never reaches into settled rows. Otherwise they leave no trace.
   */
  #roomFor(row: string, replaced = ''): string {
    const width = this.#isAside ? 0 : this.#liveWidth(row);
    return width > 0 && width > widthOf(replaced) ? `${WRAP.on}${' '.repeat(width)}${WRAP.off}\r` : '';
  }

  #withoutStranded(rows: readonly string[]): readonly string[] {
    let known = 0;
    while (known < rows.length && unstyled(rows[known] ?? '').trimEnd() === this.#stranded[known]) known++;
    this.#stranded = known < rows.length ? [] : this.#stranded.slice(known);
    return rows.slice(known);
  }

  #forget(): void {
    this.#shown = [];
    this.#cursor = 0;
    this.#caretColumn = undefined;
  }

  /** Goes down by line feeds, since only they scroll at the bottom of the window. */
  #moveTo(row: number): string {
    const distance = row - this.#cursor;
    this.#cursor = row;
    return `\r${distance < 0 ? `\x1b[${-distance}A` : '\n'.repeat(distance)}`;
  }
}
