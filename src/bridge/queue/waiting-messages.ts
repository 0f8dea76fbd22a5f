import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { readQueue, removeFromQueue } from '../../codex/queue.ts';
import { reachableThread } from './queue-message.ts';

export async function listWaiting(installation: Installation, thread: string, signal?: AbortSignal) {
  const { id: threadId } = reachableThread(installation.home, thread);
  const entries = await readQueue(installation, threadId, signal);
  return { threadId, messages: entries.map(({ id, text }) => ({ queuedId: id, text })) };
}

/** Gives back the texts, so that a removal by mistake loses nothing. */
export async function removeWaiting(
  installation: Installation,
  { thread, queuedId, all }: { thread: string; queuedId?: string; all: boolean },
  signal?: AbortSignal,
) {
  if (Boolean(queuedId) === all) {
    throw new CodexyError('usage', 'Name one message, or give --all.', '`codexy queued THREAD` lists their ids.');
  }
  const { threadId, messages } = await listWaiting(installation, thread, signal);
  const ids = queuedId ? [queuedId] : messages.map((message) => message.queuedId);
  const gone = await removeFromQueue(installation, threadId, ids, signal);
  if (queuedId && gone.length === 0) {
    const problem = `No message ${queuedId} waits for thread ${threadId}; its turn may have begun.`;
    throw new CodexyError('not_queued', problem, `\`codexy queued ${threadId}\` lists those that do.`);
  }
  return { threadId, removed: messages.filter((message) => gone.includes(message.queuedId)) };
}
