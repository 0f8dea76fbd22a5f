// An older fork starts with a copy of its parent's records, under new times and with no mark at its end.
import { stringOf } from '../../base/fields.ts';
import { startsTurn, usageIn } from './decode-record.ts';
import { readLines } from './lines.ts';
import { isOlderThan, parseRecord, type RolloutRecord } from './record.ts';

/** How far a reader has come through such a copy. */
export interface Replay {
  isReplay: boolean;
  /** The ids of its turns tell their times. */
  isDated?: boolean;
}

/** Notes whether `record` is still the copy. With no dated turns, that lasts as long as the totals are the parent's. */
export async function followReplay(
  replay: Replay,
  record: RolloutRecord,
  threadId: string | undefined,
  parentTotals: () => Promise<Set<number>>,
): Promise<void> {
  if (startsTurn(record)) {
    const isOlder = isOlderThan(stringOf(record.payload.turn_id), threadId);
    replay.isDated = isOlder !== undefined;
    replay.isReplay = isOlder ?? true;
  }
  const total = replay.isDated ? undefined : usageIn(record)?.total.total;
  if (total !== undefined) replay.isReplay = (await parentTotals()).has(total);
}

/** Every running total that a rollout has recorded. */
export async function totalsIn(path: string | undefined, signal?: AbortSignal): Promise<Set<number>> {
  const totals = new Set<number>();
  if (!path) return totals;
  for await (const lines of readLines(path, { signal })) {
    for (const { bytes } of lines) {
      const record = bytes?.includes('"token_count"') ? parseRecord(bytes) : 'blank';
      const usage = typeof record === 'string' ? undefined : usageIn(record);
      if (usage) totals.add(usage.total.total);
    }
  }
  return totals;
}
