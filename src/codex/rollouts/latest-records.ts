import { linesBefore } from './lines.ts';
import { parseRecord, type RolloutRecord } from './record.ts';
import { currentPath, lastSegment, type Segment, segmentBefore } from './segments.ts';

const FIRST_PAGE_BYTES = 256 * 1024;
const LARGEST_PAGE_BYTES = 32 * 1024 * 1024;

/** The records whose lines hold one of `words`, newest first, through all the files of the thread. */
export async function* latestRecords(
  home: string,
  path: string,
  words: readonly string[],
): AsyncGenerator<RolloutRecord> {
  let bytes = FIRST_PAGE_BYTES;
  for (let segment: Segment | string | undefined = lastSegment(path, home); typeof segment === 'object'; ) {
    for (let end = segment.end; end !== 0; bytes = Math.min(4 * bytes, LARGEST_PAGE_BYTES)) {
      const lines = await linesBefore(currentPath(segment.path, segment.home), bytes, { end });
      for (const { bytes: line } of lines.toReversed()) {
        const record = words.some((word) => line?.includes(word)) && parseRecord(line);
        if (typeof record === 'object') yield record;
      }
      end = lines[0]?.offset ?? 0;
    }
    segment = await segmentBefore(segment);
  }
}
