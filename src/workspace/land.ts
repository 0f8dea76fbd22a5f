// Makes a commit as the user would, with their identity, signing and hooks, and moves the base branch to it.
import { existsSync, lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, CodexyError, codeOf } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import type { Env } from '../base/paths.ts';
import { branchIn, findCheckout, rebasedIn } from './checkout.ts';
import { Git, NO_PROGRAMS } from './git.ts';
import { fastForward, type Merge } from './merge.ts';
import { isAmong } from './snapshot.ts';
import { removeWorktree } from './worktree.ts';

interface Repository {
  readonly repository: string;
  readonly commonFolder: string;
}

/** The ignored folders from which hooks run their tools. They get to see no other. */
const TOOL_FOLDER = /(^|\/)(node_modules|\.?venv|vendor)\/$/;

const asUser = (folder: string, env: Env, config = {}) =>
  new Git(folder, env, config, { GIT_ALLOW_PROTOCOL: env.GIT_ALLOW_PROTOCOL });

/** Where the base is checked out, if anywhere. */
export async function checkoutOf(
  { repository, commonFolder }: Repository,
  base: string,
  env: Env,
): Promise<string | undefined> {
  const linked = listFolder(join(commonFolder, 'worktrees')).map((name) => join(commonFolder, 'worktrees', name));
  if ([commonFolder, ...linked].some((folder) => rebasedIn(folder) === `refs/heads/${base}`))
    throw new CodexyError('rebase_in_progress', `A rebase of ${base} is in progress.`, 'Finish or abort it first.');
  if (branchIn(findCheckout(repository)?.gitFolder ?? '') === base) return repository;
  const rows = await new Git(commonFolder, env).fields(['worktree', 'list', '--porcelain', '-z']);
  const folder = rows[rows.indexOf(`branch refs/heads/${base}`) - 2]?.slice('worktree '.length);
  return folder && existsSync(folder) ? folder : undefined;
}

/** The files that the landing would change, and that are edited, untracked or ignored in that checkout. */
export async function findInTheWay(checkout: string, { files }: Merge, env: Env): Promise<string[]> {
  const rows = await new Git(checkout, env).fields([
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=no',
  ]);
  const isEdited = isAmong(rows.map((row) => row.slice(3)));
  const isTaken = (path: string) => attempt(() => !lstatSync(join(checkout, path)).isDirectory());
  return files.flatMap(({ path, from, status }) =>
    [path, ...(from ? [from] : [])].filter(
      (name) => isEdited(name) || (name === path && (from || status === 'added') && isTaken(name)),
    ),
  );
}

/** The hooks are those of the user's own checkout, where a relative `core.hooksPath` has what was installed. */
export async function commitIn(folder: string, { repository }: Repository, message: string, env: Env): Promise<string> {
  const hooks = await new Git(repository, env, {}).text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
  const git = asUser(folder, env, { 'core.hooksPath': hooks });
  await git.run(['commit', '--quiet', '--file=-'], { input: message, runsHooks: true }).catch((error) => {
    if (codeOf(error) !== 'git_failed') throw error;
    throw new CodexyError(
      'commit_refused',
      'Nothing was committed: a hook, signing or git itself refused.',
      error.message,
    );
  });
  return git.text(['rev-parse', 'HEAD']);
}

/** Commits the merge in a checkout of its own at `stage`, so that the hooks see just what lands, and can spoil nothing. */
export async function commitMerge(
  place: Repository,
  stage: string,
  { baseCommit, tree, files }: Merge,
  message: string,
  env: Env,
): Promise<string> {
  const { repository, commonFolder } = place;
  const main = new Git(repository, env);
  await removeWorktree(commonFolder, stage, env);
  try {
    await main.run(['worktree', 'add', '--quiet', '--detach', '--no-checkout', stage, baseCommit]);
    const git = asUser(stage, env, NO_PROGRAMS);
    await git.run(['read-tree', '--reset', '-u', tree]);
    const ignored = await main.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
    const link = (name: string) => attempt(() => symlinkSync(join(repository, name), join(stage, name)) ?? true);
    const links = ignored.flatMap((name) => (TOOL_FOLDER.test(name) ? name.slice(0, -1) : [])).filter(link);
    const commit = await commitIn(stage, place, message, env);
    const committed = new Set(await git.fields(['diff-tree', '-r', '-z', '--name-only', baseCommit, commit]));
    const [added, dropped] = [
      links.find((name) => committed.has(name)),
      files.find(({ path }) => !committed.has(path)),
    ];
    const change = added ? `staged the ignored folder ${added}` : dropped && `took ${dropped.path} out of the commit`;
    if (change)
      throw new CodexyError(
        'commit_refused',
        `A hook ${change}, so nothing has landed.`,
        'Discard or ignore that, or keep the branch.',
      );
    return commit;
  } finally {
    await removeWorktree(commonFolder, stage, env);
  }
}

/** It fails, and changes nothing, where the base has moved or local work is in the way. */
export async function advance(place: Repository, { base, baseCommit }: Merge, commit: string, env: Env): Promise<void> {
  const checkout = await checkoutOf(place, base, env);
  if (checkout) await fastForward(asUser(checkout, env), commit);
  else
    await asUser(place.commonFolder, env).run(
      ['update-ref', '-m', 'codexy: land', `refs/heads/${base}`, commit, baseCommit],
      { runsHooks: true },
    );
}
