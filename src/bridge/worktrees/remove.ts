import { existsSync, rmdirSync } from 'node:fs';
import { attempt } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import type { Installation } from '../../codex/installation.ts';
import { Git } from '../../workspace/git.ts';
import { removeWorktree } from '../../workspace/worktree.ts';
import { withLock } from '../lock.ts';
import { forgetWorktree, type WorktreeRecord, worktreeFolder, writeWorktree } from './records.ts';

const LOCK = { code: 'worktrees', what: 'its worktrees' };

/** One at a time adds, lands or removes a worktree of a repository. */
export const withRepository = <Result>(
  installation: Installation,
  { commonFolder }: WorktreeRecord,
  work: () => Promise<Result>,
) => withLock(worktreeFolder(installation, 'locks', shortHash(commonFolder)), LOCK, work);

/** Keeps the files that were last landed from `git gc`. */
export const landedRef = ({ name }: WorktreeRecord) => `refs/codexy/landed/${name}`;

/** Removes a worktree and its branch, whatever they hold. It can be run again after a kill. */
export async function discardWorktree(installation: Installation, record: WorktreeRecord): Promise<void> {
  const { commonFolder, path, branch, name } = writeWorktree(installation, { ...record, phase: 'removing' });
  await removeWorktree(commonFolder, path, installation.env);
  if (existsSync(commonFolder)) {
    const git = new Git(commonFolder, installation.env);
    // Git refuses where the user has checked the branch out elsewhere, and then it is theirs.
    if (branch) await git.run(['branch', '-D', branch], { answers: [1] });
    await git.run(['update-ref', '-d', landedRef(record)]);
  }
  attempt(() => rmdirSync(worktreeFolder(installation, name)));
  forgetWorktree(installation, record);
}
