import { readLines } from './lines.ts';
import { messageIn } from './messages.ts';
import type { Cursor } from './read.ts';
import { parseRecord } from './record.ts';
import { currentPath, segmentsUpTo } from './segments.ts';

export interface EarlierMessage {
  readonly path: string;
  readonly offset: number;
  readonly text: string;
}

const MOST = 1000;

/** The last messages before `cursor` whose lines hold one of `words`, oldest first. No other line is parsed. */
export async function messagesBefore(
  cursor: Cursor,
  words: readonly string[],
  signal?: AbortSignal,
): Promise<EarlierMessage[]> {
  const { segments } = await segmentsUpTo({ ...cursor.segment, end: cursor.end }, signal);
  const needles = words.map((word) => Buffer.from(word));
  const found: EarlierMessage[] = [];
  for (const { path, home, end } of segments) {
    for await (const lines of readLines(currentPath(path, home), { end, signal })) {
      for (const { bytes, offset } of lines) {
        const record = needles.some((needle) => bytes?.includes(needle)) ? parseRecord(bytes, Infinity) : 'blank';
        const text = typeof record === 'string' ? undefined : messageIn(record)?.text;
        if (text && text !== found.at(-1)?.text && found.push({ path, offset, text }) > MOST) found.shift();
      }
    }
  }
  return found;
}
