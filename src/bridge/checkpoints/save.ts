// The two snapshots of a turn. Several hooks may run for one event, and each step is done once.
import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { attempt, messageOf } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { netChange } from '../../workspace/net-change.ts';
import { readTurn, type TurnKey, writeTurn } from './records.ts';
import { placeOf, snapshot, withStore } from './store.ts';

export const refOf = ({ threadId, turnId }: TurnKey) => `turns/${threadId}/${turnId}`;

export async function saveBefore(installation: Installation, key: TurnKey, cwd: string): Promise<void> {
  const place = await placeOf(installation, cwd);
  await withStore(installation, place, async (shadow) => {
    if (readTurn(installation, key)) return;
    const reached = resolve(cwd, relative(realpathSync(cwd), place.root));
    const linkedRoot = reached !== place.root && realpathSync(reached) === place.root ? reached : undefined;
    const record = { ...key, ...place, linkedRoot, startedAt: Date.now() };
    // A later request must not try again: by then the turn may have changed files.
    writeTurn(installation, { ...record, problem: 'Saving it took too long, or was cut short.' });
    try {
      const before = await snapshot(installation, shadow);
      shadow.keep(`${refOf(key)}/before`, before);
      writeTurn(installation, { ...record, before });
    } catch (error) {
      writeTurn(installation, { ...record, problem: messageOf(error) });
    }
  });
}

/** For a turn whose first hook failed. Should another hook prolong it, this keeps a late snapshot from passing for its start. */
export async function noteUnsaved(installation: Installation, key: TurnKey, cwd: string): Promise<void> {
  const record = { ...key, ...(await placeOf(installation, cwd)), startedAt: Date.now(), problem: 'Saving it failed.' };
  // The first hook has given the reason.
  if (!readTurn(installation, key)) attempt(() => writeTurn(installation, record));
}

/** Another hook can prolong a turn, so the last end counts. */
export async function saveAfter(installation: Installation, key: TurnKey): Promise<void> {
  const record = readTurn(installation, key);
  const before = record?.before;
  if (!record || !before) return;
  await withStore(installation, record, async (shadow) => {
    const after = await snapshot(installation, shadow);
    shadow.keep(`${refOf(key)}/after`, after);
    const files = await shadow.changedFiles(...(await netChange(shadow, [{ before, after }])));
    writeTurn(installation, { ...record, after, files, endedAt: Date.now() });
  });
}

/** No hook runs after a failure or a compaction, and that of an interrupt may run out of time. */
export async function saveIfUnended(installation: Installation, key: TurnKey): Promise<void> {
  if (!readTurn(installation, key)?.after) await saveAfter(installation, key);
}
