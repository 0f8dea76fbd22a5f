// The overview's time axis. It runs evenly while the thread works, and a long rest between turns takes little room.
import { scaleTime } from 'd3-scale';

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
  const isSorted = busy.every((each, at) => at === 0 || each[0] >= (busy[at - 1]?.[0] ?? 0));
  for (const { 0: from, 1: to } of isSorted ? busy : busy.toSorted((a, b) => a[0] - b[0])) {
    const last = stretches[stretches.length - 1];
    if (last && from - last[1] < LONG_REST_MS) last[1] = Math.max(last[1], to);
    else stretches.push([from, Math.max(to, from + 1)]);
  }
  const working = stretches.reduce((sum, [from, to]) => sum + to - from, 0);
  const rest = working * Math.min(REST_SHARE, ALL_RESTS_SHARE / stretches.length);
  const times: number[] = [];
  const places: number[] = [];
  let end = 0;
  stretches.forEach(([from, to], index) => {
    const start = end + Math.min(rest, from - (stretches[index - 1]?.[1] ?? from));
    end = start + to - from;
    times.push(from, to);
    places.push(start, end);
  });
  const margin = Math.max(end * MARGIN_SHARE, 5);
  return { place: through(times, places), time: through(places, times), bounds: [-margin, end + margin], stretches };
}

/** Straight lines between points. A d3 scale would build a function for each of them at every update. */
const through = (inputs: readonly number[], outputs: readonly number[]) => (value: number) => {
  let [low, high] = [0, inputs.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((inputs[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  const [a = 0, b = 0, c = 0, d = 0] = [inputs[low], inputs[high], outputs[low], outputs[high]];
  return c + (value - a) * ((d - c) / (b - a));
};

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
