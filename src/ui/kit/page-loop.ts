import type { ReactNode } from 'react';
import type { Readable, Unsubscribe } from '../../base/store.ts';
import { DIALOG_HINT } from '../../terminal/image-permission.ts';
import type { Input } from '../../terminal/input.ts';
import { withoutImages } from '../../terminal/markers.ts';
import { paint } from '../../terminal/style.ts';
import type { Tty } from '../../terminal/tty.ts';
import { truncate } from '../../terminal/width.ts';
import { Frames } from './rows.tsx';

/** The least time between two frames that no key asked for. */
const FRAME_MS = 33;
/** Narrower than this, a page is laid out at this width and cut. */
export const MIN_WIDTH = 20;

/** Where a page's frames go, if not to the alternate screen. */
export interface Canvas {
  show(rows: string[]): void;
  /** Another page or program takes the terminal. */
  pause(): void;
  resume(): void;
}

interface Page {
  view(): ReactNode;
  handle(input: Input): void;
  readonly canvas?: Canvas;
}

/** The one loop of every page: it gives the page the keys, and draws it after a key, a resize or a change of a store. */
export class PageLoop<Exit> {
  readonly #tty: Tty;
  readonly #page: Page;
  readonly #frames = new Frames();
  readonly #subscriptions: Unsubscribe[] = [];
  #leave: ((exit: Exit) => void) | undefined;
  #next: { timer?: NodeJS.Timeout; dueAt: number; immediate?: NodeJS.Immediate } = { dueAt: Infinity };
  #drawnAt = 0;
  #holds = 0;
  #visit: Promise<unknown> | undefined;

  constructor(tty: Tty, page: Page) {
    this.#tty = tty;
    this.#page = page;
  }

  /** Shows the page until it is left, and `finish` has then ended. When the terminal ends first, it gives `onEnding`. */
  async run(onEnding: Exit, finish?: () => Promise<unknown>): Promise<Exit> {
    const tty = this.#tty;
    const isFullScreen = !this.#page.canvas;
    const end = () => this.leave(onEnding);
    const resized = () => {
      if (isFullScreen) tty.screen.wipe(tty.size.get().rows);
      this.#draw();
    };
    const leaving = new Promise<Exit>((resolve) => {
      this.#leave = resolve;
    });
    this.keep(tty.size.subscribe(resized), tty.display.subscribe(this.invalidate));
    // It may change in the middle of a layout.
    this.keep(tty.permission.subscribe(() => queueMicrotask(this.#draw)));
    tty.ending.addEventListener('abort', end);
    if (isFullScreen) tty.enterAlternateScreen();
    // What was typed ahead is in a chat's first frame. A full page needs its layout to act on a key.
    if (isFullScreen) this.#draw();
    this.#takeKeys();
    // After the keys, so that they are in the draft that is saved.
    if (tty.ending.aborted) end();
    if (!isFullScreen) this.#draw();
    const exit = await leaving;
    await this.#visit?.catch(() => {});
    await finish?.();
    this.#leave = undefined;
    this.#cancel();
    tty.ending.removeEventListener('abort', end);
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#frames.close();
    if (isFullScreen) tty.leaveAlternateScreen();
    return exit;
  }

  /** Keys that came with the one that left belong to the next page. */
  readonly leave = (exit: Exit): void => {
    this.#releaseKeys();
    this.#leave?.(exit);
  };

  /** Ends these when the page ends. */
  keep(...subscriptions: Unsubscribe[]): void {
    this.#subscriptions.push(...subscriptions);
  }

  redrawOn(...stores: Readable<unknown>[]): void {
    this.keep(...stores.map((store) => store.subscribe(this.invalidate)));
  }

  /** Draws within a frame's time, however often it is called. */
  readonly invalidate = (): void => this.redrawIn(this.#drawnAt + FRAME_MS - performance.now());

  /** For a view that shows a clock or a motion. Each frame asks anew. */
  redrawIn(ms: number): void {
    const dueAt = performance.now() + ms;
    if (!this.#leave || dueAt >= this.#next.dueAt - 1) return;
    clearTimeout(this.#next.timer);
    this.#next = { ...this.#next, dueAt, timer: setTimeout(this.#draw, Math.max(0, ms)) };
  }

  /** For work that may end in `leave`: what is typed meanwhile waits, and goes to the page that is open afterwards. */
  readonly holdKeys = async <Result>(work: () => Promise<Result>): Promise<Result> => {
    this.#releaseKeys();
    try {
      return await work();
    } finally {
      this.#holds--;
      this.#takeKeys();
    }
  };

  /** Lends the terminal to another page or program, and takes it back when that ends. */
  visit<Result>(other: () => Promise<Result>): Promise<Result> {
    return this.holdKeys(() => {
      this.#page.canvas?.pause();
      const visit = other().finally(() => {
        this.#visit = undefined;
        this.#draw();
        this.#page.canvas?.resume();
      });
      this.#visit = visit;
      return visit;
    });
  }

  #releaseKeys(): void {
    if (this.#holds++ === 0) this.#tty.listen(undefined);
  }

  #takeKeys(): void {
    if (this.#holds > 0) return;
    this.#tty.listen((input) => {
      this.#page.handle(input);
      // After the keys that came together.
      this.#next.immediate ??= setImmediate(this.#draw);
    });
  }

  readonly #draw = (): void => {
    this.#cancel();
    if (!this.#leave || this.#visit) return;
    const { columns, rows: height } = this.#tty.size.get();
    const frame = this.#frames.draw(this.#page.view(), { columns: Math.max(MIN_WIDTH, columns), rows: height });
    const fitted = columns < MIN_WIDTH ? frame.map((row) => truncate(row, columns)) : frame;
    const rows =
      this.#tty.permission.get() === 'asking' ? fitted.with(-1, paint.yellow(truncate(DIALOG_HINT, columns))) : fitted;
    this.#drawnAt = performance.now();
    if (this.#page.canvas) this.#page.canvas.show(rows);
    else this.#fillScreen(rows);
  };

  #fillScreen(rows: string[]): void {
    const { screen, display } = this.#tty;
    // A sixel on the last row would scroll the page.
    const textRow = display.get()?.protocol === 'sixel' ? rows.length - 1 : undefined;
    screen.paint(
      [],
      rows.map((row, at) => (at === textRow ? withoutImages(row) : row)),
    );
  }

  #cancel(): void {
    clearTimeout(this.#next.timer);
    clearImmediate(this.#next.immediate);
    this.#next = { dueAt: Infinity };
  }
}
