// Writes files back. Each step checks what it replaces, so doing it twice, or after the user has gone on, harms nothing.

import { createHash } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attempt, CodexyError, messageOf } from '../base/errors.ts';
import { readRecord, writeRecord } from '../base/files.ts';
import { isInside } from './checkout.ts';
import { EXECUTABLE_MODE, LINK_MODE, modeOf } from './modes.ts';
import type { Entry, Shadow } from './shadow.ts';

export interface Step {
  readonly path: string;
  /** What must be there, and what is to be there. Each is missing for no file. */
  readonly from?: Entry;
  readonly to?: Entry;
  readonly permissions?: number;
  /** Without it, a file that is there keeps those that it has. */
  readonly resetsPermissions?: boolean;
  /** It stays although it is left empty, since the task works there. */
  readonly keptFolder?: string;
}

const TEMPORARY = '.codexy-restore.tmp';

export const isSame = (a?: Entry, b?: Entry) => a?.blob === b?.blob && a?.mode === b?.mode;

const journalOf = ({ treeFolder }: Shadow) => join(treeFolder, 'restore.json');

/** Gives the paths that were left alone, since they have changed again. The caller keeps the blobs of `steps`. */
export function restore(shadow: Shadow, steps: readonly Step[]): Promise<string[]> {
  writeRecord(journalOf(shadow), { formatVersion: 1, steps });
  return finishRestore(shadow);
}

/** Finishes a restore that a kill cut short. One that fails is not taken up again by itself. */
export async function finishRestore(shadow: Shadow): Promise<string[]> {
  const steps = readRecord<{ steps: Step[] }>(journalOf(shadow))?.steps ?? [];
  const left: string[] = [];
  const failures: string[] = [];
  // Deletions come first: they make room for a file where a folder was, and for a name in another case.
  for (const step of [...steps.filter(({ to }) => !to), ...steps.filter(({ to }) => to)]) {
    const isDone = await apply(shadow, step).catch((error) => failures.push(`${step.path} (${messageOf(error)})`));
    if (!isDone) left.push(step.path);
  }
  if (steps.length > 0) rmSync(journalOf(shadow), { force: true });
  if (failures.length === 0) return left;
  const problem = `These files could not be restored, and are as they were: ${failures.slice(0, 5).join(', ')}.`;
  throw new CodexyError('not_restored', problem, 'Correct that, then undo this rewind and do it again.');
}

async function apply(
  shadow: Shadow,
  { path, from, to, permissions, resetsPermissions, keptFolder = '/' }: Step,
): Promise<boolean> {
  const { root } = shadow;
  const whole = join(root, path);
  const parents = [...path.matchAll(/\//g)].map(({ index }) => join(root, path.slice(0, index)));
  // A link in the way would lead out of the folder.
  if (parents.some((parent) => statsOf(parent)?.isDirectory() === false)) return !to;
  const temporary = join(dirname(whole), TEMPORARY);
  rmSync(temporary, { force: true });
  const stats = statsOf(whole);
  if (to && stats?.isDirectory() && !removeIfHollow(whole)) return false;
  if (!to && stats?.isDirectory()) return true;
  if (!isSame(entryAt(whole), from)) return isSame(entryAt(whole), to);
  if (!to) {
    rmSync(whole, { force: true });
    for (const parent of parents.reverse()) if (!isInside(parent, keptFolder)) attempt(() => rmdirSync(parent));
    return true;
  }
  const content = await shadow.read(to.blob);
  mkdirSync(dirname(whole), { recursive: true });
  try {
    if (to.mode === LINK_MODE) symlinkSync(content, temporary);
    else
      await writeFile(
        temporary,
        content,
        to,
        !resetsPermissions && stats?.isFile() && from?.mode === to.mode ? stats.mode & 0o7777 : permissions,
      );
    // The user's editor may have saved in the meantime.
    if (!isSame(entryAt(whole), from)) return false;
    renameSync(temporary, whole);
    return true;
  } finally {
    rmSync(temporary, { force: true });
  }
}

async function writeFile(
  path: string,
  content: Buffer,
  { mode }: Entry,
  permissions: number | undefined,
): Promise<void> {
  const isExecutable = mode === EXECUTABLE_MODE;
  const file = await open(path, 'wx', permissions ?? (isExecutable ? 0o777 : 0o666));
  try {
    await file.writeFile(content);
    if (permissions !== undefined && Boolean(permissions & 0o100) === isExecutable) await file.chmod(permissions);
    else await file.chmod((isExecutable ? 0o777 : 0o666) & ~process.umask());
    await file.sync();
  } finally {
    await file.close();
  }
}

const statsOf = (path: string) => attempt(() => lstatSync(path));

/** As a snapshot would have it. What is neither a file nor a link is the same as no entry ever is. */
function entryAt(path: string): Entry | undefined {
  const stats = statsOf(path);
  if (!stats) return undefined;
  if (!stats.isFile() && !stats.isSymbolicLink()) return { mode: '', blob: '' };
  const content = stats.isFile() ? readFileSync(path) : readlinkSync(path, 'buffer');
  const blob = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
  return { mode: modeOf(stats), blob };
}

/** Removes a folder that holds nothing but folders. */
function removeIfHollow(folder: string): boolean {
  const isHollow = readdirSync(folder, { withFileTypes: true }).every(
    (child) => child.isDirectory() && removeIfHollow(join(folder, child.name)),
  );
  if (isHollow) rmdirSync(folder);
  return isHollow;
}
