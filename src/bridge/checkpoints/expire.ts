// Keeps the store within its days and its size, and takes a purged thread's checkpoints away.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readRecord, writeRecord } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { DAY_MS } from '../../base/text.ts';
import type { Installation } from '../../codex/installation.ts';
import { isReadable, Records } from '../bin/records.ts';
import { checkpointFolder, listTurns, removeTurn, type TurnRecord } from './records.ts';
import { listRewinds, type RewindRecord, removeRewind } from './rewind-records.ts';
import { refOf } from './save.ts';
import { mostBytes, shadowOf, withStore } from './store.ts';

const DEFAULT_DAYS = 30;
const EVERY_MS = 10 * 60_000;
/** The share of the turns that goes at once when the store is too large, since each round prunes it. */
const SHARE = 0.1;

export async function expireIfDue(installation: Installation): Promise<void> {
  const path = checkpointFolder(installation, 'expired.json');
  if (Math.abs(Date.now() - (readRecord<{ at: number }>(path)?.at ?? 0)) < EVERY_MS) return;
  writeRecord(path, { formatVersion: 1, at: Date.now() });
  await expire(installation);
}

/** A thread in the bin keeps its checkpoints, and so does the newest turn. */
export async function expire(installation: Installation, now = Date.now()): Promise<void> {
  const binned = new Set(
    new Records(installation)
      .all()
      .filter(isReadable)
      .flatMap(({ members }) => members.map(({ id }) => id)),
  );
  const isFree = ({ threadId }: { threadId: string }) => !binned.has(threadId);
  const since = now - (installation.settings.checkpointDays ?? DEFAULT_DAYS) * DAY_MS;
  const dropUntil = (time: number) =>
    drop(
      installation,
      listTurns(installation).filter((turn) => isFree(turn) && turn.startedAt < time),
      listRewinds(installation).filter((rewind) => isFree(rewind) && rewind.at < time),
    );
  await dropUntil(since);
  while ((await bytesOf(installation)) > mostBytes(installation)) {
    const turns = listTurns(installation).filter(isFree);
    const firstKept = turns[Math.ceil(turns.length * SHARE)];
    if (!firstKept || firstKept.startedAt === turns[0]?.startedAt) return;
    await dropUntil(firstKept.startedAt);
  }
}

export async function removeCheckpoints(installation: Installation, threadId: string): Promise<void> {
  await drop(installation, listTurns(installation, threadId), listRewinds(installation, threadId));
  rmSync(checkpointFolder(installation, 'threads', threadId), { recursive: true, force: true });
}

async function bytesOf(installation: Installation): Promise<number> {
  const stores = listFolder(checkpointFolder(installation, 'stores'));
  const sizes = await Promise.all(
    stores.map((store) =>
      shadowOf(installation, { store, root: '' })
        .bytes()
        .catch(() => 0),
    ),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

async function drop(installation: Installation, turns: readonly TurnRecord[], rewinds: readonly RewindRecord[]) {
  for (const turn of turns) removeTurn(installation, turn);
  for (const rewind of rewinds) removeRewind(installation, rewind);
  for (const store of new Set([...turns, ...rewinds.flatMap(({ files }) => files ?? [])].map((place) => place.store))) {
    await withStore(installation, { store, root: '' }, async (shadow) => {
      const users = [...listTurns(installation), ...listRewinds(installation).flatMap(({ files }) => files ?? [])];
      const roots = new Set(users.flatMap((user) => (user.store === store ? shortHash(user.root) : [])));
      if (roots.size === 0) return rmSync(shadow.store, { recursive: true, force: true });
      for (const turn of turns) shadow.release(refOf(turn));
      for (const { id } of rewinds) shadow.release(`rewinds/${id}`);
      // A folder's index keeps its latest files too.
      for (const name of listFolder(join(shadow.store, 'worktrees')))
        if (!roots.has(name)) rmSync(join(shadow.store, 'worktrees', name), { recursive: true, force: true });
      await shadow.prune();
    });
  }
}
