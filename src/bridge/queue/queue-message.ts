import { randomUUID } from 'node:crypto';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import { addToQueue } from '../../codex/queue.ts';
import { checkMessage } from '../../thread/message.ts';
import { statRollout } from '../inspect/presence.ts';
import type { Caller } from '../operations/operation.ts';
import { withMessageKept } from '../runs/refusals.ts';
import { isExec } from '../runs/run-process.ts';
import { liveRuns } from '../runs/run-store.ts';
import { resolveThread } from '../threads/stored.ts';
import { NO_DELIVERY } from './delivery.ts';
import { MessageFollower, type Sighting } from './message-follower.ts';

const SHORTEST_POLL_MS = 20;

export interface QueueRequest {
  readonly thread: string;
  readonly message: string;
  readonly waitMs?: number;
}

/** Queues a message, and waits for its own turn for as long as the caller and the settings allow. */
export async function queueMessage(installation: Installation, request: QueueRequest, caller: Caller) {
  const { signal, progress } = caller;
  const { defaultWaitMs = 0, maxWaitMs = 900_000, queuePollMs = 1200 } = installation.settings;
  checkMessage(request.message);
  const deadline = Date.now() + Math.min(request.waitMs ?? defaultWaitMs, maxWaitMs);
  const { entry, follower, queuedId } = await add(installation, request, deadline, caller).catch((error) => {
    throw withMessageKept(installation, request.message, error);
  });
  const result = (sighting: Sighting) => ({ threadId: entry.id, name: entry.name, queuedId, ...sighting });

  let sighting: Sighting = { ...NO_DELIVERY, held: null };
  const look = async () => {
    const told = sighting.note;
    sighting = await follower.look(signal);
    if (sighting.status !== 'queued') return true;
    if (sighting.note && sighting.note !== told && Date.now() < deadline) progress?.(sighting.note);
    return false;
  };
  try {
    await poll(look, { everyMs: Math.max(queuePollMs, SHORTEST_POLL_MS), forMs: deadline - Date.now(), signal });
    return result(sighting);
  } catch (error) {
    // A caller that got an error would queue the message a second time.
    return result({ ...sighting, note: `It was queued, but cannot be followed: ${messageOf(error)}` });
  }
}

async function add(installation: Installation, request: QueueRequest, deadline: number, caller: Caller) {
  const entry = reachableThread(installation.home, request.thread);
  await outlastRun(installation, entry.id, deadline, caller);
  const message = { threadId: entry.id, clientId: randomUUID() };
  const follower = new MessageFollower(installation, entry.path, message);
  // Its record must lie ahead of what is read first.
  await follower.look();
  return { entry, follower, queuedId: await addToQueue(installation, message, request.message, caller.signal) };
}

function reachableThread(home: string, reference: string) {
  const entry = resolveThread(home, reference);
  const { id } = entry;
  if (entry.archived) {
    const remedy = `Run \`codexy unarchive ${id}\` first, or \`codexy bin restore ${id}\` if it is in the bin.`;
    throw new CodexyError('thread_archived', `Thread ${id} is archived.`, remedy);
  }
  if (!statRollout(home, entry)) {
    throw new CodexyError(
      'rollout_missing',
      `The rollout of thread ${id} is gone.`,
      'Restore it, or use another thread.',
    );
  }
  return entry;
}

// `codex exec` takes the next queued message when its own turn ends, and then interrupts it by exiting.

const POLL_MS = 200;

/** Returns once no headless run holds the thread, and refuses if one still does at the deadline. */
async function outlastRun(installation: Installation, threadId: string, deadline: number, caller: Caller) {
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
