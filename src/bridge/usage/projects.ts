import { basename, relative, sep } from 'node:path';
import type { Installation } from '../../codex/installation.ts';
import { realHome } from '../../codex/records-folder.ts';
import { findCheckout, isInside, repositoryOf } from '../../workspace/checkout.ts';
import { listWorktrees, worktreeFolder } from '../worktrees/records.ts';

/** The project of each folder: its repository's main checkout, or else the folder itself. */
export function projectsOf(installation: Installation, folders: ReadonlySet<string>): Map<string, string> {
  const records = listWorktrees(installation);
  const worktrees = realHome(worktreeFolder(installation));
  const projects = new Map<string, string>();
  const removed: string[] = [];
  for (const folder of folders) {
    const checkout = findCheckout(folder);
    const repository = checkout
      ? repositoryOf(checkout)
      : records.find(({ path }) => isInside(path, folder))?.repository;
    if (!repository && isInside(worktrees, folder)) removed.push(folder);
    else projects.set(folder, repository ?? folder);
  }
  // All that is left of a removed worktree is its path, which holds the name of its repository.
  const known = [...new Set([...projects.values(), ...records.map(({ repository }) => repository)])];
  for (const folder of removed) {
    const name = relative(worktrees, folder).split(sep)[1] ?? folder;
    const [only, other] = known.filter((project) => basename(project) === name);
    projects.set(folder, only && !other ? only : name);
  }
  return projects;
}
