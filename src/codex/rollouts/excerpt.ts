import type { Place } from '../../thread/model.ts';
import { entryOf } from './decode-record.ts';
import { rolloutIdOf } from './files.ts';
import { readLines } from './lines.ts';
import { type Cursor, Reading } from './read.ts';
import { parseRecord } from './record.ts';
import { currentPath, lastSegment, type Segment, segmentBefore } from './segments.ts';

/** How much further than it was asked to an excerpt goes in search of a turn's end. */
const TURN_REACH = 4 * 1024 * 1024;

/** A part from the middle of a thread. It can grow backwards only. */
export interface Excerpt {
  readonly reading: Reading;
  /** Where the thread goes on. Missing at its end. */
  readonly next?: Place;
}

/** About `bytes` on each side of a place in the thread whose last file is `path`. Nothing for a place outside it. */
export async function readAround(
  { path, home }: { path: string; home: string },
  place: Place,
  bytes: number,
  signal?: AbortSignal,
): Promise<Excerpt | undefined> {
  const last = lastSegment(path, home);
  const isIn = (segment: Segment) =>
    (rolloutIdOf(segment.path) ?? segment.path) === (rolloutIdOf(place.path) ?? place.path);
  let segment: Segment | string | undefined = last;
  while (typeof segment === 'object' && !isIn(segment)) segment = await segmentBefore(segment, signal);
  if (typeof segment !== 'object') return undefined;
  const { end, goesOn } = await endAfter(segment, place.offset, bytes, signal);
  const cursor: Cursor = { segment, end };
  const reading = new Reading(last, cursor);
  await reading.readEarlier({ bytes: end - place.offset + bytes, signal });
  const next = goesOn ? { path: segment.path, offset: end } : segment.next && { path: segment.next.path, offset: 0 };
  return { reading, next };
}

async function endAfter(segment: Segment, start: number, bytes: number, signal?: AbortSignal) {
  let [end, isEnough] = [start, false];
  for await (const lines of readLines(currentPath(segment.path, segment.home), { start, end: segment.end, signal })) {
    for (const line of lines) {
      if (isEnough) return { end, goesOn: true };
      end = line.end;
      if (end - start < bytes) continue;
      const record = parseRecord(line.bytes);
      const endsTurn = typeof record !== 'string' && entryOf(record, segment, line.offset)?.is === 'turnEnd';
      isEnough = endsTurn || end - start > bytes + TURN_REACH;
    }
  }
  return { end, goesOn: false };
}
