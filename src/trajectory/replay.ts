import type { TrajectoryRecord } from './model.ts';
import { extentOf } from './record.ts';

export const REPLAY_SPEEDS = [1, 2, 4] as const;
const SHORTEST_MS = 90;
const LONGEST_MS = 1100;

/** How long a replay stays on `record`: the recorded gap to the next, clamped, and then divided by the speed. */
export function replayDelay(record: TrajectoryRecord, next: TrajectoryRecord | undefined, speed: number): number {
  const [from, to] = [extentOf(record), next && extentOf(next)];
  const gap = from && to ? to[0] - from[0] : 0;
  return Math.min(LONGEST_MS, Math.max(SHORTEST_MS, gap)) / speed;
}
