// A record for each worktree of a task. A task is in the one that holds its folder, so no record names a thread.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readRecord, writeRecord } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';
import { branchIn, findCheckout, isInside, repositoryOf } from '../../workspace/checkout.ts';
import type { Work } from '../../workspace/merge.ts';

export interface WorktreeRecord extends Work {
  readonly name: string;
  /** The checkout that it was made from. */
  readonly repository: string;
  /** Another program made it, so codexy never removes it. */
  readonly isForeign?: boolean;
  readonly createdAt: number;
  /** Once it is `removed`, only its branch is left, with work that has not landed. */
  readonly phase: 'creating' | 'ready' | 'removing' | 'removed';
  /** The process that is creating it. */
  readonly pid?: number;
  /** The worktrees of one prompt share it. */
  readonly attempts?: string;
  readonly landedAt?: number;
}

export const worktreeFolder = (installation: Installation, ...parts: string[]) =>
  join(recordsFolder(installation, 'worktrees'), ...parts);

export function writeWorktree(installation: Installation, record: WorktreeRecord): WorktreeRecord {
  writeRecord(worktreeFolder(installation, `${record.name}.json`), { formatVersion: 1, ...record });
  return record;
}

export const forgetWorktree = (installation: Installation, { name }: WorktreeRecord) =>
  rmSync(worktreeFolder(installation, `${name}.json`), { force: true });

export const readWorktree = (installation: Installation, name: string) =>
  readRecord<WorktreeRecord>(worktreeFolder(installation, `${name}.json`));

/** Oldest first. */
export const listWorktrees = (installation: Installation) =>
  listFolder(worktreeFolder(installation))
    .flatMap((name) => (name.endsWith('.json') && readRecord<WorktreeRecord>(worktreeFolder(installation, name))) || [])
    .sort((a, b) => a.createdAt - b.createdAt);

/** Tells the worktree that holds a folder, codexy's or the official client's. It runs no git, and looks once for each folder. */
export function worktreeFinder(installation: Installation): (folder: string) => WorktreeRecord | undefined {
  const records = listWorktrees(installation);
  const found = new Map<string, WorktreeRecord | undefined>();
  const find = (folder: string): WorktreeRecord | undefined => {
    const checkout = findCheckout(folder);
    const own = records.find(({ path }) => isInside(path, folder) || path === checkout?.root);
    if (own || !checkout || !existsSync(join(checkout.gitFolder, 'codex-thread.json'))) return own;
    const { root: path, commonFolder, gitFolder } = checkout;
    // The official client's has no branch, and lands on the one that the main checkout is on.
    const branches = { branch: branchIn(gitFolder) ?? null, base: branchIn(commonFolder) ?? null };
    return {
      name: shortHash(path),
      path,
      repository: repositoryOf(checkout),
      commonFolder,
      ...branches,
      isForeign: true,
      createdAt: 0,
      phase: 'ready',
    };
  };
  return (folder) => (found.has(folder) ? found : found.set(folder, find(folder))).get(folder);
}

/** As the shell and the pages have it. */
export const presentWorktree = ({ path, branch, base }: WorktreeRecord) => ({ path, branch, base });
