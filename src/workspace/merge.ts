// What a worktree's files would make of its base branch. It changes no checkout and no branch.
import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import { type ChangedFile, DIFF_OPTIONS, readChangedFiles } from './changes.ts';
import { findCheckout, rebasedIn } from './checkout.ts';
import { Git, OWN_IDENTITY } from './git.ts';
import { needNewGit } from './worktree.ts';

export interface Work {
  readonly path: string;
  readonly commonFolder: string;
  readonly branch: string | null;
  readonly base: string | null;
  /** Each is written before the base moves, and counts only while its commit is on the base. `work` has the task's files. */
  readonly landings?: readonly { readonly work: string; readonly commit: string }[];
  /** The files into which conflict markers were put for the task to resolve. */
  readonly marked?: readonly string[];
}

export interface Merge {
  readonly base: string;
  readonly baseCommit: string;
  /** The worktree's own commit, and one on top of it with its files as they are. */
  readonly head: string;
  readonly work: string;
  readonly tree: string;
  readonly files: ChangedFile[];
  readonly conflicts: string[];
  /** Nothing would be lost with its branch: the base or a landing has all its files and commits. */
  readonly isSpent: boolean;
  /** The commit of the last landing. */
  readonly landed?: string;
}

const CONFLICT_MARK = /^<{7} .*^>{7} /ms;

const commitTree = (git: Git, tree: string, parents: readonly string[], message: string) =>
  git.text(['commit-tree', '--no-gpg-sign', tree, ...[...new Set(parents)].flatMap((parent) => ['-p', parent])], {
    input: message,
    env: OWN_IDENTITY,
  });

export async function mergeWork(given: Work, env: Env): Promise<Merge> {
  const { path, commonFolder, base, landings = [], marked = [] } = given;
  const git = new Git(commonFolder, env);
  await needNewGit(git);
  const tipOf = async (branch: string | null) =>
    branch ? git.text(['rev-parse', '--quiet', '--verify', `refs/heads/${branch}`], { answers: [1] }) : '';
  const isOn = async (tip: string, commit: string) =>
    (await git.run(['merge-base', '--is-ancestor', commit, tip], { answers: [1, 128] })).exitCode === 0;
  const baseCommit = await tipOf(base);
  if (!base || !baseCommit)
    throw new CodexyError(
      'no_base',
      `There is no branch ${base ?? 'checked out'} to land on.`,
      base ? 'Name another: codexy land THREAD --onto BRANCH.' : 'Check one out in the main checkout.',
    );
  const { head, files: ownTree } = existsSync(path)
    ? await readFiles(path, env)
    : await tipOf(given.branch).then((tip) => ({ head: tip, files: `${tip}^{tree}` }));
  if (!head)
    throw new CodexyError(
      'no_worktree',
      `The worktree ${path} is gone, and so is its branch.`,
      '`codexy diff` may still show what it changed.',
    );

  let last: (typeof landings)[number] | undefined;
  // After an amend or a rebase, the base has the same change under another commit.
  const isCopied = async (commit: string) =>
    (await git.text(['cherry', baseCommit, commit, `${commit}^`], { answers: [128] })).startsWith('-');
  for (const landing of landings)
    if ((await isOn(baseCommit, landing.commit)) || (await isCopied(landing.commit))) last = landing;
  // A landing is a squash, so git must be told that both sides have what it landed.
  const shared = last && !(await isOn(head, last.commit)) ? [last.work] : [];
  const isAllLanded = last && !existsSync(path) && (await isOn(last.work, head));
  const work =
    last && isAllLanded ? last.work : await commitTree(git, ownTree, [head, ...shared], 'The work of a task');
  const theirs =
    shared.length > 0 ? await commitTree(git, `${baseCommit}^{tree}`, [baseCommit, ...shared], base) : baseCommit;
  const [tree = '', ...clashing] = await git.fields(
    ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', work, theirs],
    { answers: [1] },
  );
  const unresolved: string[] = [];
  for (const name of marked)
    if (CONFLICT_MARK.test(await git.text(['cat-file', 'blob', `${work}:${name}`], { answers: [128] })))
      unresolved.push(name);
  const sides = clashing.length > 0 ? [`${theirs}...${work}`] : [baseCommit, tree];
  const files = readChangedFiles(
    await git.fields(['diff', '-z', '--raw', '--numstat', ...DIFF_OPTIONS, ...sides, '--']),
  );
  const conflicts = [...new Set([...clashing, ...unresolved])];
  const isSpent =
    files.length + conflicts.length === 0 &&
    ((await isOn(baseCommit, head)) || (last !== undefined && (await isOn(last.work, head))));
  return { base, baseCommit, head, work, tree, files, conflicts, isSpent, landed: last?.commit };
}

/** As `git add -A` would stage them, in an index of its own. */
async function readFiles(path: string, env: Env): Promise<{ head: string; files: string }> {
  const checkout = findCheckout(path);
  if (checkout?.root !== path)
    throw new CodexyError(
      'no_worktree',
      `${path} is no longer a worktree.`,
      'Run `git worktree repair` in the main checkout.',
    );
  if (rebasedIn(checkout.gitFolder) || existsSync(join(checkout.gitFolder, 'MERGE_HEAD')))
    throw new CodexyError(
      'rebase_in_progress',
      `A rebase or a merge is in progress in ${path}.`,
      'Finish or abort it first.',
    );
  const index = join(checkout.gitFolder, `index-${randomUUID()}`);
  const git = new Git(path, env, undefined, { GIT_INDEX_FILE: index });
  try {
    cpSync(join(checkout.gitFolder, 'index'), index, { preserveTimestamps: true });
    const nested = (await git.fields(['ls-files', '-z', '--others', '--exclude-standard'])).find((name) =>
      name.endsWith('/'),
    );
    if (nested)
      throw new CodexyError(
        'nested_repository',
        `${join(path, nested)} is a repository of its own, whose files cannot land.`,
        'Remove it, ignore it or make it a submodule.',
      );
    await git.run(['add', '--all']);
    return { head: await git.text(['rev-parse', 'HEAD']), files: await git.text(['write-tree']) };
  } finally {
    rmSync(index, { force: true });
  }
}

/** Puts the uncommitted files on the worktree's branch, with no hook. Neither step changes a file. */
export async function saveWork(path: string, { head, work }: Merge, env: Env): Promise<void> {
  const git = new Git(path, env);
  await git.run(['update-ref', '-m', 'codexy: save the work', 'HEAD', work, head]);
  await git.run(['reset', '--quiet']);
}

/** Merges the base into the worktree, with markers where they conflict. A sandboxed task could not do that itself. */
export async function bringBaseIn(path: string, merge: Merge, env: Env): Promise<void> {
  const git = new Git(path, env);
  await saveWork(path, merge, env);
  await fastForward(
    git,
    await commitTree(git, merge.tree, [merge.work, merge.baseCommit], `Merge ${merge.base}, with its conflicts marked`),
  );
}

/** It keeps unrelated edits, and refuses to change a file that is edited, untracked or ignored. */
export const fastForward = (git: Git, commit: string) =>
  git.run(
    ['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures', commit],
    { runsHooks: true },
  );
