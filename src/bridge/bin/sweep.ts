import { messageOf } from '../../base/errors.ts';
import { isPutAway, isUntouched, readFamily, readFile } from './family.ts';
import { type BinAccess, deleteIfUntouched, restore, withStates } from './moves.ts';
import { type BinRecord, isReadable, KEEP_MS, type Member } from './records.ts';

const CLOCK_SLACK_MS = 86_400_000;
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

  const states = readFamily(home, id)?.members;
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
  const spared = findSpared(bin, record);
  if (!spared) return void (await deleteIfUntouched(bin, record));
  const label = JSON.stringify(spared.name ?? spared.id);
  block(bin, id, `Its subagent ${label} was put away separately and would be lost with it. Bin or delete that first.`);
}

function hasSameFile({ file }: Member): boolean {
  const now = file && readFile(file.path);
  return now?.path === file?.path && now?.modifiedAt === file?.modifiedAt;
}

/** Nothing can be binned long before it was last written, so the 30 days start again once the clock has caught up. */
function wasClockBehind({ binnedAt, members }: BinRecord, now: number): boolean {
  return members.some(({ file }) => file && file.modifiedAt > binnedAt + CLOCK_SLACK_MS && file.modifiedAt <= now);
}

/** A delete cascades. It must not reach a subagent that was archived by itself, or that has days of its own left. */
function findSpared({ records }: BinAccess, { members }: BinRecord): Member | undefined {
  return members.slice(1).find(({ id, parentId, wasArchived }) => {
    const parent = members.find((member) => member.id === parentId);
    return (wasArchived && !parent?.wasArchived) || records.get(id);
  });
}

function block({ records }: BinAccess, id: string, blocked: string): void {
  const record = records.get(id);
  if (record && isReadable(record) && record.blocked !== blocked) records.write({ ...record, blocked });
}
