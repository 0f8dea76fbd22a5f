import type { Unsubscribe } from '../../base/store.ts';
import { withoutImages } from '../../terminal/markers.ts';
import type { Tty, WindowSize } from '../../terminal/tty.ts';
import type { Canvas } from '../kit/page-loop.ts';
import type { Running, Transcript } from './transcript/transcript.ts';
import type { View } from './transcript/view.ts';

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
/** The rows under the tail that a request's question may need. */
const QUESTION_ROWS = 12;

export interface ScrollbackSource {
  readonly transcript: Transcript;
  view(): View;
  /** Brings the transcript up to date. */
  update(): void;
  /** Rows that stay under the transcript for now. */
  running(): Running;
  /** Hears whenever the answer of `shows` may have changed. */
  painted(): void;
}

/** Paints the chat: settled rows once, into the scrollback; then the live tail; then Ink's frame. */
export class Scrollback implements Canvas {
  readonly #tty: Tty;
  readonly #source: ScrollbackSource;
  readonly #subscriptions: Unsubscribe[];
  #frame: string[] = [];
  #tail: string[] = [];
  /** Settled rows that stay in the live region, with gaps, until the terminal may be sent their images. */
  #held: string[] = [];
  /** How many of the tail's last rows are surely in view and the transcript's. */
  #rowsInView = 0;
  #columns: number;
  #paintedRows = 0;
  #pumpedAt = 0;
  #waitingSince: number | undefined;
  #next: NodeJS.Timeout | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #resizing: NodeJS.Timeout | undefined;
  #closed = false;
  #goesWithFrame = false;
  readonly #seen = new Set<readonly number[]>();
  /** The window's size when another page took the terminal. */
  #pausedAt: WindowSize | undefined;

  constructor(tty: Tty, source: ScrollbackSource) {
    this.#tty = tty;
    this.#source = source;
    this.#columns = tty.size.get().columns;
    this.#subscriptions = [tty.size.subscribe(() => this.#resized()), tty.permission.subscribe(this.invalidate)];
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
    const isCurrent = this.#canPaint && this.#held.length === 0;
    if (!isCurrent || !places) return false;
    // On its way from the live region to the scrollback, an entry is in neither for a moment.
    if (places.every((place) => this.#source.transcript.shows(place, this.#rowsInView))) this.#seen.add(places);
    return this.#seen.has(places);
  }

  /** Prints the transcript anew, as the view now has it. */
  redraw(): void {
    this.#restart();
    this.#pump();
  }

  /** Takes the live region away and paints nothing, while another page has the terminal. */
  pause(): void {
    if (this.#resizing) this.#restart();
    this.#tty.screen.erase();
    this.#pausedAt = this.#tty.size.get();
  }

  resume(): void {
    const hasNewWidth = this.#pausedAt && this.#pausedAt.columns !== this.#tty.size.get().columns;
    this.#pausedAt = undefined;
    if (hasNewWidth) this.#restart();
    this.#pump();
  }

  /** Leaves all that is known in the scrollback, followed by `lastRows`, and takes the live region away. */
  close(lastRows: string[]): void {
    for (const timer of [this.#next, this.#deadline, this.#resizing]) clearTimeout(timer);
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    if (this.#resizing) this.#restart();
    this.#closed = true;
    this.#source.update();
    const { transcript } = this.#source;
    const leave = (rows: string[]) =>
      this.#tty.screen.paint(this.#tty.permission.holds(rows) ? rows.map(withoutImages) : rows, []);
    leave(this.#held);
    for (let rows = transcript.settle(true); rows.length > 0; rows = transcript.settle(true)) leave(rows);
    leave([...this.#liveRows(), ...lastRows]);
  }

  get #canPaint(): boolean {
    return !this.#resizing && !this.#closed && !this.#pausedAt;
  }

  #pump(force = false): void {
    clearTimeout(this.#next);
    this.#next = undefined;
    if (!this.#canPaint) return;
    this.#goesWithFrame = false;
    this.#pumpedAt = performance.now();
    this.#source.update();
    const { transcript } = this.#source;

    if (this.#tty.permission.holds(this.#held)) {
      this.#tail = this.#liveRows();
      this.#paint([]);
      return;
    }

    let settled = transcript.settle(force);
    const progressed = settled.length > 0;
    let more = progressed;
    while (more && performance.now() - this.#pumpedAt < SLICE_MS && !this.#tty.flush.markers.crowded) {
      const rows = transcript.settle();
      settled = settled.concat(rows);
      more = rows.length > 0;
    }
    this.#rowsInView = 0;
    this.#tail = more ? [] : this.#liveRows();
    this.#paint(settled);
    this.#source.painted();

    if (more) this.#next = setTimeout(() => this.#pump());
    // Rows that had to be forced out are no sign that the engine is keeping up.
    if (!force && (progressed || !transcript.waiting)) this.#waitingSince = undefined;
    this.#keepDeadline(transcript.waiting);
  }

  #keepDeadline(waiting: boolean): void {
    clearTimeout(this.#deadline);
    if (!waiting) return;
    this.#waitingSince ??= performance.now();
    const room = Math.min(TAIL_ROWS, this.#tty.size.get().rows - this.#frame.length - 1);
    const allowed =
      this.#tail.length > 0 && this.#tail.length < room ? IMAGE_DEADLINE_MS.inView : IMAGE_DEADLINE_MS.hidden;
    this.#deadline = setTimeout(() => this.#pump(true), this.#waitingSince + allowed - performance.now());
  }

  #liveRows(): string[] {
    this.#rowsInView = Math.min(TAIL_ROWS, this.#tty.size.get().rows - QUESTION_ROWS);
    return this.#source.transcript.preview(TAIL_ROWS, this.#source.running());
  }

  #paint(settled: string[]): void {
    if (!this.#canPaint) return;
    // A region as tall as the window would push its own top into the scrollback, where it cannot be rewritten.
    const room = Math.max(1, this.#tty.size.get().rows - 1);
    const ready = this.#held.concat(settled);
    this.#held = this.#tty.permission.holds(ready) ? ready : [];
    const live = [...this.#held, ...this.#tail, ...this.#frame].slice(-room);
    this.#paintedRows = live.length;
    this.#tty.screen.paint(
      this.#held.length > 0 ? [] : ready,
      this.#tty.permission.holds(live) ? live.map(withoutImages) : live,
    );
  }

  #resized(): void {
    if (this.#pausedAt) return;
    const { columns, rows } = this.#tty.size.get();
    if (columns === this.#columns && this.#paintedRows <= rows && !this.#resizing) {
      this.#tty.screen.erase();
      this.#pump();
      return;
    }
    // The terminal has reflowed the old rows, or pushed live ones into the scrollback. Only a redraw mends that.
    clearTimeout(this.#resizing);
    this.#resizing = setTimeout(() => this.redraw(), RESIZE_QUIET_MS);
    this.#source.painted();
  }

  #restart(): void {
    clearTimeout(this.#resizing);
    this.#resizing = undefined;
    this.#columns = this.#tty.size.get().columns;
    this.#held = [];
    this.#seen.clear();
    this.#tty.screen.wipe({ scrollback: true });
    this.#source.transcript.rewind(this.#source.view());
  }
}
