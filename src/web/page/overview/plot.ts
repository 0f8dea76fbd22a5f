// Where the timeline's spans lie, in the axis's places and in shares of the plot's height.
import type { Section, TrajectoryRecord } from '../../../trajectory/model.ts';
import { type Span, timeline } from '../../../trajectory/timeline.ts';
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

export interface Plot {
  readonly axis: Axis;
  /** The view to open on: the latest bars, as many as can be told apart. */
  readonly latest: Interval;
  /** By start. */
  readonly bars: readonly Bar[];
  readonly turns: readonly { readonly section: Section; readonly from: number; readonly to: number }[];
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

export function plotOf(sections: readonly Section[]): Plot | undefined {
  const spans = timeline(sections)?.spans.toSorted((a, b) => a.start - b.start);
  if (!spans?.length) return undefined;
  const owners = new Map<string, { section: Section; record?: TrajectoryRecord }>();
  const extents = new Map<Section, Interval>();
  for (const section of sections) {
    owners.set(section.id, { section });
    for (const record of section.records) owners.set(record.id, { section, record });
    if (section.startedAt === undefined) continue;
    extents.set(section, [section.startedAt, section.startedAt + (section.durationMs ?? 0)]);
  }
  const trackEnds: number[] = [];
  const tracked = spans.flatMap((span) => {
    const owner = owners.get(span.id);
    if (!owner) return [];
    const end = span.end ?? span.start;
    const [from, to] = extents.get(owner.section) ?? [span.start, end];
    extents.set(owner.section, [Math.min(from, span.start), Math.max(to, end)]);
    return { span, owner, end, track: span.lane === 'tool' ? takeTrack(trackEnds, span.start, end) : 0 };
  });
  const axis = axisOf([...extents.values()]);
  const bars = tracked.map(({ span, owner, end, track }) => {
    const lane = LANES[span.lane];
    const height = (lane.height - 2 * LANE_PADDING) / (span.lane === 'tool' ? Math.max(2, trackEnds.length) : 1);
    const top = lane.top + LANE_PADDING + track * height;
    const { section, record } = owner;
    return { span, section, record, from: axis.place(span.start), to: axis.place(end), top, height };
  });
  const turns = [...extents].map(([section, [from, to]]) => ({ section, from: axis.place(from), to: axis.place(to) }));
  const [first, end] = [bars.at(-LEGIBLE_BARS - 1)?.from, axis.place(axis.stretches.at(-1)?.[1] ?? 0)];
  const latest: Interval =
    first === undefined || first >= end ? axis.bounds : [first, end + (end - first) * MARGIN_SHARE];
  return { axis, latest, bars, turns };
}

function takeTrack(ends: number[], start: number, end: number): number {
  const free = ends.findIndex((busyUntil) => busyUntil <= start);
  const track = free >= 0 ? free : Math.min(ends.length, TOOL_TRACKS - 1);
  ends[track] = Math.max(ends[track] ?? end, end);
  return track;
}

/** The bar nearest to a point, within `reach` places. Of several under it, the shortest, which is the hardest to hit. */
export function barAt(plot: Plot, place: number, height: number, reach: number): Bar | undefined {
  let best: { bar: Bar; cost: number } | undefined;
  for (const bar of plot.bars) {
    if (bar.from > place + reach) break;
    if (bar.to < place - reach || height < bar.top || height > bar.top + bar.height) continue;
    const cost = Math.max(0, bar.from - place, place - bar.to) + Math.min(bar.to - bar.from, 2 * reach);
    if (!best || cost <= best.cost) best = { bar, cost };
  }
  return best?.bar;
}
