// Codex archives and unarchives by moving a rollout and then updating its index. A server that dies in between leaves a
// thread that it can no longer resume, archive or unarchive, and none of its calls mends that.
import { basename, dirname, join } from 'node:path';
import { quote } from 'shlex';
import { CodexyError } from '../base/errors.ts';
import { readIndexEntry } from './catalog-index.ts';
import type { Lifecycle } from './lifecycle.ts';
import { listRollouts, locateRollout } from './rollouts/files.ts';

/** The command that puts the rollout back where the index expects it. */
function repairOf(home: string, id: string): string | undefined {
  const indexed = readIndexEntry(home, id);
  if (!indexed?.path.startsWith(join(home, '/')) || locateRollout(indexed.path)) return undefined;
  const file = listRollouts(home).find(({ threadId }) => threadId === id);
  const isHalfMoved =
    file && file.archived !== indexed.archived && basename(file.path).startsWith(basename(indexed.path));
  return isHalfMoved ? `mv ${quote(file.path)} ${quote(join(dirname(indexed.path), '/'))}` : undefined;
}

export async function refuseIfHalfMoved(home: string, engine: Lifecycle, id: string): Promise<void> {
  if (!repairOf(home, id)) return;
  // The move may still be under way.
  await engine.catchUp(id);
  const repair = repairOf(home, id);
  if (!repair) return;
  const problem = `Codex stopped halfway through moving thread ${id}. Its history is whole, but not where Codex looks.`;
  throw new CodexyError('half_moved', problem, `Put it back, then try again: ${repair}`);
}
