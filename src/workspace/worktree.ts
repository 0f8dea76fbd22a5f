// Makes and removes a linked working tree of the user's repository.

import { cpSync, existsSync, lstatSync, readFileSync, readlinkSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, CodexyError } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import type { Env } from '../base/paths.ts';
import { type Checkout, rebasedIn } from './checkout.ts';
import { Git } from './git.ts';
import { REPOSITORY_MODE } from './modes.ts';

const OLDEST_GIT = [2, 38] as const;
const INCLUDED = '.worktreeinclude';

/** `merge-tree --write-tree` came with that version. */
export async function needNewGit(git: Git): Promise<void> {
  const [, major = '', minor = ''] = /(\d+)\.(\d+)/.exec(await git.text(['version'])) ?? [];
  if ((Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) >= 0) return;
  throw new CodexyError(
    'git_too_old',
    `Worktrees need git ${OLDEST_GIT.join('.')}, and this is ${major}.${minor}.`,
    'Update git.',
  );
}

/** The branch that a checkout is on, from which a worktree can start and on which it can land. */
export async function baseOf(checkout: Checkout, env: Env): Promise<string> {
  const git = new Git(checkout.root, env);
  await needNewGit(git);
  if (rebasedIn(checkout.gitFolder))
    throw new CodexyError(
      'rebase_in_progress',
      `A rebase is in progress in ${checkout.root}.`,
      'Finish or abort it first.',
    );
  const branch = await git.text(['symbolic-ref', '--quiet', 'HEAD'], { answers: [1] });
  if (!branch)
    throw new CodexyError(
      'detached_head',
      'HEAD is detached, so the work would have no branch to land on.',
      'Check out a branch first.',
    );
  if (!(await git.text(['rev-parse', '--quiet', '--verify', 'HEAD'], { answers: [1] })))
    throw new CodexyError(
      'no_commit',
      'The repository has no commit to start a worktree from.',
      'Make the first commit.',
    );
  return branch.replace('refs/heads/', '');
}

/** The lock keeps `git worktree prune` from it while its disk is away. Gives what the user should know. */
export async function addWorktree(
  root: string,
  { path, branch, base }: Record<'path' | 'branch' | 'base', string>,
  env: Env,
): Promise<string[]> {
  const git = new Git(root, env);
  await git.run([
    'worktree',
    'add',
    '--quiet',
    '--no-track',
    '--lock',
    '--reason',
    'A codexy task works here',
    '-b',
    branch,
    path,
    `refs/heads/${base}`,
  ]);
  const named = existsSync(join(root, INCLUDED))
    ? await git.fields(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDED}`])
    : [];
  const ignoredIn = (folder: string, names: string[]) =>
    new Git(folder, env).fields(['check-ignore', '-z', '--stdin'], {
      input: names.map((name) => `${name}\0`).join(''),
      answers: [1],
    });
  const wanted = await ignoredIn(root, named);
  // One that only an uncommitted rule ignores would be committed from there.
  const ignored = await ignoredIn(path, wanted);
  for (const name of ignored) cpSync(join(root, name), join(path, name), { recursive: true, verbatimSymlinks: true });
  const isEdited = await git.text(['status', '--porcelain', '--ignore-submodules']);
  return [
    ignored.length < wanted.length && `Some files of ${INCLUDED} were not copied, since ${base} does not ignore them.`,
    isEdited && `What is uncommitted in ${root} is not in the worktree.`,
    existsSync(join(path, '.gitmodules')) &&
      'Its submodules are empty, and changes in them do not land. The worktreeSetup setting can fill them.',
  ].flatMap((warning) => warning || []);
}

/** The first thing in a worktree that no commit could hold: an ignored file that differs from the main checkout's, or a repository. */
export async function findUncommittable(path: string, root: string, env: Env): Promise<string | undefined> {
  const git = new Git(path, env);
  const links = (await git.fields(['ls-files', '-z', '--stage'])).flatMap((row) =>
    row.startsWith(REPOSITORY_MODE) ? row.slice(row.indexOf('\t') + 1) : [],
  );
  const others = await git.fields(['ls-files', '-z', '--others']);
  const unignored = new Set(await git.fields(['ls-files', '-z', '--others', '--exclude-standard']));
  const isUnwatched = (row: string) => /^[a-zS]/.test(row) && existsSync(join(path, row.slice(2)));
  const unwatched = (await git.fields(['ls-files', '-z', '-v'])).filter(isUnwatched).map((row) => row.slice(2));
  const contentOf = (file: string) =>
    attempt(() =>
      lstatSync(file).isSymbolicLink()
        ? readlinkSync(file, 'buffer')
        : lstatSync(file).isFile()
          ? readFileSync(file)
          : undefined,
    );
  const differs = (name: string) => {
    const [ours, theirs] = [contentOf(join(path, name)), contentOf(join(root, name))];
    return !ours || !theirs || !ours.equals(theirs);
  };
  return (
    links.find((name) => listFolder(join(path, name)).length > 0) ??
    [...unwatched, ...others].find((name) => name.endsWith('/') || (!unignored.has(name) && differs(name)))
  );
}

/** It is moved aside first, so that a tree which is half deleted is never taken for one with changes. */
export async function removeWorktree(commonFolder: string, path: string, env: Env): Promise<void> {
  if (existsSync(path)) renameSync(path, `${path}.removed`);
  rmSync(`${path}.removed`, { recursive: true, force: true });
  if (existsSync(commonFolder))
    await new Git(commonFolder, env).run(['worktree', 'remove', '--force', '--force', path], { answers: [128] });
}
