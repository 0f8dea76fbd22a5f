import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { quote } from 'shlex';
import { CodexyError } from '../../base/errors.ts';
import { canWriteIn } from '../../base/files.ts';
import { codexyHome, type Env } from '../../base/paths.ts';

const HEAD = "#!/bin/sh\n# Written by codexy's installer.\n";

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });
const isLauncher = (path: string) => entryAt(path)?.isFile() && readFileSync(path, 'utf8').startsWith(HEAD);

/** Refuses a place where the command cannot go. */
export function checkLauncherPath(path: string): void {
  if (!canWriteIn(dirname(path))) {
    const problem = `${dirname(path)} is not a folder that the installer can write in.`;
    throw new CodexyError('bad_bin_dir', problem, 'Choose another with --bin-dir.');
  }
  if (!entryAt(path) || isLauncher(path)) return;
  const problem = `${path} exists, and this installer did not write it.`;
  throw new CodexyError('command_exists', problem, 'Remove it, or choose another folder with --bin-dir.');
}

/** Switches the command to `release` in one step. */
export function writeLauncher(path: string, release: string, env: Env): void {
  const home = env.CODEXY_HOME ? `[ -n "$CODEXY_HOME" ] || export CODEXY_HOME=${quote(codexyHome(env))}\n` : '';
  writeFileSync(path, `${HEAD}${home}exec node ${quote(join(release, 'bin', 'codexy.js'))} "$@"\n`, { mode: 0o755 });
}

export function removeLauncher(path: string): boolean {
  if (!isLauncher(path)) return false;
  rmSync(path);
  return true;
}
