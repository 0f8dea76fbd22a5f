import { CodexyError } from '../base/errors.ts';
import type { Installation } from './installation.ts';
import type { RpcClient } from './rpc/client.ts';
import { explainRefusal } from './rpc/refusals.ts';
import { listQueue } from './rpc/thread-queue.ts';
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
  return inTime(installation, signal, async (client) => {
    const input = [{ type: 'text' as const, text, text_elements: [] }];
    const reply = await client.call('thread/queue/add', { threadId, input, clientUserMessageId: clientId });
    return reply.queuedSubmission.id;
  });
}

export function isInQueue(installation: Installation, { threadId, clientId }: QueuedMessage, signal?: AbortSignal) {
  return inTime(installation, signal, async (client) => {
    return (await listQueue({ client, threadId })).some((entry) => entry.clientId === clientId);
  });
}

/** Gives up after `queueTimeoutMs` or when the caller does. Work that has not begun by then never begins. */
function inTime<Result>(
  installation: Installation,
  signal: AbortSignal | undefined,
  work: (client: RpcClient) => Promise<Result>,
): Promise<Result> {
  const timeoutMs = installation.settings.queueTimeoutMs || DEFAULT_TIMEOUT_MS;
  return new Promise((resolve, reject) => {
    const closing = new AbortController();
    let hasBegun = false;
    const finish = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    };
    const giveUp = (code: string, problem: string, remedy: string) => {
      finish();
      const fate = hasBegun ? 'The message may have been queued all the same.' : 'Nothing was queued.';
      reject(new CodexyError(code, `${problem} ${fate}`, remedy));
      closing.abort();
    };
    const cancel = () => giveUp('cancelled', 'The call was cancelled.', 'Check the thread before you send it again.');
    const timer = setTimeout(
      () => giveUp('queue_timeout', `Codex did not answer in ${timeoutMs} ms.`, 'Raise the queueTimeoutMs setting.'),
      Math.min(timeoutMs, LONGEST_TIMER_MS),
    );
    if (signal?.aborted) return cancel();
    signal?.addEventListener('abort', cancel);
    const begin = async (client: RpcClient) => {
      hasBegun = true;
      const result = await work(client);
      // The answer counts even where a short-lived server is slow to exit.
      finish();
      return result;
    };
    withEngine(installation, begin, closing.signal).then(resolve, (error) => {
      finish();
      reject(explainRefusal(error));
    });
  });
}
