import { randomUUID } from 'node:crypto';
import { attempt, CodexyError, messageOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import { addToQueue, readQueue, runQueue } from '../../codex/queue.ts';
import { checkMessage } from '../../thread/message.ts';
import { statRollout } from '../inspect/presence.ts';
import type { Caller } from '../operations/operation.ts';
import { withMessageKept } from '../runs/refusals.ts';
import { isExec } from '../runs/run-process.ts';
import { liveRuns, RunStore } from '../runs/run-store.ts';
import { resolveThread } from '../threads/stored.ts';
import { NO_DELIVERY } from './delivery.ts';
import { MessageFollower, type Sighting } from './message-follower.ts';

const SHORTEST_POLL_MS = 20;
/** A queue that was started again looks stalled until its next turn is recorded. */
const RESTART_MS = 3000;

export interface QueueRequest {
  readonly thread: string;
  readonly message: string;
  readonly waitMs?: number;
  readonly deliver?: boolean;
}

function deadlineOf({ settings: { defaultWaitMs = 0, maxWaitMs = 900_000 } }: Installation, waitMs = defaultWaitMs) {
  return Date.now() + Math.min(waitMs, maxWaitMs);
}

/** Queues a message, and waits for its own turn for as long as the caller and the settings allow. */
export async function queueMessage(installation: Installation, request: QueueRequest, caller: Caller) {
  checkMessage(request.message);
  const deadline = deadlineOf(installation, request.waitMs);
  const { entry, follower, queuedId } = await add(installation, request, deadline, caller).catch((error) => {
    throw withMessageKept(installation, request.message, error);
  });
  // From here on nothing throws: a caller that got an error would queue the message a second time.
  const started = request.deliver && (await startQueue(installation, entry.id, caller.signal).catch(messageOf));
  const isRefused = typeof started === 'string';
  const sighting = await follow(installation, follower, isRefused ? 0 : deadline, caller, started === true);
  const problem = isRefused && { error: `It was queued, but cannot be delivered: ${started}` };
  return { threadId: entry.id, name: entry.name, queuedId, ...sighting, ...problem };
}

/** Runs what waits in a thread's queue, and follows the last message of it. */
export async function deliverQueue(installation: Installation, request: Omit<QueueRequest, 'message'>, caller: Caller) {
  const deadline = deadlineOf(installation, request.waitMs);
  const { id: threadId, name, path } = reachableThread(installation.home, request.thread);
  const last = (await readQueue(installation, threadId, caller.signal)).at(-1);
  if (!last) {
    const remedy = `\`codexy read ${threadId}\` shows what has run, and \`codexy queue --deliver\` adds a message.`;
    throw new CodexyError('queue_empty', `Nothing is queued for thread ${threadId}.`, remedy);
  }
  const follower = new MessageFollower(installation, path, { threadId, clientId: last.clientId });
  const { stalled } = await follower.look();
  const run = await findRun(installation, threadId);
  if (run) throw new CodexyError('thread_held', `Thread ${threadId} is held by ${run}.`, 'Deliver once it has ended.');
  const started = await startQueue(installation, threadId, caller.signal);
  if (!started && stalled) {
    const problem = `The queue of thread ${threadId} is stalled in another Codex process, which holds the thread.`;
    throw new CodexyError('thread_held', problem, 'Send the thread a message there, or close it and deliver again.');
  }
  return { threadId, name, queuedId: last.id, ...(await follow(installation, follower, deadline, caller, started)) };
}

async function startQueue(installation: Installation, threadId: string, signal?: AbortSignal): Promise<boolean> {
  const wasHeld = (await findHolders(installation.home))?.has(threadId);
  const started = await runQueue(installation, threadId, signal);
  if (started && !wasHeld) attempt(() => new RunStore(installation).noteDelivery(threadId));
  return started;
}

async function follow(
  { settings: { queuePollMs = 1200 } }: Installation,
  follower: MessageFollower,
  deadline: number,
  { signal, progress }: Caller,
  wasStarted: boolean,
): Promise<Sighting> {
  let sighting: Sighting = { ...NO_DELIVERY, held: null };
  const look = async () => {
    const told = sighting.note;
    sighting = await follower.look(signal);
    if (sighting.status !== 'queued') return true;
    if (sighting.note && sighting.note !== told && Date.now() < deadline) progress?.(sighting.note);
    return false;
  };
  const isMoving = async () => !(await follower.look(signal)).stalled;
  try {
    if (wasStarted) await poll(isMoving, { everyMs: SHORTEST_POLL_MS, forMs: RESTART_MS, signal });
    await poll(look, { everyMs: Math.max(queuePollMs, SHORTEST_POLL_MS), forMs: deadline - Date.now(), signal });
    return sighting;
  } catch (error) {
    return { ...sighting, note: `It was queued, but cannot be followed: ${messageOf(error)}` };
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

export function reachableThread(home: string, reference: string) {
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
