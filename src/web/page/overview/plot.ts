// Where the timeline's spans lie, in the axis's places and in shares of the plot's height.
import type { Section, TrajectoryRecord } from '../../../trajectory/model.ts';
import { type Span, spansOf } from '../../../trajectory/timeline.ts';
import { type Axis, axisOf, type Interval, MARGIN_SHARE } from './axis.ts';

export interface Bar {
  readonly span: Span;
  readonly section: Section;
  /** The wait for a turn's first token has none. */
  readonly record?: TrajectoryRecord;
  readonly from: number;
  readonly to: number;
  readonly top: number;
  readonly height: number;
}

/** A section in times, which stay as they are while the thread grows. */
export interface Turn {
  readonly section: Section;
  readonly extent: Interval;
  readonly spans: readonly { readonly span: Span; readonly record?: TrajectoryRecord; readonly track: number }[];
  readonly tracks: number;
  readonly hasTrouble: boolean;
}

export interface Plot {
  readonly axis: Axis;
  /** The view to open on: the latest bars, as many as can be told apart. */
  readonly latest: Interval;
  /** The turns that reach into a view. */
  turnsIn(view: Interval): Turn[];
  /** By start. */
  barsOf(turn: Turn): Bar[];
}

export const LANES = {
  input: { label: 'Input', top: 0, height: 0.26 },
  model: { label: 'Model', top: 0.26, height: 0.26 },
  tool: { label: 'Tools', top: 0.52, height: 0.48 },
} as const;

/** Calls that overlap lie side by side, up to this many. */
const TOOL_TRACKS = 3;
const LEGIBLE_BARS = 400;
const LANE_PADDING = 0.04;

/** None for a section without times. */
export function turnsOf(section: Section): Turn[] {
  const { startedAt, durationMs = 0 } = section;
  const records = new Map(section.records.map((record) => [record.id, record]));
  const trackEnds: number[] = [];
  let [from, to] = startedAt === undefined ? [Infinity, -Infinity] : [startedAt, startedAt + durationMs];
  const spans = spansOf(section)
    .sort((a, b) => a.start - b.start)
    .map((span) => {
      const end = span.end ?? span.start;
      [from, to] = [Math.min(from, span.start), Math.max(to, end)];
      return {
        span,
        record: records.get(span.id),
        track: span.lane === 'tool' ? takeTrack(trackEnds, span.start, end) : 0,
      };
    });
  const hasTrouble = spans.some(({ span }) => span.state !== 'completed');
  return from > to ? [] : [{ section, extent: [from, to], spans, tracks: trackEnds.length, hasTrouble }];
}

/** Bars are placed only when they are asked for, since every place moves as the thread grows. */
export function plotOf(turns: readonly Turn[]): Plot | undefined {
  if (!turns.some(({ spans }) => spans.length > 0)) return undefined;
  const axis = axisOf(turns.map(({ extent }) => extent));
  const tracks = turns.reduce((most, turn) => Math.max(most, turn.tracks), 2);
  const barsOf = ({ section, spans }: Turn) =>
    spans.map(({ span, record, track }) => {
      const lane = LANES[span.lane];
      const height = (lane.height - 2 * LANE_PADDING) / (span.lane === 'tool' ? tracks : 1);
      const top = lane.top + LANE_PADDING + track * height;
      return {
        span,
        section,
        record,
        from: axis.place(span.start),
        to: axis.place(span.end ?? span.start),
        top,
        height,
      };
    });
  function turnsIn(view: Interval) {
    const [from, to] = [axis.time(view[0]), axis.time(view[1])];
    return turns.filter(({ extent }) => extent[1] >= from && extent[0] <= to);
  }
  let bars = 0;
  const oldest = turns.findLast(({ spans }) => {
    bars += spans.length;
    return bars > LEGIBLE_BARS;
  });
  const [first, end] = [
    oldest && barsOf(oldest)[bars - LEGIBLE_BARS - 1]?.from,
    axis.place(axis.stretches.at(-1)?.[1] ?? 0),
  ];
  const latest: Interval =
    first === undefined || first >= end ? axis.bounds : [first, end + (end - first) * MARGIN_SHARE];
  return { axis, latest, turnsIn, barsOf };
}

export const barsIn = (plot: Plot, view: Interval): Bar[] => plot.turnsIn(view).flatMap(plot.barsOf);

function takeTrack(ends: number[], start: number, end: number): number {
  const free = ends.findIndex((busyUntil) => busyUntil <= start);
  const track = free >= 0 ? free : Math.min(ends.length, TOOL_TRACKS - 1);
  ends[track] = Math.max(ends[track] ?? end, end);
  return track;
}

/** The bar nearest to a point, within `reach` places. Of several under it, the shortest, which is the hardest to hit. */
export function barAt(plot: Plot, place: number, height: number, reach: number): Bar | undefined {
  let best: { bar: Bar; cost: number } | undefined;
  for (const bar of barsIn(plot, [place - reach, place + reach])) {
    if (bar.from > place + reach) continue;
    if (bar.to < place - reach || height < bar.top || height > bar.top + bar.height) continue;
    const cost = Math.max(0, bar.from - place, place - bar.to) + Math.min(bar.to - bar.from, 2 * reach);
    if (!best || cost <= best.cost) best = { bar, cost };
  }
  return best?.bar;
}
