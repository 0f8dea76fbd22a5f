import { CodexyError } from '../../base/errors.ts';
import type { AllTurns } from '../../codex/rollouts/all-turns.ts';
import { entriesOf, type Kind, saidIn, type TranscriptEntry } from './transcript.ts';

interface Request {
  readonly limit: number;
  readonly kinds?: readonly Kind[];
  readonly before?: string;
}

/**
 * The last entries before a cursor, uncut. A cursor counts entries from the thread's start, so it holds while the
 * thread grows or its files are moved and compressed.
 */
export async function readFullPage(all: AllTurns, { limit, kinds, before }: Request) {
  const end = before ? Number(before) : Infinity;
  const page: (ReturnType<typeof entriesOf>[number] & { index: number })[] = [];
  let [index, omitted] = [0, 0];
  try {
    for await (const turn of all.turns()) {
      for (const found of entriesOf(turn).slice(0, end - index)) {
        if (!kinds?.length || kinds.includes(found.entry.kind)) page.push({ ...found, index });
        index++;
      }
      omitted += page.splice(0, Math.max(0, page.length - limit)).length;
      if (index === end) break;
    }
    if (before && index < end) {
      throw new CodexyError('usage', `The thread has nothing at the cursor ${before}.`, 'Start again without it.');
    }
    const entries: TranscriptEntry[] = [];
    for (const { entry, item } of page) entries.push({ ...entry, ...(item && saidIn(await all.whole(item))) });
    return { entries, omitted, cursor: omitted > 0 ? String(page[0]?.index) : null };
  } finally {
    await all.close();
  }
}
