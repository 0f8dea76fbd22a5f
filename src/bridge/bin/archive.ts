import type { Installation } from '../../codex/installation.ts';
import { findFamily, refuseIfRunning, settle } from './family.ts';
import { type BinAccess, bringBack, recordOf, restore, type StopOptions, withBin } from './moves.ts';
import { isReadable } from './records.ts';

/** Archives a task and its subagents for as long as the user likes. One that is in the bin leaves the bin. */
export const archiveThread = (installation: Installation, id: string, options: StopOptions = {}) =>
  withBin(installation, (bin) => archive(bin, id, options));

export const unarchiveThread = (installation: Installation, id: string) =>
  withBin(installation, (bin) => unarchive(bin, id));

export function archive(bin: BinAccess, id: string, { stopRunning }: StopOptions): Promise<void> {
  return bin.withEngine(async (engine) => {
    const family = await findFamily(bin.home, engine, id);
    if (!stopRunning) await refuseIfRunning(bin.home, engine, family);
    cancelExpiry(bin, id);
    const [task] = (await settle(bin.home, engine, family, () => true)).members;
    // Its rollout is gone, and the engine's refusal says so.
    if (!task?.archived) await engine.archive(id);
  });
}

export async function unarchive(bin: BinAccess, id: string): Promise<void> {
  const record = recordOf(bin, id);
  if (record && !record.members[0]?.wasArchived) return restore(bin, id);
  await bin.withEngine(async (engine) => {
    await findFamily(bin.home, engine, id);
    cancelExpiry(bin, id);
    await bringBack(bin, engine, id, []);
  });
}

/** Drops the thread's own record, and each record whose deletion would take it along. */
function cancelExpiry(bin: BinAccess, id: string): void {
  recordOf(bin, id);
  for (const record of bin.records.all()) {
    const members = isReadable(record) ? record.members : [record];
    if (members.some((member) => member.id === id)) bin.records.remove(record.id);
  }
}
