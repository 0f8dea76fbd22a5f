import { count } from '../../base/text.ts';
import type { Notification, ThreadLink, Tracker } from '../../codex/rpc/client.ts';
import type { Conversation } from './conversation.ts';
import type { History } from './history.ts';

/** A turn or two may have begun since the revert. */
const TURNS_ASKED = 10;

/** Follows what another window does to a chat's thread: it may take turns back, or clear the goal. */
export class OutsideChanges implements Tracker {
  /** The objective of the unfinished goal. Whoever clears it from this window forgets it first. */
  goal: string | undefined;
  /** The first turn that this window is taking back. */
  ownRewind: string | undefined;
  readonly #conversation: Conversation;
  readonly #history: History;
  #link: ThreadLink | undefined;

  constructor(conversation: Conversation, history: History) {
    this.#conversation = conversation;
    this.#history = history;
  }

  attached(link: ThreadLink): void {
    this.#link = link;
  }

  detached(): void {
    this.#link = undefined;
  }

  notified({ method, params }: Notification): void {
    const link = this.#link;
    if (!link || !('threadId' in params) || params.threadId !== link.threadId) return;
    if (method === 'thread/reverted' && !this.ownRewind) this.#dropTakenBack(link).catch(() => {});
    if (method === 'thread/goal/updated')
      this.goal = params.goal.status === 'complete' ? undefined : params.goal.objective;
    if (method !== 'thread/goal/cleared') return;
    if (this.goal) this.#warn(`Another window cleared the goal: ${this.goal}`);
    this.goal = undefined;
  }

  /** What this window took back is forgotten by the time that the answer comes. */
  async #dropTakenBack({ client, threadId }: ThreadLink): Promise<void> {
    const before = new Set(this.#conversation.thread.turns.map(({ id }) => id));
    const { data } = await client.call('thread/turns/list', { threadId, limit: TURNS_ASKED });
    const standing = new Set(data.map(({ id }) => id));
    const turns = this.#conversation.thread.turns.filter(({ id }) => before.has(id));
    const taken = turns.slice(turns.findLastIndex(({ id }) => standing.has(id)) + 1);
    if (!taken[0]) return;
    this.#history.forget(taken.map(({ id }) => id));
    this.#warn(`Another window took back the last ${count(taken.length, 'turn')} above, which Codex no longer sees.`);
  }

  #warn(text: string): void {
    this.#conversation.apply([{ type: 'warning', text }]);
  }
}
