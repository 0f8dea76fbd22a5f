import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CodexyError, codeOf } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { type Env, resolvePath } from '../../base/paths.ts';
import { locateRollout, readRolloutHead, rolloutIdOf } from '../../codex/rollouts/files.ts';
import type { Subject } from './subject.ts';

const refusal = (problem: string, cause?: unknown) =>
  new CodexyError('bad_output', problem, 'Name another file to write.', { cause });

/** The absolute path of a file to export to. It is never a rollout: this thread's, under any name, or another's. */
export function checkOutput(named: string, env: Env, subject?: Subject): string {
  const path = resolvePath(named, env);
  if (!isFolder(dirname(path))) throw refusal(`${dirname(path)} is not a folder.`);
  const there = statSync(path, { throwIfNoEntry: false });
  if (there && !there.isFile()) throw refusal(`${path} is not a file.`);
  const source = subject?.path && locateRollout(subject.path);
  const read = source ? statSync(source) : undefined;
  const isSource = there && there.ino === read?.ino && there.dev === read.dev;
  if (isSource || rolloutIdOf(path) || (there && readRolloutHead(path))) {
    throw refusal(`${path} is a rollout, and writing there would destroy its thread.`);
  }
  return path;
}

/** Private to the user, and either whole or not at all. */
export async function writeOutput(path: string, pieces: Iterable<string>): Promise<void> {
  const draft = join(dirname(path), `.codexy-${randomUUID()}`);
  try {
    await writeFile(draft, pieces, { mode: 0o600, flag: 'wx' });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    throw refusal(`${path} cannot be written (${codeOf(cause)}).`, cause);
  }
}
