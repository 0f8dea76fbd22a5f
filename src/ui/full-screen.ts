import type { Unsubscribe } from '../base/store.ts';
import { withoutImages } from '../terminal/markers.ts';
import type { Tty, WindowSize } from '../terminal/tty.ts';
import { truncate } from '../terminal/width.ts';

/** The least time between two paints that no key asked for. */
const FRAME_MS = 33;

/** Shows a page on the alternate screen. Only rows that changed are written, and `caret` in a row places the cursor. */
export class FullScreen {
  readonly #tty: Tty;
  readonly #draw: (size: WindowSize) => readonly string[];
  readonly #subscriptions: Unsubscribe[];
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #paintedAt = 0;
  #closed = false;

  /** Paints the first frame before it returns. */
  constructor(tty: Tty, draw: (size: WindowSize) => readonly string[]) {
    this.#tty = tty;
    this.#draw = draw;
    tty.enterAlternateScreen();
    const stopResizing = tty.size.subscribe(() => {
      tty.screen.wipe({ scrollback: false });
      this.#paint();
    });
    this.#subscriptions = [stopResizing, tty.permission.subscribe(this.invalidate)];
    this.#paint();
  }

  /** Paints within a frame's time, however often it is called. */
  readonly invalidate = (): void => {
    if (this.#closed) return;
    this.#timer ??= setTimeout(this.#paint, Math.max(0, this.#paintedAt + FRAME_MS - performance.now()));
  };

  /** Paints as soon as the keys that came together have been handled. */
  echo(): void {
    if (!this.#closed) this.#immediate ??= setImmediate(this.#paint);
  }

  close(): void {
    this.#closed = true;
    this.#cancel();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#tty.leaveAlternateScreen();
  }

  readonly #paint = (): void => {
    this.#cancel();
    const size = this.#tty.size.get();
    const rows = this.#draw(size).slice(0, size.rows);
    const isHeld = this.#tty.permission.holds(rows);
    // A sixel on the last row would scroll the page.
    const textRow = this.#tty.display.get()?.protocol === 'sixel' ? size.rows - 1 : undefined;
    this.#tty.screen.paint(
      [],
      rows.map((row, at) => truncate(isHeld || at === textRow ? withoutImages(row) : row, size.columns)),
    );
    this.#paintedAt = performance.now();
  };

  #cancel(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#timer = undefined;
    this.#immediate = undefined;
  }
}
