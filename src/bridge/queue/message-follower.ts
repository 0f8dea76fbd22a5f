import type { Installation } from '../../codex/installation.ts';
import { HolderWatch } from '../../codex/locks.ts';
import { isInQueue, type QueuedMessage } from '../../codex/queue.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { holdsMessage, lastTurn, type Thread } from '../../thread/model.ts';
import { type Delivery, deliveryOf, NO_DELIVERY } from './delivery.ts';

const TAIL_BYTES = 64 * 1024;
/** Reaches back past the longest message, which is recorded twice. */
const REVERTED_TAIL_BYTES = 16 * 1024 * 1024;
/** A message leaves the queue a moment before it is recorded, so only a lasting absence counts. */
const SETTLE_MS = 2000;

export type Sighting = Delivery & { readonly held: boolean | null };

/** Follows one queued message through the thread's rollout, whichever process runs it. */
export class MessageFollower {
  readonly #installation: Installation;
  readonly #message: QueuedMessage;
  readonly #tail: RolloutTail;
  readonly #locks: HolderWatch;
  /** How things have stood since when, and whether the queue was asked in that time. */
  #lull: { thread?: Thread; held?: boolean | null; since: number; isQueued?: boolean } = { since: 0 };

  constructor(installation: Installation, path: string, message: QueuedMessage) {
    this.#installation = installation;
    this.#message = message;
    this.#locks = new HolderWatch(installation.home);
    this.#tail = new RolloutTail({ home: installation.home, path, threadId: message.threadId }, TAIL_BYTES);
  }

  async look(signal?: AbortSignal): Promise<Sighting> {
    const { threadId, clientId } = this.#message;
    // A message is given up when nobody holds its thread, so that answer must not be an old one, unless the
    // message is known to wait in the queue. Asking runs lsof on macOS.
    if (!this.#lull.held && !this.#lull.isQueued) this.#locks.forget();
    // The lock comes first: all that a holder wrote before it let go is then in what is read.
    const held = (await this.#locks.look())?.has(threadId) ?? null;
    const isFirst = !this.#tail.reading;
    // After a revert the thread goes on in a new file, where the message may already lie far back.
    if ((await this.#tail.catchUp()) === 'opened' && !isFirst)
      await this.#tail.readBack((read) => holdsMessage(read, clientId), REVERTED_TAIL_BYTES);
    const { thread } = this.#tail;
    const delivery = deliveryOf(thread, threadId, clientId, held);
    if (thread !== this.#lull.thread || held !== this.#lull.held) this.#lull = { thread, held, since: Date.now() };
    const isQuiet = held === false || lastTurn(thread)?.state !== 'running';
    if (delivery.status !== 'queued' || !isQuiet || Date.now() - this.#lull.since < SETTLE_MS) {
      return { ...delivery, held };
    }
    const ended = { ...NO_DELIVERY, status: 'interrupted', delivered: delivery.delivered, held } as const;
    if (delivery.delivered)
      return { ...ended, error: 'The Codex process that ran its turn ended before the turn did.' };
    if (this.#lull.isQueued === false) {
      return { ...ended, error: 'The message left the queue, but no turn recorded it.', note: 'Queue it again.' };
    }
    if (this.#lull.isQueued === undefined) {
      const isQueued = await isInQueue(this.#installation, this.#message, signal).catch(() => undefined);
      this.#lull = { ...this.#lull, isQueued, since: Date.now() };
    }
    return { ...delivery, held };
  }
}
