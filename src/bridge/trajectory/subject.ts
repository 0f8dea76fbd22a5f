import { basename } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { resolvePath } from '../../base/paths.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import { homeOf, locateRollout, readRolloutHead } from '../../codex/rollouts/files.ts';
import type { Reading } from '../../codex/rollouts/read.ts';
import { currentPath } from '../../codex/rollouts/segments.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { resolveThread } from '../threads/stored.ts';

/** The thread or the file that a trajectory is of. */
export interface Subject {
  readonly home: string;
  readonly id?: string;
  readonly name?: string;
  /** Missing for a task that Codex has not written yet. */
  readonly path?: string;
  /** It was named as a file, so it stays on that file when the thread goes on in another. */
  readonly isFile: boolean;
}

/** A reference that reads as a rollout's name is a file. Any other is a thread first, and a file failing that. */
export async function findSubject({ home, env }: Installation, reference: string): Promise<Subject> {
  const path = resolvePath(reference, env);
  if (/\.jsonl(\.zst)?$/.test(basename(path))) return fileSubject(path);
  try {
    return await threadSubject(home, reference);
  } catch (error) {
    if (error instanceof CodexyError && (locateRollout(path) || reference.includes('/'))) return fileSubject(path);
    throw error;
  }
}

export function identityOf(subject: Subject, reading?: Reading): Trajectory['thread'] {
  const { id = subject.id, name, cwd, model } = reading?.thread ?? {};
  const { parentId, forkedFromId, agentName } = reading?.head ?? {};
  return { id, name: subject.name ?? name ?? agentName, cwd, model, parentId, forkedFromId };
}

function fileSubject(named: string): Subject {
  const path = currentPath(named);
  return { home: homeOf(path), id: readRolloutHead(path)?.id, path, isFile: true };
}

export async function threadSubject(home: string, reference: string): Promise<Subject> {
  try {
    const { id, name, agentName, path } = resolveThread(home, reference);
    return { home, id, name: name ?? agentName ?? undefined, path, isFile: false };
  } catch (error) {
    // A new task is known only by its lock until its first turn.
    const id = reference.trim().toLowerCase();
    if (await isHeld({ home, id })) return { home, id, isFile: false };
    throw error;
  }
}

/** Missing for a new task, which has its lock, and perhaps a path, before it has a file. */
export const pathToRead = ({ path }: Subject, held: boolean) =>
  path && (locateRollout(path) || !held) ? path : undefined;

export const isHeld = async ({ home, id = '' }: Pick<Subject, 'home' | 'id'>) =>
  (await findHolders(home))?.has(id) ?? false;
