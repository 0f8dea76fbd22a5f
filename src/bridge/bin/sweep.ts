import { messageOf } from '../../base/errors.ts';
import { DAY_MS } from '../../base/text.ts';
import { isPutAway, isUntouched, readFile, readMembers } from './family.ts';
import { type BinAccess, deleteIfUntouched, refuseIfSpared, restore, withStates } from './moves.ts';
import { type BinRecord, isReadable, KEEP_MS, type Member } from './records.ts';

const CLOCK_SLACK_MS = DAY_MS;
const INTERRUPTED = 'It does not expire, since its move to the bin was interrupted. Restore it, or bin it again.';

/** Brings each record up to date and deletes what has expired. A record that fails stays, with the reason. */
export async function sweep(bin: BinAccess): Promise<void> {
  const { records } = bin;
  const all = records.all().filter(isReadable);
  // A subagent's own record goes before that of its task, which it would hold up.
  for (const { id } of all.sort((a, b) => a.members.length - b.members.length)) {
    await review(bin, id).catch((error) => block(bin, id, messageOf(error)));
  }
}

async function review(bin: BinAccess, id: string): Promise<void> {
  const { home, records } = bin;
  const record = records.get(id);
  if (!record || !isReadable(record)) return;
  if (record.phase === 'restoring') return restore(bin, id);
  const now = bin.now();
  const isDue = now >= record.expiresAt;
  if (record.phase === 'binned' && !isDue && record.members.every(hasSameFile)) return;

  if (record.phase === 'binning' && record.blocked !== INTERRUPTED)
    await bin.withEngine((engine) => engine.catchUp(id));
  const states = await readMembers(home, id);
  if (record.phase === 'binning') {
    // Whether the archive was ours or someone's later cannot be told, so it never leads to a deletion.
    return states?.[0] && isPutAway(states[0]) ? block(bin, id, INTERRUPTED) : records.remove(id);
  }
  if (!states || !isUntouched(record.members, states)) return records.remove(id);
  if (!isDue) return void records.write({ ...record, members: withStates(record.members, states) });
  if (wasClockBehind(record, now)) {
    const binnedAt = Math.floor(now);
    return void records.write({ ...record, binnedAt, expiresAt: binnedAt + KEEP_MS });
  }
  refuseIfSpared(bin, record);
  await deleteIfUntouched(bin, record);
}

function hasSameFile({ file }: Member): boolean {
  const now = file && readFile(file.path);
  return now?.path === file?.path && now?.modifiedAt === file?.modifiedAt;
}

/** Nothing can be binned long before it was last written, so the 30 days start again once the clock has caught up. */
function wasClockBehind({ binnedAt, lastWriteAt }: BinRecord, now: number): boolean {
  return lastWriteAt > binnedAt + CLOCK_SLACK_MS && lastWriteAt <= now;
}

function block({ records }: BinAccess, id: string, blocked: string): void {
  const record = records.get(id);
  if (record && isReadable(record) && record.blocked !== blocked) records.write({ ...record, blocked });
}
