import { poll } from '../../base/poll.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { isUnannounced, runningTurn, type Thread } from '../../thread/model.ts';

/** The engine announces a step a moment before it has written all of it. */
const WRITE_WAIT = { everyMs: 10, forMs: 200 };

interface Conversation {
  readonly thread: Thread;
  readRecorded(isEnough: (thread: Thread) => unknown): Promise<Thread | undefined>;
  apply(events: ThreadEvent[]): void;
}

/** A failed script, or a patch that does not apply, makes no item. Only the rollout has it. */
export class UnannouncedFailures {
  readonly #conversation: Conversation;
  /** The items that had ended at the last step. The next one need not read further back. */
  #checked = new Set<string>();

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  /** To be called after each step. */
  async add(): Promise<void> {
    const { thread } = this.#conversation;
    const { usage } = thread;
    const turn = runningTurn(thread);
    if (!turn || !usage) return;
    const isEnough = ({ turns }: Thread) =>
      turns.some(
        ({ id, partial, items }) => id === turn.id && (!partial || items.some((one) => this.#checked.has(one.id))),
      );
    let recorded: Thread | undefined;
    await poll(async () => {
      recorded = await this.#conversation.readRecorded(isEnough);
      return !recorded || (recorded.usage?.total.total ?? 0) >= usage.total.total;
    }, WRITE_WAIT);
    if (!recorded) return;
    const { shownTurns } = await import('../../codex/rollouts/shown-turns.ts');
    const steps = shownTurns(recorded).find(({ id }) => id === turn.id)?.items ?? [];
    const known = new Set(turn.items.map(({ id }) => id));
    // The rollout may be some steps ahead of what has been heard.
    const heard = steps.findIndex((item) => !isUnannounced(item) && !known.has(item.id) && item.kind !== 'notice');
    const news = steps
      .slice(0, heard < 0 || !recorded.turns.at(-1)?.itemised ? undefined : heard)
      .filter((item) => isUnannounced(item) && item.kind !== 'plan' && item.state === 'failed' && !known.has(item.id));
    this.#checked = new Set(turn.items.filter(({ state }) => state !== 'running').map(({ id }) => id));
    if (news.length > 0) this.#conversation.apply(news.map((item) => ({ type: 'item', turnId: turn.id, item })));
  }
}
