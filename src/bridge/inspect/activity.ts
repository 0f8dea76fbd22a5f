import { type Stats, statSync } from 'node:fs';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import { findRollout, locateRollout, rolloutIdOf } from '../../codex/rollouts/files.ts';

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
