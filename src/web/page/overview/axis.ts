// The overview's time axis. It runs evenly while the thread works, and a long rest between turns takes little room.
import { scaleLinear, scaleTime } from 'd3-scale';

/** In times, or in the axis's places. */
export type Interval = readonly [from: number, to: number];

export interface Axis {
  /** The place of a time. Within a stretch, one unit is one millisecond. */
  place(time: number): number;
  time(place: number): number;
  readonly bounds: Interval;
  /** Times, in order. A shortened rest lies between each two. */
  readonly stretches: readonly Interval[];
}

const LONG_REST_MS = 30_000;
/** The room of one rest and of all together, as shares of the working time. */
const REST_SHARE = 0.05;
const ALL_RESTS_SHARE = 0.3;
export const MARGIN_SHARE = 0.01;

/** `busy` holds at least one interval, in any order. */
export function axisOf(busy: readonly Interval[]): Axis {
  const stretches: [number, number][] = [];
  for (const [from, to] of busy.toSorted((a, b) => a[0] - b[0])) {
    const last = stretches.at(-1);
    if (last && from - last[1] < LONG_REST_MS) last[1] = Math.max(last[1], to);
    else stretches.push([from, Math.max(to, from + 1)]);
  }
  const working = stretches.reduce((sum, [from, to]) => sum + to - from, 0);
  const rest = working * Math.min(REST_SHARE, ALL_RESTS_SHARE / stretches.length);
  const places: number[] = [];
  let end = 0;
  stretches.forEach(([from, to], index) => {
    const start = end + Math.min(rest, from - (stretches[index - 1]?.[1] ?? from));
    end = start + to - from;
    places.push(start, end);
  });
  const scale = scaleLinear(stretches.flat(), places);
  const margin = Math.max(end * MARGIN_SHARE, 5);
  return { place: scale, time: scale.invert, bounds: [-margin, end + margin], stretches };
}

/** Round clock times within `view`, about `spacing` places apart. A stretch too short for one gives its start. */
export function ticksOf(axis: Axis, view: Interval, spacing: number): number[] {
  const [first, last] = [axis.time(view[0]), axis.time(view[1])];
  const ticks: number[] = [];
  let free = view[0];
  for (const stretch of axis.stretches) {
    const [from, to] = [Math.max(stretch[0], first), Math.min(stretch[1], last)];
    if (from > to || axis.place(to) < free) continue;
    const round = scaleTime()
      .domain([from, to])
      .ticks(Math.max(1, (to - from) / spacing / 1.5));
    for (const time of round.length > 0 ? round.map(Number) : [from]) {
      if (axis.place(time) < free) continue;
      ticks.push(time);
      free = axis.place(time) + spacing;
    }
  }
  return ticks;
}
