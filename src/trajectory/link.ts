import type { Place } from '../thread/model.ts';
import type { Section, TrajectoryRecord } from './model.ts';

/** Enough of a record to list it, and to find it again when it is not loaded. */
export interface Link
  extends Pick<TrajectoryRecord, 'id' | 'kind' | 'label' | 'summary' | 'state' | 'startedAt' | 'durationMs'> {
  readonly turn?: number;
  readonly exitCode?: number;
  readonly place?: Place;
  /** The line that a search matched, where the row does not show it. */
  readonly excerpt?: string;
}

/** A slice would keep all of the text that it was cut from in memory. */
export const detached = (text: string): string => JSON.parse(JSON.stringify(text));

export function linkTo(record: TrajectoryRecord, { number }: Pick<Section, 'number'>): Link {
  const { id, kind, label, summary, state, startedAt = record.completedAt, durationMs, item } = record;
  const exitCode = item.kind === 'command' ? item.exitCode : undefined;
  const place = item.places?.[0];
  return { id, kind, label, summary: detached(summary), state, startedAt, durationMs, turn: number, exitCode, place };
}

/** An id depends on where the reading began, and a place does not. */
export function isLinked({ id, kind, item }: TrajectoryRecord, { place, ...link }: Link): boolean {
  if (!place || !item.places) return id === link.id;
  // A compaction and the system prompt after it share one line.
  if ((kind === 'system') !== (link.kind === 'system')) return false;
  return item.places.some(({ offset, path }) => offset === place.offset && path === place.path);
}

export function linkedRecord(sections: readonly Section[], link: Link): TrajectoryRecord | undefined {
  const isIt = (record: TrajectoryRecord) => isLinked(record, link);
  return sections.findLast(({ records }) => records.some(isIt))?.records.find(isIt);
}

function compare(a: Link, b: Link): number {
  if (a.place && a.place.path === b.place?.path) return a.place.offset - b.place.offset;
  return (a.turn ?? Infinity) - (b.turn ?? Infinity) || (a.startedAt ?? 0) - (b.startedAt ?? 0);
}

/** The nearest of `links`, which are in the thread's order, after or before `from`. Without it, the first or last. */
export function stepAmong(links: readonly Link[], from: Link | undefined, direction: 1 | -1): Link | undefined {
  const isBeyond = (link: Link) => !from || compare(link, from) * direction > 0;
  return direction > 0 ? links.find(isBeyond) : links.findLast(isBeyond);
}
