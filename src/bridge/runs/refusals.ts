import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import { countQueued } from '../../codex/queue-count.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import { isRunning } from '../../thread/task.ts';
import { Records } from '../bin/records.ts';
import { readPresence } from '../inspect/presence.ts';
import { liveRuns, RunStore } from './run-store.ts';

const toQueue = (threadId: string) => `codex_queue (\`codexy queue ${threadId}\`)`;

export function secondWriter(threadId: string, writer = 'another Codex process'): CodexyError {
  const problem = `Thread ${threadId} already has an active writer: ${writer}.`;
  return new CodexyError('thread_held', problem, `Hand the message to that writer with ${toQueue(threadId)}.`);
}

/** Refuses a thread that is put away or gone. */
export function checkResumable(installation: Installation, { id, archived, path }: CatalogEntry): void {
  if (archived) {
    const binned = new Records(installation).holding(id);
    const [place, command] = binned
      ? ['in the recycle bin', `bin restore ${binned.id}`]
      : ['archived', `unarchive ${id}`];
    throw new CodexyError('thread_archived', `Thread ${id} is ${place}.`, `Run \`codexy ${command}\` and send again.`);
  }
  if (!locateRollout(path)) {
    const problem = `The rollout of thread ${id} is missing: ${path}.`;
    throw new CodexyError('rollout_missing', problem, 'Put that file back, or send to a new thread.');
  }
}

/**
 * Refuses a thread that has a writer, or a queue that a run would damage. Says whether the shared server has it at rest,
 * which is no obstacle to a run that `goesThere`, or that follows such a run or a delivery: that server lets go only
 * after a minute.
 */
export async function checkFree(installation: Installation, threadId: string, goesThere: boolean): Promise<boolean> {
  const run = liveRuns(installation).find((live) => live.threadId === threadId);
  if (run) {
    throw new CodexyError(
      'thread_held',
      `Thread ${threadId} already has an active writer: the run ${run.runId}.`,
      `Send again once \`codexy run ${run.runId} --follow\` ends, or use ${toQueue(threadId)} with a wait.`,
    );
  }
  const holder = (await findHolders(installation.home))?.get(threadId);
  const mayShare = holder && (goesThere || new RunStore(installation).tookToServer(threadId));
  const loaded = mayShare ? (await readPresence(installation, [threadId]))(threadId).loaded : undefined;
  if (holder && (!loaded || isRunning(loaded))) throw secondWriter(threadId, `the Codex process ${holder}`);
  const queued = countQueued(installation.home, threadId);
  if (queued === 0) return loaded !== undefined;
  throw new CodexyError(
    'queue_waiting',
    `Thread ${threadId} has ${count(queued, 'queued message')} waiting, which a headless turn would damage.`,
    `Add this one and run them all with codex_queue and deliver (\`codexy queue ${threadId} --deliver\`). \`codexy queued ${threadId}\` lists them, and \`codexy unqueue ${threadId} --all\` takes them out.`,
  );
}

/** Saves a refused message, and says where in the error. It may have come down a pipe, and then there is no other copy. */
export function withMessageKept(installation: Installation, message: string, error: unknown, fate = ''): unknown {
  if (!(error instanceof CodexyError)) return error;
  let kept: string;
  try {
    kept = `The message is kept in ${keep(installation, message)}`;
  } catch {
    kept = `The message could not be saved, so here it is:\n${message}`;
  }
  error.message = `${error.message}\n${`${fate} ${kept}`.trim()}`;
  return error;
}

function keep(installation: Installation, message: string): string {
  try {
    return new RunStore(installation).keepUnsent(message);
  } catch {
    // The home's own fault may be why the message was refused.
    const path = join(mkdtempSync(join(installation.env.TMPDIR || tmpdir(), 'codexy-unsent-')), 'message.txt');
    writeFileSync(path, message, { mode: 0o600 });
    return path;
  }
}
