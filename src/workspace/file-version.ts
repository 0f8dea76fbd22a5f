// One file as it is on the disk or in a tree.

import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../base/errors.ts';
import type { Git } from './git.ts';
import { LINK_MODE, modeOf, REPOSITORY_MODE } from './modes.ts';
import { LARGEST_FILE } from './snapshot.ts';

export interface FileVersion {
  /** Git's: a plain file, an executable, a link or a repository. */
  readonly mode: string;
  /** Missing for a repository, and for a file that is too large or cannot be read. */
  readonly bytes?: Buffer;
  /** It differs whenever the mode or the bytes do. */
  readonly id: string;
}

const versionOf = (mode: string, bytes: Buffer | undefined, otherwise: string): FileVersion => ({
  mode,
  bytes,
  id: `${mode} ${bytes ? createHash('sha1').update(bytes).digest('hex') : otherwise}`,
});

export const idOf = (version: FileVersion | undefined) => version?.id ?? 'none';
export const isBinary = (bytes: Buffer) => bytes.subarray(0, 8000).includes(0);

export function versionOnDisk(path: string): FileVersion | undefined {
  const stats = attempt(() => lstatSync(path));
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return versionOf(LINK_MODE, readlinkSync(path, 'buffer'), '');
  if (!stats.isFile()) return attempt(() => lstatSync(`${path}/.git`)) && versionOf(REPOSITORY_MODE, undefined, '');
  const bytes = stats.size <= LARGEST_FILE ? attempt(() => readFileSync(path)) : undefined;
  return versionOf(modeOf(stats), bytes, `${stats.size} ${stats.mtimeMs}`);
}

/** With the line ends that a checkout would give it. */
export async function versionInTree(git: Git, tree: string, path: string): Promise<FileVersion | undefined> {
  const [row = ''] = await git.fields(['ls-tree', '-l', '-z', tree, '--', `:(literal)${path}`]);
  const [mode = '', type, blob = '', size] = row.split(/\s+/);
  if (!row || type === 'tree') return undefined;
  if (!(Number(size) <= LARGEST_FILE)) return versionOf(mode, undefined, blob);
  const how = mode === LINK_MODE ? ['blob'] : ['--filters', `--path=${path}`];
  return versionOf(mode, (await git.run(['cat-file', ...how, blob])).output, blob);
}
