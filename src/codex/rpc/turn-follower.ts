import { setTimeout as sleep } from 'node:timers/promises';
import type { ThreadEvent } from '../../thread/events.ts';
import { type Decision, EMPTY_THREAD, runningTurn, type Thread } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { isRefusal, type Notification, type RpcClient, type ServerRequest } from './client.ts';
import { decodeTurn } from './decode-item.ts';
import { decodeNotification, threadOf } from './decode-notification.ts';
import { decodeRequest } from './server-requests.ts';

/** A first turn is active a moment before its rollout exists, and until then the thread cannot be joined. */
const JOIN_DELAYS_MS = [20, 50, 100, 200, 400, 800, 1600];
const NOT_STORED_YET = /no rollout found|is empty|not materialized/;

interface Followed {
  thread: Thread;
  active: boolean;
  subscribed: boolean;
  /** What arrives while the history is on its way, and must be applied after it. */
  early?: (() => void)[];
}

/**
 * The latest turn of each active thread. It answers only what a person decides: another window may be showing the
 * same request, and the first answer counts for all.
 */
export class TurnFollower {
  readonly #client: () => RpcClient;
  readonly #progressed: () => void;
  readonly #followed = new Map<string, Followed>();
  readonly #replies = new Map<string, (decision: Decision) => void>();

  constructor(client: () => RpcClient, progressed: () => void) {
    this.#client = client;
    this.#progressed = progressed;
  }

  threadOf(threadId: string): Thread | undefined {
    const thread = this.#followed.get(threadId)?.thread;
    return thread && thread.turns.length > 0 ? thread : undefined;
  }

  /** Subscribes to a thread that is active, and so already loaded. */
  follow(threadId: string): void {
    const followed = this.#followed.get(threadId) ?? { thread: EMPTY_THREAD, active: true, subscribed: false };
    this.#followed.set(threadId, followed);
    followed.active = true;
    if (!followed.subscribed && !followed.early) void this.#join(threadId, followed);
  }

  /** Lets go of a thread that has come to rest, so that the server can unload it. Its last turn stays known. */
  release(threadId: string): void {
    const followed = this.#followed.get(threadId);
    if (followed) followed.active = false;
    // The end of a turn is told after the change of status. A subagent subscribes us without our asking.
    if (followed?.early || (followed?.subscribed && runningTurn(followed.thread))) return;
    if (followed) followed.subscribed = false;
    this.#client()
      .call('thread/unsubscribe', { threadId })
      .catch(() => {});
  }

  forget(threadId: string): void {
    const followed = this.#followed.get(threadId);
    if (followed) followed.active = false;
    this.#followed.delete(threadId);
  }

  /** Says whether the approval was still open. */
  answer(threadId: string, approvalId: string, decision: Decision): boolean {
    const reply = this.#replies.get(approvalId);
    if (!reply || !this.threadOf(threadId)?.approvals.some(({ id }) => id === approvalId)) return false;
    reply(decision);
    this.#apply(threadId, [{ type: 'approvalResolved', id: approvalId }]);
    return true;
  }

  notified(notification: Notification): void {
    const threadId = threadOf(notification);
    if (threadId) this.#inOrder(threadId, () => this.#apply(threadId, decodeNotification(notification)));
  }

  asked(request: ServerRequest): void {
    const { threadId } = request.params;
    this.#inOrder(threadId, (followed) => {
      const handling = decodeRequest(request, (itemId) => {
        const item = followed.thread.turns.at(-1)?.items.findLast(({ id }) => id === itemId);
        return item?.kind === 'patch' ? item.changes : [];
      });
      if (handling.by === 'person') {
        const { approval, reply } = handling;
        this.#replies.set(approval.id, (decision) => this.#client().respond(request.id, reply(decision)));
        this.#apply(threadId, [{ type: 'approvalAsked', approval }]);
      }
    });
  }

  #inOrder(threadId: string, handle: (followed: Followed) => void): void {
    const followed = this.#followed.get(threadId);
    if (followed?.early) followed.early.push(() => handle(followed));
    else if (followed) handle(followed);
  }

  async #join(threadId: string, followed: Followed): Promise<void> {
    const early: (() => void)[] = [];
    followed.early = early;
    for (const delay of JOIN_DELAYS_MS) {
      try {
        const { thread, cwd, initialTurnsPage } = await this.#client().call('thread/resume', {
          threadId,
          excludeTurns: true,
          initialTurnsPage: { limit: 1, sortDirection: 'desc', itemsView: 'full' },
        });
        const turns = initialTurnsPage?.data.map(decodeTurn) ?? [];
        followed.thread = { ...EMPTY_THREAD, id: threadId, name: thread.name ?? undefined, cwd, turns };
        followed.subscribed = true;
        break;
      } catch (error) {
        if (!isRefusal(error, NOT_STORED_YET)) break;
        await sleep(delay, undefined, { ref: false });
        if (!followed.active) break;
      }
    }
    followed.early = undefined;
    for (const handle of early) handle();
    if (!followed.active) this.release(threadId);
    this.#progressed();
  }

  #apply(threadId: string, events: ThreadEvent[]): void {
    const followed = this.#followed.get(threadId);
    if (!followed || events.length === 0) return;
    const thread = reduce(followed.thread, events);
    followed.thread = thread.turns.length > 1 ? { ...thread, turns: thread.turns.slice(-1) } : thread;
    for (const event of events) {
      if (event.type === 'turn' && !followed.active) this.release(threadId);
      if (event.type === 'approvalResolved') this.#replies.delete(event.id);
    }
    this.#progressed();
  }
}
