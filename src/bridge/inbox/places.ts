import { userHome } from '../../base/paths.ts';
import type { Installation } from '../../codex/installation.ts';
import { realHome } from '../../codex/records-folder.ts';
import type { InboxFacts } from '../../thread/task.ts';
import { findCheckout, isInside, repositoryOf } from '../../workspace/checkout.ts';
import { presentWorktree, worktreeFinder } from '../worktrees/records.ts';

export interface Place {
  readonly facts: Pick<InboxFacts, 'repository' | 'worktree'>;
  readonly landedAt?: number;
}

/** Tells a folder's repository and worktree, and looks once for each. A repository of dotfiles is none. */
export function placeFinder(installation: Installation): (folder: string) => Place {
  const worktreeOf = worktreeFinder(installation);
  const home = realHome(userHome(installation.env));
  const found = new Map<string, Place>([['', { facts: {} }]]);
  const find = (folder: string): Place => {
    const record = worktreeOf(folder);
    if (record)
      return { facts: { repository: record.repository, worktree: presentWorktree(record) }, landedAt: record.landedAt };
    const checkout = findCheckout(folder);
    return { facts: checkout && !isInside(checkout.root, home) ? { repository: repositoryOf(checkout) } : {} };
  };
  return (folder) => {
    const place = found.get(folder) ?? find(folder);
    found.set(folder, place);
    return place;
  };
}
