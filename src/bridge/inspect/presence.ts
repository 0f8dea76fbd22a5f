import { type Stats, statSync } from 'node:fs';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import { findRollout, locateRollout, rolloutIdOf } from '../../codex/rollouts/files.ts';
import type { Presence } from '../../thread/task.ts';
import { liveRuns } from '../runs/run-store.ts';

/** Looks at these threads without taking a lock, loading a thread or starting a server. */
export async function readPresence(installation: Installation, threadIds: readonly string[]) {
  const { home } = installation;
  const holders = await findHolders(home);
  const open = threadIds.filter((id) => holders?.has(id) ?? true);
  const { askStatuses } = open.length > 0 ? await import('../../codex/rpc/server-status.ts') : {};
  const statuses = await askStatuses?.(home, open).catch(() => undefined);
  const runs = new Map(liveRuns(installation).map(({ threadId, runId }) => [threadId, runId]));
  return (id: string): Presence => ({ runId: runs.get(id), loaded: statuses?.get(id), held: holders?.has(id) });
}

/** The thread's newest rollout as it lies on disk now, or nothing where it is gone. */
export function statRollout(home: string, { path }: Pick<CatalogEntry, 'path'>): Stats | undefined {
  const id = rolloutIdOf(path);
  const found = locateRollout(path) ?? (id && findRollout(home, id));
  return found ? statSync(found, { throwIfNoEntry: false }) : undefined;
}

/** The latest write to a thread's rollout, index row or goal. A lock's time tells only when the thread was opened. */
export function lastActivityOf(home: string, entry: CatalogEntry, goal?: { readonly updatedAt: number }): number {
  return Math.floor(Math.max(entry.updatedAt, statRollout(home, entry)?.mtimeMs ?? 0, goal?.updatedAt ?? 0));
}
