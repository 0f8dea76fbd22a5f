import type { Unsubscribe } from '../../base/store.ts';
import type { Replies } from '../../terminal/replies.ts';
import { paint } from '../../terminal/style.ts';
import type { Tty } from '../../terminal/tty.ts';
import { truncate } from '../../terminal/width.ts';
import type { Canvas } from '../kit/page-loop.ts';
import type { View } from './transcript/view.ts';
import type { WholeHistory } from './transcript/whole-history.ts';

const FRAME_MS = 40;
/** Settling stops after this long and goes on in the next turn of the event loop, so keys get in between. */
const SLICE_MS = 8;
/**
 * How long text waits for its formulas before it goes to the scrollback with their text form. It can wait longer
 * while all of it fits in the live region, since the wait then hides nothing.
 */
const IMAGE_DEADLINE_MS = { hidden: 4000, inView: 30_000 };
const RESIZE_QUIET_MS = 80;
/** The live region stays this small, since each row of it is written again whenever the rows above it grow. */
const TAIL_ROWS = 30;
/** About how many of the transcript's last rows a redraw prints. iTerm2 keeps only 1,000. */
const REDRAWN_ROWS = 200;
/** The rows under the tail that a request's question may need. */
const QUESTION_ROWS = 12;

export interface ScrollbackSource {
  readonly transcript: Pick<WholeHistory, 'settle' | 'waiting' | 'askAhead' | 'shows' | 'rewind' | 'holdsChatBack'>;
  view(): View;
  /** Brings the transcript up to date. */
  update(): void;
  /** The last rows of what is not settled. */
  liveRows(most: number): string[];
  /** A resize is followed by a redraw. */
  readonly redraws: boolean;
  /** Hears whenever the answer of `shows` may have changed. */
  painted(): void;
  needsFrame(): void;
}

/** Paints the chat: settled rows once, into the scrollback; then the live tail; then Ink's frame. */
export class Scrollback implements Canvas {
  readonly #tty: Tty;
  readonly #source: ScrollbackSource;
  readonly #subscriptions: Unsubscribe[];
  #frame: string[] = [];
  #tail: string[] = [];
  /** How many of the tail's last rows are surely in view and the transcript's. */
  #rowsInView = 0;
  #columns: number;
  #pumpedAt = 0;
  #waitingSince: number | undefined;
  #next: NodeJS.Timeout | undefined;
  #deadline: NodeJS.Timeout | undefined;
  /** Set from a resize until the window has stood still and the old live region is gone. */
  #resizing: NodeJS.Timeout | undefined;
  #closed = false;
  #goesWithFrame = false;
  readonly #seen = new Set<readonly number[]>();
  #isPaused = false;
  /** A redraw was asked for during a resize or a pause. */
  #owesRedraw = false;

  constructor(tty: Tty, source: ScrollbackSource) {
    this.#tty = tty;
    this.#source = source;
    this.#columns = tty.size.get().columns;
    tty.screen.disown();
    this.#subscriptions = [tty.size.subscribe(() => this.#resized()), tty.display.subscribe(this.invalidate)];
  }

  /** Shows a new frame at once. The tail above it is as it was, so a key lays out nothing and sends no image. */
  show(rows: string[]): void {
    this.#frame = rows;
    if (this.#goesWithFrame && this.#canPaint) this.#pump();
    else this.#paint([]);
  }

  /** The next frame tells of news that the transcript has too, such as a turn's end, and must not come before it. */
  paintWithFrame(): void {
    this.#goesWithFrame = true;
  }

  /** Says that the transcript may have changed. */
  readonly invalidate = (): void => {
    if (this.#closed) return;
    this.#next ??= setTimeout(() => this.#pump(), Math.max(0, this.#pumpedAt + FRAME_MS - performance.now()));
  };

  /** Whether all of these entries have reached the terminal, and no redraw is about to take them away. */
  shows(places: readonly number[] | undefined): boolean {
    if (!this.#canPaint || !places) return false;
    // On its way from the live region to the scrollback, an entry is in neither for a moment.
    if (places.every((place) => this.#source.transcript.shows(place, this.#rowsInView))) this.#seen.add(places);
    return this.#seen.has(places);
  }

  /** Prints the recent transcript anew, as the view now has it, in place of what the window shows of it. */
  redraw(): void {
    this.#owesRedraw = !this.#canPaint;
    if (this.#owesRedraw) return;
    const { screen, reflow } = this.#tty;
    const isAllGone = screen.eraseSettled(reflow);
    // The frame may hold a question about rows that are gone for now.
    this.#seen.clear();
    this.#frame = [];
    this.#source.needsFrame();
    this.#source.transcript.rewind(this.#source.view(), Math.max(REDRAWN_ROWS, 2 * reflow.rows));
    this.#tail = [];
    this.#paint(isAllGone ? [] : ['', paint.dim(truncate('── Printed anew from here ──', this.#columns))]);
    this.#pump();
  }

  /** Takes the live region away and paints nothing, while another page has the terminal. */
  pause(): void {
    this.#erase();
    this.#isPaused = true;
  }

  resume(): void {
    this.#isPaused = false;
    this.#goOn();
  }

  /** Leaves all that is known in the scrollback, followed by `lastRows`, and takes the live region away. */
  close(lastRows: string[]): void {
    for (const timer of [this.#next, this.#deadline]) clearTimeout(timer);
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    if (this.#resizing) this.#erase();
    this.#closed = true;
    this.#source.update();
    const { transcript } = this.#source;
    const leave = (rows: string[]) => this.#tty.screen.paint(rows, []);
    for (let rows = transcript.settle(true); rows.length > 0; rows = transcript.settle(true)) leave(rows);
    leave([...this.#liveRows(), ...lastRows]);
  }

  get #canPaint(): boolean {
    return !this.#resizing && !this.#closed && !this.#isPaused;
  }

  #pump(force = false): void {
    clearTimeout(this.#next);
    this.#next = undefined;
    if (!this.#canPaint) return;
    this.#goesWithFrame = false;
    this.#pumpedAt = performance.now();
    this.#source.update();
    const { transcript } = this.#source;

    let settled = transcript.settle(force);
    const progressed = settled.length > 0;
    let more = progressed;
    const hasRoom = (isOwed = false) =>
      (isOwed || performance.now() - this.#pumpedAt < SLICE_MS) && !this.#tty.flush.markers.crowded;
    // A screenful is never cut by the clock, or a frame could say "ready" above a turn that lacks its end.
    while (more && hasRoom(settled.length < this.#tty.size.get().rows)) {
      const rows = transcript.settle();
      settled = settled.concat(rows);
      more = rows.length > 0;
    }
    let asksMore = transcript.waiting && transcript.askAhead();
    while (asksMore && hasRoom()) asksMore = transcript.askAhead();
    this.#rowsInView = 0;
    this.#tail = more && !transcript.holdsChatBack ? [] : this.#liveRows();
    this.#paint(settled);
    this.#source.painted();

    if (more || asksMore) {
      clearTimeout(this.#next);
      this.#next = setTimeout(() => this.#pump());
    }
    // Rows that had to be forced out are no sign that the engine is keeping up.
    if (!force && (progressed || !transcript.waiting)) this.#waitingSince = undefined;
    this.#keepDeadline(transcript.waiting);
  }

  #keepDeadline(waiting: boolean): void {
    clearTimeout(this.#deadline);
    // While its dialog is open the terminal shows nothing new, and the wait is the user's own.
    if (this.#tty.permission.get() === 'asking') this.#waitingSince = undefined;
    if (!waiting || this.#tty.permission.get() === 'asking') return;
    this.#waitingSince ??= performance.now();
    const room = Math.min(TAIL_ROWS, this.#tty.size.get().rows - this.#frame.length - 1);
    const allowed =
      this.#tail.length > 0 && this.#tail.length < room ? IMAGE_DEADLINE_MS.inView : IMAGE_DEADLINE_MS.hidden;
    this.#deadline = setTimeout(() => this.#pump(true), this.#waitingSince + allowed - performance.now());
  }

  #liveRows(): string[] {
    this.#rowsInView = Math.min(TAIL_ROWS, this.#tty.size.get().rows - QUESTION_ROWS);
    return this.#source.liveRows(TAIL_ROWS);
  }

  #paint(settled: string[]): void {
    if (!this.#canPaint) return;
    // A region as tall as the window would push its own top into the scrollback, where it cannot be rewritten.
    const room = Math.max(1, this.#tty.size.get().rows - 1);
    this.#tty.screen.paint(settled, [...this.#tail, ...this.#frame].slice(-room));
  }

  /** The terminal fits the old rows to the window by itself. Only the live region is ours to paint again. */
  #resized(): void {
    if (this.#isPaused) return;
    clearTimeout(this.#resizing);
    const timer = setTimeout(async () => {
      const cursor = await this.#tty.findCursor();
      if (this.#resizing !== timer) return;
      this.#erase(cursor);
      this.#goOn();
    }, RESIZE_QUIET_MS);
    this.#resizing = timer;
  }

  #erase(cursor?: Replies['cursor']): void {
    if (this.#resizing) this.#tty.screen.eraseResized(this.#tty.reflow, cursor);
    else this.#tty.screen.erase();
    clearTimeout(this.#resizing);
    this.#resizing = undefined;
  }

  #goOn(): void {
    const { columns } = this.#tty.size.get();
    const hasNewWidth = columns !== this.#columns;
    this.#columns = columns;
    if (this.#owesRedraw || (hasNewWidth && this.#source.redraws)) this.redraw();
    else this.#pump();
  }
}
