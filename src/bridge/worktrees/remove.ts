import { existsSync, rmdirSync } from 'node:fs';
import { attempt } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import type { Installation } from '../../codex/installation.ts';
import { Git } from '../../workspace/git.ts';
import { removeWorktree } from '../../workspace/worktree.ts';
import { withLock } from '../lock.ts';
import { forgetWorktree, type WorktreeRecord, worktreeFolder, writeWorktree } from './records.ts';

/** One at a time adds, lands or removes a worktree of a repository. */
export const withRepository = <Result>(
  installation: Installation,
  { commonFolder }: Pick<WorktreeRecord, 'commonFolder'>,
  work: () => Promise<Result>,
) =>
  withLock(
    worktreeFolder(installation, 'locks', shortHash(commonFolder)),
    { code: 'worktrees', what: 'its worktrees', keptIn: worktreeFolder(installation) },
    work,
  );

/** Keeps the files that were last landed from `git gc`. */
export const landedRef = ({ name }: WorktreeRecord) => `refs/codexy/landed/${name}`;

/** Removes a worktree and its branch, whatever they hold. It can be run again after a kill. */
export async function discardWorktree(installation: Installation, record: WorktreeRecord): Promise<void> {
  const { commonFolder, path, branch, name } = record;
  // A full disk may have room for the record only once the folder is gone.
  const note = () => attempt(() => writeWorktree(installation, { ...record, phase: 'removing' }));
  const isNoted = note();
  await removeWorktree(commonFolder, path, installation.env);
  if (!isNoted) note();
  if (existsSync(commonFolder)) {
    const git = new Git(commonFolder, installation.env);
    // Git refuses where the user has checked the branch out elsewhere, and then it is theirs.
    if (branch) await git.run(['branch', '-D', branch], { answers: [1] });
    await git.run(['update-ref', '-d', landedRef(record)]);
  }
  attempt(() => rmdirSync(worktreeFolder(installation, name)));
  forgetWorktree(installation, record);
}
