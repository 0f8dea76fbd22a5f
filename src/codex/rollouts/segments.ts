import { statSync } from 'node:fs';
import { CodexyError } from '../../base/errors.ts';
import {
  findRollout,
  homeOf,
  isCompressed,
  locateRollout,
  type RolloutHead,
  readRolloutHead,
  rolloutIdOf,
} from './files.ts';
import { linesBefore, readLines } from './lines.ts';
import { parseRecord, type RolloutRecord } from './record.ts';

/** The part of one file that belongs to a thread. */
export interface Segment {
  readonly path: string;
  readonly home: string;
  readonly head?: RolloutHead;
  readonly end?: number;
  /** The segment that continues this one. */
  readonly next?: Segment;
  /** The file is another thread's. What a revert keeps is the thread's own. */
  readonly inherited?: boolean;
}

/** Where a rollout is now. Codex may have compressed, expanded, archived or restored it since it was named. */
export function currentPath(path: string, home = homeOf(path)): string {
  const id = rolloutIdOf(path);
  const found = locateRollout(path) ?? (id && findRollout(home, id));
  if (!found) throw new CodexyError('rollout_missing', `There is no rollout at ${path}.`, 'Check the path or the id.');
  if (statSync(found).isFile()) return found;
  throw new CodexyError('not_a_rollout', `${path} is not a file.`, 'Name a rollout-….jsonl file.');
}

export function lastSegment(named: string, home = homeOf(named)): Segment {
  const path = currentPath(named, home);
  return { path, home, head: readRolloutHead(path) };
}

/** The segment before this one, or a warning where it is lost. */
export async function segmentBefore(next: Segment, signal?: AbortSignal): Promise<Segment | string | undefined> {
  const { home } = next;
  const base = next.head?.base;
  if (!base) return undefined;
  const path = findRollout(home, base.rolloutId);
  if (!path) return `The earlier history is missing: it was in the rollout of ${base.rolloutId}.`;
  for (let later: Segment | undefined = next; later; later = later.next) {
    if (later.path === path) return `The earlier history cannot be read: ${base.rolloutId} continues itself.`;
  }
  const head = readRolloutHead(path);
  const inherited = next.inherited || head?.id !== next.head?.id;
  return { path, home, head, next, inherited, end: await endOf(path, base, signal) };
}

/** The segments that end with `last`, oldest first, and a warning where those before them are lost. */
export async function segmentsUpTo(last: Segment, signal?: AbortSignal) {
  const segments: Segment[] = [];
  let before: Segment | string | undefined = last;
  for (; typeof before === 'object'; before = await segmentBefore(before, signal)) segments.unshift(before);
  return { segments, warning: before };
}

/** The byte offset holds unless the file was saved anew, with CRLF for one. The ordinal holds even then. */
async function endOf(path: string, { end, endOrdinal }: NonNullable<RolloutHead['base']>, signal?: AbortSignal) {
  if (endOrdinal === undefined || isCompressed(path)) return end;
  const ordinalOf = (bytes?: Buffer) => {
    const record = parseRecord(bytes);
    return typeof record === 'string' ? undefined : record.ordinal;
  };
  const last = (await linesBefore(path, 1, { end, signal })).at(-1);
  if (ordinalOf(last?.bytes) === endOrdinal - 1) return end;
  for await (const lines of readLines(path, { signal })) {
    const found = lines.find(({ bytes }) => ordinalOf(bytes) === endOrdinal - 1);
    if (found) return found.end;
  }
  return end;
}

export function isInherited({ inherited, head }: Segment, { ordinal, type }: RolloutRecord): boolean {
  return inherited || (type !== 'session_meta' && (ordinal ?? Infinity) < (head?.ownFromOrdinal ?? 0));
}

/** An older fork starts with a copy of its parent's records, under new times and with no mark at its end. */
export const hasUnmarkedReplay = (head?: RolloutHead) =>
  head?.forkedFromId !== undefined && !head.base && head.ownFromOrdinal === undefined;
