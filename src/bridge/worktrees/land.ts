import { existsSync } from 'node:fs';
import { attempt, CodexyError } from '../../base/errors.ts';
import { needFolder } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { cut } from '../../base/text.ts';
import { type CatalogEntry, titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { Git } from '../../workspace/git.ts';
import { advance, checkoutOf, commitIn, commitMerge, findInTheWay } from '../../workspace/land.ts';
import { bringBaseIn, mergeWork } from '../../workspace/merge.ts';
import { refuseIfBusy } from '../checkpoints/turns.ts';
import { resolveThread } from '../threads/stored.ts';
import { presentWorktree, type WorktreeRecord, worktreeFinder, worktreeFolder, writeWorktree } from './records.ts';
import { landedRef, withRepository } from './remove.ts';

const SUBJECT_LENGTH = 72;

export interface LandRequest {
  readonly thread: string;
  readonly message?: string;
  /** The work is committed on the task's own branch, and the base is left alone. */
  readonly keepBranch?: boolean;
  /** Another base, from now on. */
  readonly onto?: string;
  /** The `tree` of the preview that the user agreed to. */
  readonly tree?: string;
  readonly yes?: boolean;
}

export function land(installation: Installation, { thread, message: given, keepBranch, onto, tree, yes }: LandRequest) {
  const { env } = installation;
  return withWork(installation, thread, async (stored, entry) => {
    const record = onto ? { ...stored, base: onto } : stored;
    const merge = await mergeWork(record, env);
    const { files, conflicts, base, work, landed } = merge;
    const checkout = keepBranch ? undefined : await checkoutOf(record, base, env);
    const message = given ?? cut((entry.name ?? titleOf(entry)).trim().split('\n')[0] ?? '', SUBJECT_LENGTH);
    const result = {
      ...{ preview: !yes, threadId: entry.id, worktree: presentWorktree(record), message, files },
      conflicts: keepBranch ? conflicts.filter((path) => record.marked?.includes(path)) : conflicts,
      inTheWay: checkout ? await findInTheWay(checkout, merge, env) : [],
      warnings: existsSync(record.path) ? [] : [`${record.path} is gone, so only what its branch has can land.`],
      tree: merge.tree,
      landed: false,
      commit: null as string | null,
    };
    if (files.length === 0 && conflicts.length === 0) {
      // The base may have got it by a merge, or just before a kill.
      writeWorktree(installation, { ...stored, landedAt: Date.now() });
      return { ...result, landed: landed !== undefined, commit: landed ?? null };
    }
    if (!yes || result.conflicts.length > 0) return result;
    if (tree && tree !== merge.tree)
      return { ...result, preview: true, warnings: ['It has changed since the preview, so nothing was committed.'] };
    if (!message.trim()) throw new CodexyError('usage', 'The commit has no message.', 'Write one.');
    if (keepBranch) return { ...result, ...(await commitOnBranch(installation, record, message)) };
    if (result.inTheWay.length > 0)
      throw new CodexyError(
        'local_changes',
        `Landing would overwrite your own changes in ${checkout}: ${cut(result.inTheWay.join(', '), 400)}.`,
        'Commit them, or move them away, first.',
      );
    const commit = await commitMerge(
      record,
      worktreeFolder(installation, 'stage', shortHash(record.commonFolder)),
      merge,
      message,
      env,
    );
    await new Git(record.commonFolder, env).run(['update-ref', landedRef(record), work]);
    const noted = writeWorktree(installation, { ...record, landings: [...(record.landings ?? []), { work, commit }] });
    await advance(record, merge, commit, env);
    // It has landed, even where the disk has no room to say when.
    attempt(() => writeWorktree(installation, { ...noted, landedAt: Date.now(), marked: undefined }));
    return { ...result, landed: true, commit };
  });
}

/** Brings the base into the task's worktree, and gives the message that asks the task to resolve the conflicts. */
export function markConflicts(installation: Installation, { thread }: { thread: string }): Promise<string> {
  return withWork(installation, thread, async (record) => {
    const merge = await mergeWork(record, installation.env);
    const { conflicts, base } = merge;
    if (conflicts.length === 0) throw new CodexyError('no_conflict', 'Nothing conflicts any more.', 'Land it.');
    await bringBaseIn(writeWorktree(installation, { ...record, marked: conflicts }).path, merge, installation.env);
    return `The branch ${base} has moved on, and has been merged into your working tree. These files conflict:

${conflicts.map((path) => `- ${path}`).join('\n')}

Resolve each so that it keeps the intent of both sides, and remove the conflict markers. A file with no markers is binary, or \
was deleted or renamed on one side: decide what should stand. Then run the tests. Do not stage or commit.`;
  });
}

async function commitOnBranch(installation: Installation, record: WorktreeRecord, message: string) {
  const { env } = installation;
  const git = new Git(record.path, env);
  const branch = record.branch ?? `codexy/${record.name}`;
  if (!record.branch) await git.run(['switch', '--quiet', '-C', branch]);
  const named = writeWorktree(installation, { ...record, branch });
  await git.run(['add', '--all']);
  const isCommitted = (await git.run(['diff', '--cached', '--quiet'], { answers: [1] })).exitCode === 0;
  const commit = await (isCommitted ? git.text(['rev-parse', 'HEAD']) : commitIn(record.path, record, message, env));
  // It has landed once somebody merges it.
  writeWorktree(installation, { ...named, landings: [...(record.landings ?? []), { work: commit, commit }] });
  return { worktree: presentWorktree(named), commit };
}

async function withWork<Result>(
  installation: Installation,
  thread: string,
  work: (record: WorktreeRecord, entry: CatalogEntry) => Promise<Result>,
) {
  const entry = resolveThread(installation.home, thread);
  const find = () => {
    const record = worktreeFinder(installation)(entry.cwd);
    if (record) return record;
    needFolder(entry.cwd, 'If its worktree was pruned, all its work has landed.');
    throw new CodexyError(
      'no_worktree',
      `The task has no worktree of its own: it works in ${entry.cwd}.`,
      'Commit there with git, or start a task with --worktree.',
    );
  };
  return withRepository(installation, find(), async () => {
    await refuseIfBusy(installation, entry);
    return work(find(), entry);
  });
}
