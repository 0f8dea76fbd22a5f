import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { netChange } from '../../workspace/net-change.ts';
import type { Shadow } from '../../workspace/shadow.ts';
import { shadowOf, snapshot, withStore } from './store.ts';
import { latestSaved, type Point, pointAt, spansOf } from './turns.ts';

/** Two trees in a store, and the folder that their paths start from. */
export interface Difference {
  readonly shadow: Shadow;
  readonly trees: readonly [before: string, after: string];
  readonly warnings: string[];
}

/** What a task changed, or one turn of it. A turn that still runs counts up to now. Nothing without a checkpoint. */
export async function differenceOf(
  installation: Installation,
  points: readonly Point[],
  turn?: number,
): Promise<Difference | undefined> {
  const point = turn === undefined ? undefined : pointAt(points, turn);
  const place = latestSaved(point ? [point] : points);
  if (point && !place) throw noCheckpoint(point);
  if (!place) return undefined;
  const later = points.slice((turn ?? 1) - 1);
  const isOpen = !place.after && latestSaved(later) === place;
  const now = isOpen ? await withStore(installation, place, (shadow) => snapshot(installation, shadow)) : undefined;
  const shadow = shadowOf(installation, place);
  const spans = spansOf(later, place, now).slice(0, point ? 1 : undefined);
  const warnings = spans.some(({ isLate }) => isLate)
    ? ['A turn has no saved end, so this may include changes that were not the task’s.']
    : [];
  return { shadow, trees: await netChange(shadow, spans), warnings };
}

export function noCheckpoint({ turn, record }: Point): CodexyError {
  const why = record?.problem ?? 'Another program ran it, checkpoints were off, or it has expired.';
  return new CodexyError('no_checkpoint', `Turn ${turn} has no checkpoint.`, why);
}
