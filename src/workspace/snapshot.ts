import { accessSync, constants, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { attempt, CodexyError, codeOf } from '../base/errors.ts';
import { readRecord, writeRecord } from '../base/files.ts';
import type { Env } from '../base/paths.ts';
import { DAY_MS, formatNumber } from '../base/text.ts';
import { findCheckout, isInside } from './checkout.ts';
import { Git } from './git.ts';
import { finishRestore } from './restore.ts';
import type { Extras, Shadow } from './shadow.ts';

export const LARGEST_FILE = 10 * 1024 * 1024;
const MOST_FILES = 200_000;
/** No turn should wait longer to hear that its folder is too large. */
const LISTING_MS = 20_000;
/** A first snapshot that runs out of time keeps what it has saved by then. */
const FILES_PER_STEP = 20_000;

const IGNORED_IN_INDEX = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];

export interface SnapshotOptions {
  readonly env: Env;
  /** Folders that are never saved, such as the one that holds the store. */
  readonly excluded: readonly string[];
  readonly mostBytes: number;
}

interface Latest {
  readonly snapshot?: string;
  readonly extras?: Extras;
  /** Finding out that a folder is too large takes long, so it is not tried again at once under the same rules. */
  readonly refusal?: { readonly reason: string; readonly at: number; readonly rules: string };
}

const tooLarge = (reason: string) =>
  new CodexyError('folder_too_large', reason, 'Ignore what is generated, in a .gitignore.');

/** Saves the folder as it is now, and gives the snapshot's commit. */
export async function takeSnapshot(shadow: Shadow, options: SnapshotOptions): Promise<string> {
  const git = shadow.prepare();
  await finishRestore(shadow);
  const path = join(shadow.treeFolder, 'latest.json');
  const latest = readRecord<Latest>(path) ?? {};
  const rules = `${options.mostBytes} ${attempt(() => lstatSync(join(shadow.root, '.gitignore')).mtimeMs)}`;
  if (latest.refusal?.rules === rules && Date.now() - latest.refusal.at < DAY_MS / 24)
    throw tooLarge(latest.refusal.reason);
  try {
    const { isChanged, extras } = await stage(shadow, git, latest.extras, options);
    const isHead = latest.snapshot && readFileSync(join(shadow.treeFolder, 'HEAD'), 'utf8').startsWith(latest.snapshot);
    if (isHead && !isChanged && JSON.stringify(extras) === JSON.stringify(latest.extras)) return latest.snapshot;
    const snapshot = await shadow.commit(await git.text(['write-tree']), extras);
    shadow.setHead(snapshot);
    writeRecord(path, { formatVersion: 1, snapshot, extras });
    return snapshot;
  } catch (error) {
    if (codeOf(error) !== 'too_large' && codeOf(error) !== 'folder_too_large') throw error;
    const reason =
      error instanceof CodexyError && error.code === 'folder_too_large'
        ? error.problem
        : `${shadow.root} has too many files to list.`;
    writeRecord(path, { formatVersion: 1, ...latest, refusal: { reason, at: Date.now(), rules } });
    throw tooLarge(reason);
  }
}

/** Brings the index up to date. */
async function stage(
  shadow: Shadow,
  git: Git,
  before: Extras | undefined,
  { env, excluded, mostBytes }: SnapshotOptions,
) {
  const { root } = shadow;
  const ours = excluded.filter((folder) => isInside(root, folder)).map((folder) => `${relative(root, folder)}/`);
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const [forced, nowIgnored, rows] = await Promise.all([
    followRepository(shadow, env),
    git.fields(IGNORED_IN_INDEX),
    git.fields([...status, '--', '.', ...ours.map((folder) => `:(exclude,literal)${folder}`)], {
      timeoutMs: LISTING_MS,
    }),
  ]);
  const pathsOf = (state: RegExp) => rows.filter((row) => state.test(row)).map((row) => row.slice(3));
  const isForced = isAmong(forced);
  const dropped = new Set(nowIgnored.filter((path) => !isForced(path)));
  const uncovered = [
    ...ours,
    ...pathsOf(/^!!/),
    ...[...dropped].filter((path) => attempt(() => lstatSync(join(root, path)))),
  ];
  const gone = [...new Set([...pathsOf(/^.D/), ...dropped])];
  const isLeftOut = isAmong(uncovered);
  const candidates = [...pathsOf(/^.[^ D!]/).filter((path) => !dropped.has(path)), ...forced.filter(isLeftOut)];
  if (filesInIndex(shadow) + pathsOf(/^\?\?/).length - gone.length > MOST_FILES)
    throw tooLarge(`${root} has over ${formatNumber(MOST_FILES)} files.`);

  const permissions = { ...before?.permissions };
  const [saved, umask] = [[] as string[], process.umask()];
  let bytes = 0;
  for (const path of candidates) {
    const stats = attempt(() => lstatSync(join(root, path)));
    const isReadable = () => attempt(() => accessSync(join(root, path), constants.R_OK) ?? true);
    if (!stats?.isSymbolicLink() && !(stats?.isFile() && stats.size <= LARGEST_FILE && isReadable())) {
      if (stats || path.includes('\ufffd')) uncovered.push(stats?.isDirectory() ? join(path, '/') : path);
      if (!path.endsWith('/')) gone.push(path);
      continue;
    }
    saved.push(path);
    bytes += stats.size;
    const usual = (stats.mode & 0o100 ? 0o777 : 0o666) & ~umask;
    if (stats.isFile() && (stats.mode & 0o7777) !== usual) permissions[path] = stats.mode & 0o7777;
    else delete permissions[path];
  }
  if (bytes > mostBytes) throw tooLarge(`The files of ${root} are larger than the store may be.`);
  for (const path of gone) delete permissions[path];

  const update = (option: string[], paths: string[]) =>
    git.run(['update-index', '-z', ...option, '--stdin'], { input: paths.map((path) => `${path}\0`).join('') });
  if (gone.length > 0) await update(['--force-remove'], gone);
  for (let at = 0; at < saved.length; at += FILES_PER_STEP)
    await update(['--add', '--remove', '--replace'], saved.slice(at, at + FILES_PER_STEP));
  const isChanged = saved.length + dropped.size > 0 || rows.some((row) => !/^(!!|\?\?)/.test(row));
  return { isChanged, extras: { uncovered: uncovered.sort(), permissions } };
}

/** Takes over what the user's repository ignores, and gives the files that it tracks although they are ignored. */
async function followRepository({ root, store }: Shadow, env: Env): Promise<string[]> {
  const checkout = findCheckout(root);
  if (checkout?.root !== root) return [];
  writeFileSync(
    join(store, 'info/exclude'),
    attempt(() => readFileSync(join(checkout.commonFolder, 'info/exclude'))) ?? '',
  );
  return new Git(root, env).fields(IGNORED_IN_INDEX).catch(() => []);
}

/** The index begins with a signature, a version and this count. */
function filesInIndex({ treeFolder }: Shadow): number {
  return attempt(() => readFileSync(join(treeFolder, 'index')).readUInt32BE(8)) ?? 0;
}

/** Tells whether a path is one of these, or lies in one of these folders. */
export function isAmong(paths: readonly string[]): (path: string) => boolean {
  const all = new Set(paths);
  return (path) =>
    all.has(path) || [...`${path}/`.matchAll(/\//g)].some(({ index }) => all.has(`${path.slice(0, index)}/`));
}
