import type { Readable } from '../../base/store.ts';
import type { TimeRange, Trajectory } from '../../trajectory/model.ts';
import { panned, type Timeline, timeline, zoomed } from '../../trajectory/timeline.ts';
import { rememberLast } from '../kit/remember-last.ts';

/** The part of the time overview that is in view, and the cursor that selects a range in it. */
export class TimeAxis {
  /** How many cells wide the last frame drew it. */
  cells = 1;
  /** Where the range that is being selected began. */
  anchor: number | undefined;
  readonly #trajectory: Readable<Trajectory>;
  readonly #remember = rememberLast<Timeline | undefined>();
  #view: TimeRange | undefined;
  #cursor: number | undefined;

  constructor(trajectory: Readable<Trajectory>) {
    this.#trajectory = trajectory;
  }

  get timeline(): Timeline | undefined {
    const { sections } = this.#trajectory.get();
    return this.#remember([sections], () => timeline(sections));
  }

  get view(): TimeRange {
    return this.#view ?? this.#bounds;
  }

  get cursor(): number {
    const [from, to] = this.view;
    return Math.max(from, Math.min(this.#cursor ?? from, to));
  }

  get selection(): TimeRange | undefined {
    const { anchor, cursor } = this;
    return anchor === undefined ? undefined : [Math.min(anchor, cursor), Math.max(anchor, cursor)];
  }

  /** The cell of a time. It is below 0 or past the last cell for a time that is out of view. */
  cellOf(time: number): number {
    const [from, to] = this.view;
    return Math.round(((time - from) / (to - from)) * (this.cells - 1));
  }

  /** Puts the cursor at a time, and pans to it when it is out of view. */
  point(time: number): void {
    const [from, to] = this.view;
    this.#cursor = time;
    if (time < from || time > to) this.#show(panned(this.view, time - (time < from ? from : to), this.#bounds));
  }

  toggleAnchor(): void {
    this.anchor = this.anchor === undefined && this.timeline ? this.cursor : undefined;
  }

  step(direction: 1 | -1): void {
    this.point(this.cursor + (direction * this.#length) / Math.max(1, this.cells - 1));
  }

  /** A `factor` over 1 zooms in. */
  zoom(factor: number): void {
    this.#show(zoomed(this.view, factor, this.cursor, this.#bounds));
  }

  pan(direction: 1 | -1): void {
    this.#show(panned(this.view, (direction * this.#length) / 4, this.#bounds));
  }

  /** Without a span, the view is all that is loaded, and grows with it. */
  fit(span?: TimeRange): void {
    this.#view = span;
  }

  #show([from, to]: TimeRange): void {
    const [first, last] = this.#bounds;
    this.#view = from <= first && to >= last ? undefined : [from, to];
  }

  get #length(): number {
    return this.view[1] - this.view[0];
  }

  get #bounds(): TimeRange {
    const { from = 0, to = 0 } = this.timeline ?? {};
    return [from, Math.max(to, from + 1)];
  }
}
