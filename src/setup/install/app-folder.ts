// Each install gets a new folder, since a codexy or a server that is running goes on loading files from its own.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { attempt } from '../../base/errors.ts';
import { listFolder, makePrivateFolder, writeRecord } from '../../base/files.ts';
import { codexyHome, type Env } from '../../base/paths.ts';

const PART = /^(?:release|engine)-(\d+)-/;

export const appFolder = (env: Env) => join(codexyHome(env), 'app');
export const recordPath = (env: Env) => join(appFolder(env), 'install.json');

/** Where the last install put the command. */
export function installedCommand(env: Env): string | undefined {
  return attempt(() => JSON.parse(readFileSync(recordPath(env), 'utf8')).command);
}

export function recordCommand(command: string, env: Env): void {
  const record = { formatVersion: 1, command };
  writeRecord(recordPath(env), record);
}

export function makePart(kind: 'release' | 'engine', env: Env): string {
  makePrivateFolder(appFolder(env));
  return mkdtempSync(join(appFolder(env), `${kind}-${process.pid}-`));
}

/** The folders that a process runs from, or that another installer is filling. Without `ps`, that cannot be known. */
export async function partsInUse(env: Env): Promise<string[] | undefined> {
  const parts = listParts(env);
  if (parts.length === 0) return [];
  const { stdout, failed } = await execa('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { reject: false });
  if (failed) return undefined;
  // The number in a folder's name is not enough: once its installer has ended, any process may get it.
  const installers = [...stdout.matchAll(/^ *(\d+) .*\binstall\.ts\b/gm)].map(([, pid]) => Number(pid));
  return parts.filter((part) => {
    const maker = Number(PART.exec(basename(part))?.[1]);
    return stdout.includes(`/${basename(part)}/`) || (maker !== process.pid && installers.includes(maker));
  });
}

/** Removes each folder that is not in use and holds none of the `needed` paths. */
export async function removeOldParts(needed: readonly (string | undefined)[], env: Env): Promise<void> {
  const kept = [...needed, ...((await partsInUse(env)) ?? listParts(env))];
  for (const part of listParts(env)) {
    if (!kept.some((path) => path?.includes(basename(part)))) rmSync(part, { recursive: true, force: true });
  }
}

function listParts(env: Env): string[] {
  return listFolder(appFolder(env))
    .filter((name) => PART.test(name))
    .map((name) => join(appFolder(env), name));
}
