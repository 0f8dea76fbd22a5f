// Deletes a thread together with all that codexy keeps for it.

import { type CatalogEntry, readCatalog, readCatalogEntry } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import type { Lifecycle } from '../../codex/lifecycle.ts';
import { locateRollout, readRolloutHead } from '../../codex/rollouts/files.ts';
import { removeNotes } from '../chat/notes.ts';
import { removeCheckpoints } from '../checkpoints/expire.ts';
import { keptThreads, releaseThread } from '../checkpoints/kept-threads.ts';
import { removeSeen } from '../inbox/seen.ts';
import { removeReview } from '../review/records.ts';

/**
 * A fork blocks deleting its source, and the threads that keep a rewind's other side may be either to the thread. A
 * fork is younger, so the youngest go first. One that somebody has brought out of the archive is theirs.
 */
export async function deleteWithKept(installation: Installation, engine: Lifecycle, threadId: string): Promise<void> {
  const kept = [...keptThreads(installation)].flatMap(([id, owner]) => (owner === threadId ? id : []));
  const archived = kept.filter((id) => readCatalogEntry(installation.home, id)?.archived);
  const all = [threadId, ...archived].sort().reverse();
  const needed = all.filter((id) => id >= threadId);
  const isOthersFork = ({ id, path, parentId }: CatalogEntry) =>
    id > threadId &&
    !parentId &&
    !all.includes(id) &&
    needed.includes(readRolloutHead(locateRollout(path) ?? path)?.forkedFromId ?? '');
  // Where a fork of the user's own needs a kept thread, that stays archived.
  const tryDelete = (id: string) =>
    engine.delete(id).then(
      () => true,
      () => false,
    );
  // Where the engine will refuse the thread, it must do so before anything else is gone.
  const isBlocked = needed.length > 1 && readCatalog(installation.home).some(isOthersFork);
  for (const id of new Set(isBlocked ? [threadId, ...all] : all)) {
    if (id === threadId) await engine.delete(id);
    else if (await tryDelete(id)) await removeRecordsOf(installation, id);
  }
  for (const id of kept) releaseThread(installation, id);
}

export async function removeRecordsOf(installation: Installation, threadId: string): Promise<void> {
  removeNotes(installation, threadId);
  removeReview(installation, threadId);
  removeSeen(installation, threadId);
  await removeCheckpoints(installation, threadId);
}
