// `codex exec` takes the next queued message when its own turn ends, and then interrupts it by exiting.

import { CodexyError } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import type { Caller } from '../operations/operation.ts';
import { isExec } from '../runs/run-process.ts';
import { liveRuns } from '../runs/run-store.ts';

const POLL_MS = 200;

/** Returns once no headless run holds the thread, and refuses if one still does at the deadline. */
export async function outlastRun(installation: Installation, threadId: string, deadline: number, caller: Caller) {
  const run = await findRun(installation, threadId);
  if (!run) return;
  const forMs = deadline - Date.now();
  if (forMs > 0) caller.progress?.(`Not queued yet. It waits for the end of ${run}.`);
  const isFree = async () => !(await findRun(installation, threadId));
  if (await poll(isFree, { everyMs: POLL_MS, forMs, signal: caller.signal })) return;
  throw new CodexyError(
    'thread_held',
    `Thread ${threadId} is held by ${run}, which would interrupt a queued message as it exits. Nothing was queued.`,
    'Use codex_send (`codexy send`) once it has ended, or give waitMs (--wait-ms) to queue the message then.',
  );
}

async function findRun(installation: Installation, threadId: string): Promise<string | undefined> {
  const run = liveRuns(installation).find((live) => live.threadId === threadId);
  if (run) return `the run ${run.runId}`;
  const pid = (await findHolders(installation.home))?.get(threadId);
  return pid && isExec(pid) ? `\`codex exec\` (process ${pid})` : undefined;
}
