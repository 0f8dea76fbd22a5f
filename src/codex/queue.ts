import { aborted } from 'node:util';
import { CodexyError } from '../base/errors.ts';
import type { Installation } from './installation.ts';
import { findHolders } from './locks.ts';
import type { RpcClient } from './rpc/client.ts';
import { openThread } from './rpc/open-thread.ts';
import { explainRefusal } from './rpc/refusals.ts';
import { dequeue, enqueue, listQueue, startQueue } from './rpc/thread-queue.ts';
import { connectServer, joinServer, withEngine } from './server.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface QueuedMessage {
  readonly threadId: string;
  /** Codex records it with the message, so it tells this one from another with the same text. */
  readonly clientId: string;
}

/** Adds a message to Codex's own queue, and gives the entry's id. `codex queue` would pass the text in argv. */
export function addToQueue(
  installation: Installation,
  { threadId, clientId }: QueuedMessage,
  text: string,
  signal?: AbortSignal,
): Promise<string> {
  const fateOf = (hasBegun: boolean) =>
    hasBegun ? 'The message may have been queued all the same.' : 'Nothing was queued.';
  return inTime(installation, signal, (client) => enqueue({ client, threadId }, { text }, clientId), fateOf);
}

export const readQueue = (installation: Installation, threadId: string, signal?: AbortSignal) =>
  inTime(installation, signal, (client) => listQueue({ client, threadId }));

export async function isInQueue(
  installation: Installation,
  { threadId, clientId }: QueuedMessage,
  signal?: AbortSignal,
) {
  return (await readQueue(installation, threadId, signal)).some((entry) => entry.clientId === clientId);
}

/** Gives the ids of those that were still waiting. */
export function removeFromQueue(
  installation: Installation,
  threadId: string,
  ids: readonly string[],
  signal?: AbortSignal,
) {
  return inTime(installation, signal, async (client) => {
    const removed: string[] = [];
    // The last goes first, so that none moves up and starts meanwhile.
    for (const id of ids.toReversed()) if (await dequeue({ client, threadId }, id)) removed.push(id);
    return removed;
  });
}

/** Has the shared server load the thread and run its queue. False where another process holds it, and so the queue. */
export async function runQueue(installation: Installation, threadId: string, signal?: AbortSignal): Promise<boolean> {
  const isHeld = (await findHolders(installation.home))?.has(threadId);
  const client = await (isHeld ? joinServer(installation.home, { signal }) : connectServer(installation, { signal }));
  if (!client) return false;
  try {
    if ((await client.call('thread/read', { threadId })).thread.status.type === 'notLoaded') {
      if (isHeld) return false;
      await openThread(client, { threadId }, installation);
    }
    await startQueue({ client, threadId });
    return true;
  } catch (error) {
    throw explainRefusal(error);
  } finally {
    client.close();
  }
}

/** Gives up after `queueTimeoutMs` or when the caller does. Work that has not begun by then never begins. */
async function inTime<Result>(
  installation: Installation,
  signal: AbortSignal | undefined,
  work: (client: RpcClient) => Promise<Result>,
  fateOf = (_hasBegun: boolean) => '',
): Promise<Result> {
  const timeoutMs = installation.settings.queueTimeoutMs || DEFAULT_TIMEOUT_MS;
  const timeout = AbortSignal.timeout(Math.min(timeoutMs, LONGEST_TIMER_MS));
  const closing = signal ? AbortSignal.any([signal, timeout]) : timeout;
  let begun: Promise<Result> | undefined;
  const working = withEngine(installation, (client) => (begun = work(client)), closing);
  try {
    return await Promise.race([working, aborted(closing, working).then(() => Promise.reject(closing.reason))]);
  } catch (error) {
    if (!closing.aborted) throw explainRefusal(error);
    // The answer counts even where a short-lived server is slow to exit.
    const answered = await begun?.then((result) => ({ result })).catch(() => {});
    if (answered) return answered.result;
    const fate = fateOf(begun !== undefined);
    throw timeout.aborted
      ? new CodexyError(
          'queue_timeout',
          `Codex did not answer in ${timeoutMs} ms. ${fate}`.trim(),
          'Raise the queueTimeoutMs setting.',
        )
      : new CodexyError(
          'cancelled',
          `The call was cancelled. ${fate}`.trim(),
          'Check the thread before you send it again.',
        );
  }
}
