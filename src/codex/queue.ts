import { aborted } from 'node:util';
import { CodexyError } from '../base/errors.ts';
import type { Installation } from './installation.ts';
import type { RpcClient } from './rpc/client.ts';
import { explainRefusal } from './rpc/refusals.ts';
import { enqueue, listQueue } from './rpc/thread-queue.ts';
import { withEngine } from './server.ts';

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
  return inTime(installation, signal, (client) => enqueue({ client, threadId }, { text }, clientId));
}

export function isInQueue(installation: Installation, { threadId, clientId }: QueuedMessage, signal?: AbortSignal) {
  return inTime(installation, signal, async (client) => {
    return (await listQueue({ client, threadId })).some((entry) => entry.clientId === clientId);
  });
}

/** Gives up after `queueTimeoutMs` or when the caller does. Work that has not begun by then never begins. */
async function inTime<Result>(
  installation: Installation,
  signal: AbortSignal | undefined,
  work: (client: RpcClient) => Promise<Result>,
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
    const fate = begun ? 'The message may have been queued all the same.' : 'Nothing was queued.';
    throw timeout.aborted
      ? new CodexyError(
          'queue_timeout',
          `Codex did not answer in ${timeoutMs} ms. ${fate}`,
          'Raise the queueTimeoutMs setting.',
        )
      : new CodexyError('cancelled', `The call was cancelled. ${fate}`, 'Check the thread before you send it again.');
  }
}
