// The two states of a folder that a review compares. A file's lines are read only when they are asked for.
import { join } from 'node:path';
import { codeOf } from '../../base/errors.ts';
import { needFolder } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { type ChangedFile, DIFF_OPTIONS, readChangedFiles } from '../../workspace/changes.ts';
import { isBinary, versionInTree, versionOnDisk } from '../../workspace/file-version.ts';
import { Git } from '../../workspace/git.ts';
import { Repository } from '../../workspace/repository.ts';
import { historiesOf, isCovered } from '../../workspace/restore-plan.ts';
import { isAmong } from '../../workspace/snapshot.ts';
import { differenceOf } from '../checkpoints/diff.ts';
import { shadowOf, snapshot, withStore } from '../checkpoints/store.ts';
import { latestSaved, type Point, pointAt, spansOf } from '../checkpoints/turns.ts';
import { worktreeFinder } from '../worktrees/records.ts';

export interface Comparison {
  readonly of: 'task' | 'uncommitted' | { readonly turn: number } | { readonly branch: string };
  readonly root: string;
  readonly before: string;
  /** The store of checkpoints that has both trees. Without it, `before` is the repository's and the disk is after. */
  readonly saved?: { readonly store: string; readonly after: string };
}

export async function compare(
  installation: Installation,
  cwd: string,
  points: readonly Point[],
  turn?: number,
): Promise<Comparison | undefined> {
  if (turn !== undefined) {
    const [found, { record }] = [await differenceOf(installation, points, turn), pointAt(points, turn)];
    if (!found || !record) return undefined;
    const [before, after] = found.trees;
    return { of: { turn }, root: record.root, before, saved: { store: record.store, after } };
  }
  const worktree = worktreeFinder(installation)(needFolder(cwd, 'Put it back.'));
  const place = latestSaved(points);
  if (worktree || !place) return inRepository(installation, cwd, worktree?.base ?? undefined);
  return withStore(installation, place, async (shadow) => {
    const now = await snapshot(installation, shadow);
    const [histories, entries, { uncovered }] = await Promise.all([
      historiesOf(shadow, spansOf(points, place, now)),
      shadow.entriesOf(now),
      shadow.extrasOf(now),
    ]);
    const isLeftOut = isAmong(uncovered);
    const covered = [...histories].filter(
      ([path, history]) => isCovered(history) && (entries.has(path) || !isLeftOut(path)),
    );
    const [before, after] = await Promise.all([
      shadow.treeWith(covered.map(([path, history]) => [path, history[0]?.before])),
      shadow.treeWith(covered.map(([path]) => [path, entries.get(path)])),
    ]);
    return { of: 'task', root: place.root, before, saved: { store: place.store, after } };
  });
}

/** Nothing outside a repository. */
async function inRepository({ env }: Installation, cwd: string, branch?: string): Promise<Comparison | undefined> {
  const repository = await Repository.open(cwd, env).catch((error) =>
    codeOf(error) === 'not_a_repository' ? undefined : Promise.reject(error),
  );
  if (!repository) return undefined;
  const { git, root } = repository;
  const parted = branch && (await git.text(['merge-base', `refs/heads/${branch}`, 'HEAD'], { answers: [1, 128] }));
  if (parted) return { of: { branch }, root, before: parted };
  const before = (await repository.commitOf('HEAD')) ?? (await repository.emptyTree());
  return { of: 'uncommitted', root, before };
}

const gitOf = async (installation: Installation, { root, saved }: Comparison) =>
  saved ? shadowOf(installation, { root, ...saved }).git : (await Repository.open(root, installation.env)).git;

async function diff(installation: Installation, comparison: Comparison, options: string[]): Promise<string[]> {
  const { before, saved } = comparison;
  const sides = saved ? ['diff-tree', '-r', before, saved.after] : ['diff', '--ignore-submodules=dirty', before];
  return (await gitOf(installation, comparison)).fields([...sides, '-z', ...DIFF_OPTIONS, ...options, '--']);
}

async function untracked({ env }: Installation, { root, saved }: Comparison): Promise<string[]> {
  const paths = saved ? [] : await new Git(root, env).fields(['ls-files', '--others', '--exclude-standard', '-z']);
  return paths.map((path) => path.replace(/\/$/, ''));
}

function textAt(root: string, path: string): string | undefined {
  const bytes = versionOnDisk(join(root, path))?.bytes;
  return bytes && !isBinary(bytes) ? bytes.toString() : undefined;
}

export async function filesOf(installation: Installation, comparison: Comparison): Promise<ChangedFile[]> {
  const [fields, others] = await Promise.all([
    diff(installation, comparison, ['--raw', '--numstat']),
    untracked(installation, comparison),
  ]);
  const files = new Map(readChangedFiles(fields).map((file) => [file.path, file]));
  for (const path of others) {
    const text = textAt(comparison.root, path);
    const added = text === undefined ? null : text.split('\n').length - Number(/(^|\n)$/.test(text.slice(-1)));
    // Git calls a file deleted that has only left its index.
    const known = files.get(path);
    files.set(path, { path, status: known ? 'modified' : 'added', added, removed: known?.removed ?? (added && 0) });
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files with `text`, in any case, in a line that changed. */
export async function filesWith(installation: Installation, comparison: Comparison, text: string): Promise<string[]> {
  const pattern = text.replace(/[\\^$.*+?()[{|]/g, '\\$&');
  const tracked = await diff(installation, comparison, ['--name-only', '--regexp-ignore-case', `-G${pattern}`]);
  const hasIt = (path: string) => textAt(comparison.root, path)?.toLowerCase().includes(text.toLowerCase());
  return [...tracked, ...(await untracked(installation, comparison)).filter(hasIt)];
}

export async function versionsOf(
  installation: Installation,
  comparison: Comparison,
  { path, from = path }: Pick<ChangedFile, 'path' | 'from'>,
) {
  const { root, saved } = comparison;
  const git = await gitOf(installation, comparison);
  const [before, after] = await Promise.all([
    versionInTree(git, comparison.before, from),
    saved ? versionInTree(git, saved.after, path) : versionOnDisk(join(root, path)),
  ]);
  return { before, after };
}
