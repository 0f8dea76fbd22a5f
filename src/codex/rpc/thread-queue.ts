import { Store } from '../../base/store.ts';
import type { Message } from '../../thread/message.ts';
import { allPages, isRefusal, type Notification, type ThreadLink, type Tracker } from './client.ts';
import { decodeInput, encodeInput } from './user-input.ts';

/** Its images are data URLs: the engine reads each file when the message is queued. */
export interface QueueEntry extends Message {
  readonly id: string;
  readonly clientId: string;
}

/** Codex's own queue for one thread. Each entry becomes a turn once the thread is idle, with or without a window. */
export class ThreadQueue implements Tracker {
  readonly entries = new Store<readonly QueueEntry[]>([]);
  #link: ThreadLink | undefined;
  #latest: Promise<QueueEntry[]> | undefined;

  attached(link: ThreadLink): void {
    this.#link = link;
    this.refresh(link).catch(() => {});
  }

  notified({ method, params }: Notification): void {
    const link = this.#link;
    if (method === 'thread/queue/changed' && params.threadId === link?.threadId) this.refresh(link).catch(() => {});
  }

  detached(): void {
    this.#link = undefined;
  }

  async refresh(link: ThreadLink): Promise<QueueEntry[]> {
    const listing = listQueue(link);
    this.#latest = listing;
    const entries = await listing;
    if (this.#latest === listing && entries.length + this.entries.get().length > 0) this.entries.set(entries);
    return entries;
  }

  /** Says whether it was still waiting. If not, it has started, or another window took it. */
  async remove(link: ThreadLink, id: string): Promise<boolean> {
    const deleted = await dequeue(link, id);
    this.entries.set(this.entries.get().filter((entry) => entry.id !== id));
    return deleted;
  }

  start(link: ThreadLink): Promise<void> {
    return startQueue(link);
  }
}

/** After an interrupt the queue stands still until it is told to go on. */
export async function startQueue({ client, threadId }: ThreadLink): Promise<void> {
  await client.call('thread/queue/start', { threadId }).catch((error) => {
    if (!isRefusal(error, /queue is empty|already has an active or pending turn/)) throw error;
  });
}

export async function dequeue({ client, threadId }: ThreadLink, id: string): Promise<boolean> {
  return (await client.call('thread/queue/delete', { threadId, queuedSubmissionId: id })).deleted;
}

export async function listQueue({ client, threadId }: ThreadLink): Promise<QueueEntry[]> {
  const entries = await allPages((cursor) => client.call('thread/queue/list', { threadId, cursor }));
  return entries.map(({ id, input, clientUserMessageId: clientId }) => ({ id, clientId, ...decodeInput(input) }));
}

/** Gives the entry's id. */
export async function enqueue({ client, threadId }: ThreadLink, message: Message, clientId: string): Promise<string> {
  const entry = { threadId, input: encodeInput(message), clientUserMessageId: clientId };
  return (await client.call('thread/queue/add', entry)).queuedSubmission.id;
}
