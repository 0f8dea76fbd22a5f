// What a rewind or its undoing takes back, and what the user should know first.
import { CodexyError } from '../../base/errors.ts';
import { count, cut, DAY_MS } from '../../base/text.ts';
import { readCatalogEntry } from '../../codex/catalog.ts';
import { type CatalogEntry, titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import type { Span } from '../../workspace/restore-plan.ts';
import { noCheckpoint } from './diff.ts';
import { keptThreads } from './kept-threads.ts';
import { listTurns } from './records.ts';
import { lastRewind, type RewindRecord } from './rewind-records.ts';
import type { Place } from './store.ts';
import { isSavedIn, latestSaved, type Point, pointAt, spansOf } from './turns.ts';

const NAMED_TASKS = 5;
const NAME_LENGTH = 50;

export interface Scope {
  readonly place?: Place;
  spans(now: string): Span[];
  readonly conversation?: RewindRecord['conversation'];
  readonly undoes?: string;
  /** What it undoes replaced edits of the user's. */
  readonly overwrote?: boolean;
  readonly turns: number;
  readonly since: number;
  readonly warnings: string[];
}

export function scopeOfTurn(
  entry: CatalogEntry,
  points: readonly Point[],
  turn: number | string,
  only?: string,
): Scope {
  const first = pointAt(points, turn);
  const later = points.slice(first.turn - 1);
  const place = latestSaved(later);
  if (!place && only === 'files') throw noCheckpoint(first);
  const numbersOf = (isSo: (point: Point) => unknown) => later.filter(isSo).map((point) => point.turn);
  const unsaved = numbersOf(({ record }) => !isSavedIn(place, record));
  const unended = numbersOf(({ record }) => record?.before && !record.after);
  const named = (numbers: number[]) =>
    numbers.length > 5 ? count(numbers.length, 'turn') : `turn ${numbers.join(', ')}`;
  return {
    place,
    spans: (now) => spansOf(later, place, now),
    conversation: { turnId: first.turnId, name: entry.name },
    turns: later.length,
    since: first.record?.startedAt ?? first.at ?? 0,
    warnings: [
      unsaved.length > 0 && `There is no checkpoint here of ${named(unsaved)}, so what changed then stays.`,
      unended.length > 0 &&
        `The end of ${named(unended)} was not saved, so its changes cannot be told from yours and count as conflicts.`,
    ].filter((warning) => warning !== false),
  };
}

export function scopeOfUndo(
  installation: Installation,
  entry: CatalogEntry,
  points: readonly Point[],
  only?: string,
): Scope {
  const record = lastRewind(installation, entry.id);
  if (!record)
    throw new CodexyError(
      'no_rewind',
      'This thread has no rewind to take back.',
      'Name a turn to rewind to, with --turn.',
    );
  const { id: undoes, files, conversation, at, lastTurnId } = record;
  const since =
    (points.at(-1)?.turnId ?? '') > lastTurnId ? ' The turns since the rewind stay in a thread of their own.' : '';
  return {
    place: files,
    spans: () => (files ? [files] : []),
    conversation: conversation && { ...conversation, nextId: undefined },
    undoes,
    overwrote: record.overwrote,
    turns: 0,
    since: at,
    warnings:
      conversation && only !== 'files'
        ? [`The conversation comes back as it was, under another thread id.${since}`]
        : [],
  };
}

export function othersIn(
  installation: Installation,
  place: Place | undefined,
  since: number,
  points: readonly Point[],
): string[] {
  const own = new Set(points.map(({ record }) => record?.threadId));
  const kept = keptThreads(installation);
  const others = (place ? listTurns(installation) : []).filter(
    ({ threadId, root, startedAt, endedAt }) =>
      !own.has(threadId) && !kept.has(threadId) && root === place?.root && (endedAt ?? startedAt + DAY_MS) >= since,
  );
  const ids = [...new Set(others.map(({ threadId }) => threadId))];
  const names = ids.slice(0, NAMED_TASKS).map((id) => {
    const entry = readCatalogEntry(installation.home, id);
    return `“${cut((entry && (entry.name ?? titleOf(entry))) || id, NAME_LENGTH)}”`;
  });
  const who = ids.length > 1 ? `${ids.length} other tasks` : 'Another task';
  return ids.length > 0
    ? [
        `${who} worked in this folder meanwhile: ${names.join(', ')}. All that changed during these turns is taken back.`,
      ]
    : [];
}
