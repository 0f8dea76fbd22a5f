import { CodexyError, codeOf } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { type Lifecycle, withLifecycle } from '../../codex/lifecycle.ts';
import { withLock } from '../lock.ts';
import { releaseWorktree } from '../worktrees/prune.ts';
import {
  findFamily,
  isPutAway,
  isUntouched,
  readMembers,
  readMovableFamily,
  refuseIfRunning,
  settle,
} from './family.ts';
import { deleteWithKept, removeRecordsOf } from './purge.ts';
import { type BinRecord, isReadable, KEEP_MS, type Member, type MemberState, Records } from './records.ts';

/** What a change of the bin works with. Whoever has one holds the bin's lock. */
export interface BinAccess {
  readonly home: string;
  readonly records: Records;
  now(): number;
  readonly installation: Installation;
  withEngine<Result>(work: (engine: Lifecycle) => Promise<Result>): Promise<Result>;
}

export interface StopOptions {
  /** Go ahead although a member is working or waiting for an answer. */
  readonly stopRunning?: boolean;
}

export const withStates = (members: readonly Member[], states: readonly MemberState[]): Member[] =>
  states.map((state) => ({ ...state, wasArchived: members.find(({ id }) => id === state.id)?.wasArchived ?? false }));

export async function put(bin: BinAccess, id: string, { stopRunning }: StopOptions): Promise<BinRecord> {
  const { home, records } = bin;
  const earlier = recordOf(bin, id);
  if (earlier?.phase === 'binned' && isUntouched(earlier.members, await readMembers(home, id))) return earlier;
  return bin.withEngine(async (engine) => {
    const family = await findFamily(home, engine, id);
    if (!stopRunning) await refuseIfRunning(home, engine, family);
    // After a crash, the first attempt's record is the only one that knows what was archived before.
    const ours = earlier?.phase === 'binning' ? earlier.members.filter((member) => !member.wasArchived) : [];
    const members = family.members.map((member) => {
      return { ...member, wasArchived: member.archived && !ours.some(({ id }) => id === member.id) };
    });
    const binnedAt = Math.floor(bin.now());
    const lastWriteAt = Math.max(0, ...members.map(({ file }) => file?.modifiedAt ?? 0));
    const times = { binnedAt, expiresAt: binnedAt + KEEP_MS, lastWriteAt };
    const record = records.write({ ...family, ...times, members, phase: 'binning', blocked: null });
    const archived = await settle(home, engine, family, () => true).catch(async (error) => {
      if (!(await readMembers(home, id))?.[0]?.archived) records.remove(id);
      throw error;
    });
    return records.write({ ...record, phase: 'binned', members: withStates(members, archived.members) });
  });
}

export async function restore(bin: BinAccess, id: string): Promise<void> {
  const record = recordOf(bin, id);
  if (!bin.records.get(id)) throw notInBin(bin, id);
  // This comes before the engine is reached, so that a task that is wanted back cannot expire.
  if (record) bin.records.write({ ...record, phase: 'restoring', blocked: null });
  const wasArchived = record?.members.filter((member) => member.wasArchived).map((member) => member.id) ?? [];
  await bin.withEngine((engine) => bringBack(bin, engine, id, wasArchived));
  bin.records.remove(id);
}

/** Unarchives a family, but for `keepArchived` and the subagents that are in the bin in their own right. */
export async function bringBack(bin: BinAccess, engine: Lifecycle, id: string, keepArchived: readonly string[]) {
  const { home, records } = bin;
  const family = await readMovableFamily(home, engine, id);
  if (!family) return;
  const nested: BinRecord[] = [];
  for (const record of family.members.slice(1).map((member) => records.get(member.id))) {
    if (record?.phase === 'binned' && isUntouched(record.members, await readMembers(home, record.id)))
      nested.push(record);
  }
  const kept = [...keepArchived, ...nested.flatMap(({ members }) => members.map((member) => member.id))];
  // When a restore is finished after a crash, a subagent may be in use again, and an archive would stop it.
  const loaded = await engine.loaded();
  await settle(home, engine, family, (member) => kept.includes(member) && !loaded.includes(member));
  // The cascade has touched their files, which must not count as someone else's change.
  for (const record of nested) {
    const states = await readMembers(home, record.id);
    if (states?.every(isPutAway)) records.write({ ...record, members: withStates(record.members, states) });
  }
}

/** Deletes a binned family if it is just as it was binned. If not, it cancels the expiry. Says whether it deleted. */
export function deleteIfUntouched(bin: BinAccess, record: BinRecord): Promise<boolean> {
  const { home, records } = bin;
  const isMember = (id: string) => record.members.some((member) => member.id === id);
  return bin.withEngine(async (engine) => {
    const isSafe =
      (await engine.descendants(record.id)).every(isMember) &&
      !(await engine.loaded()).some(isMember) &&
      isUntouched(record.members, await readMembers(home, record.id));
    if (isSafe) await deleteWithKept(bin.installation, engine, record.id);
    records.remove(record.id);
    if (!isSafe) return false;
    for (const { id } of record.members) await removeRecordsOf(bin.installation, id);
    // A worktree that cannot be judged stays, and `worktrees` says why.
    await releaseWorktree(bin.installation, record.cwd).catch(() => {});
    for (const other of records.all().filter(isReadable)) {
      const members = other.members.filter(({ id }) => !isMember(id));
      if (isMember(other.id)) records.remove(other.id);
      else if (members.length < other.members.length) records.write({ ...other, members });
    }
    return true;
  });
}

/** A delete cascades. It must not reach a subagent that was archived by itself, or that has days of its own left. */
export function refuseIfSpared({ records }: BinAccess, { members }: BinRecord): void {
  const spared = members.slice(1).find(({ id, parentId, wasArchived }) => {
    const parent = members.find((member) => member.id === parentId);
    return (wasArchived && !parent?.wasArchived) || records.get(id);
  });
  if (!spared) return;
  const problem = `Its subagent ${spared.id} was put away separately, and would be deleted with it.`;
  throw new CodexyError('subagent_kept', problem, 'Bin and delete that subagent first, or restore the task.');
}

export async function deleteForGood(bin: BinAccess, id: string): Promise<void> {
  const record = bin.records.get(id);
  if (!record) throw notInBin(bin, id);
  if (record.phase === 'restoring') {
    const problem = `A restore of thread ${id} was begun, so nothing was deleted.`;
    throw new CodexyError('not_in_bin', problem, 'Run `codexy bin list` to finish it, then bin the thread again.');
  }
  if (!isReadable(record) || record.phase === 'binning') {
    const problem = `The bin has no complete record of thread ${id}, so nothing was deleted.`;
    throw new CodexyError('bin_record_unusable', problem, `Run \`codexy bin put ${id}\` to write a new one.`);
  }
  refuseIfSpared(bin, record);
  if (await deleteIfUntouched(bin, record)) return;
  const problem = `Thread ${id} has changed since it was binned, so it has left the bin and nothing was deleted.`;
  throw new CodexyError('bin_changed', problem, 'Look at it, then bin it again.');
}

/** A damaged record counts as none, and may be replaced. A newer one must be left alone. */
export function recordOf({ records }: BinAccess, id: string): BinRecord | undefined {
  const record = records.get(id);
  if (record?.phase === 'newer') {
    throw new CodexyError('bin_record_newer', `A newer codexy put thread ${id} in the bin.`, 'Update codexy.');
  }
  return record && isReadable(record) ? record : undefined;
}

function notInBin({ records }: BinAccess, id: string): CodexyError {
  const owner = records.holding(id);
  if (owner && owner.id !== id) {
    return new CodexyError(
      'not_in_bin',
      `Thread ${id} is in the bin only as a subagent.`,
      `Name its task, ${owner.id}.`,
    );
  }
  return new CodexyError('not_in_bin', `Thread ${id} is not in the bin.`, 'Run `codexy bin list` to see what is.');
}

export function withBin<Result>(
  installation: Installation,
  work: (bin: BinAccess) => Promise<Result>,
  now: () => number = Date.now,
): Promise<Result> {
  const records = new Records(installation);
  // A sweep holds the lock, and must not wait for a silent server once for each record.
  let silence: unknown;
  const withEngine: BinAccess['withEngine'] = async (use) => {
    if (silence) throw silence;
    return withLifecycle(installation, use).catch((error) => {
      if (codeOf(error) === 'server_silent') silence = error;
      throw error;
    });
  };
  return withLock(records.folder, { code: 'bin', what: 'the bin' }, () =>
    work({ home: installation.home, records, now, withEngine, installation }),
  );
}
