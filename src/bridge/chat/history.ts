import { FilePoll } from '../../base/file-poll.ts';
import { Sequence } from '../../base/sequence.ts';
import { Store } from '../../base/store.ts';
import type { Macros } from '../../math/macros.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { mayUseMacros } from '../../thread/formulas.ts';
import { EMPTY_THREAD, isUnannounced, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import type { Conversation } from './conversation.ts';
import type { Recording } from './recording.ts';

const FOLLOW_MS = 250;

export interface HistoryState {
  readonly thread: Thread;
  readonly hasEarlierTurns: boolean;
}

/**
 * What a chat shows of a conversation. The rollout tells the past, since the engine's history is slow and leaves out
 * plans and failed calls, and is followed until the engine has the thread. Each turn comes from one of the two.
 */
export class History {
  readonly state = new Store<HistoryState>({ thread: EMPTY_THREAD, hasEarlierTurns: false });
  readonly #conversation: Conversation;
  readonly #closed = new AbortController();
  readonly #opened = new AbortController();
  readonly #loads = new Sequence();
  readonly #files = new FilePoll();
  readonly #unsubscribe: () => void;
  #recording: Recording | undefined;
  #recorded: readonly Turn[] = [];
  #earlierMacros: Macros | undefined;
  /** The turns that had ended when the engine opened the thread. */
  #past: Map<string, Turn> | undefined;
  /** Whether it is settled which turns the engine tells. */
  #joined: boolean;

  /** After `seen`, there are turns before the conversation's own, which only the rollout tells whole. */
  #hasUnseenPast: boolean;

  /** `seen` is what the conversation began with. */
  constructor(conversation: Conversation, seen?: HistoryState) {
    const { target, installation } = conversation;
    const resumed = 'threadId' in target && !installation.remote && !seen && target.threadId;
    this.#hasUnseenPast = seen?.hasEarlierTurns ?? false;
    this.#conversation = conversation;
    this.#joined = !resumed;
    this.#unsubscribe = conversation.state.subscribe(() => {
      this.#files.wake();
      this.#publish();
    });
    this.#publish();
    if (!resumed) return;
    // A rollout that cannot be read leaves the telling to the engine, which has its own words for what is wrong.
    void this.#readPast(resumed)
      .catch(() => {
        if (this.#recorded.length === 0) this.#recording = undefined;
      })
      .then(() => {
        this.#joined = true;
        this.#publish();
      });
  }

  loadEarlierTurns(stop?: AbortSignal): Promise<void> {
    return this.#loads.run(() => this.#loadEarlierTurns(stop));
  }

  async #loadEarlierTurns(stop?: AbortSignal): Promise<void> {
    if (this.#hasUnseenPast) return this.#loadUnseenPast(stop);
    if (!this.#recording) {
      await (await this.#conversation.link.connect()).loadEarlierTurns(stop);
      stop?.throwIfAborted();
      return this.#conversation.state.patch({ hasEarlierTurns: false });
    }
    await this.#recording.readAll(this.#closed.signal, stop);
    const turns = this.#recording.turns();
    const shown = new Set(this.#recorded.map(({ id }) => id));
    const isOurs = ({ id }: Turn) => shown.has(id) || this.#past?.has(id);
    this.#recorded = this.#joined ? ended(turns.slice(0, turns.findLastIndex(isOurs) + 1)) : turns;
    this.#publish();
  }

  /** Drops the turns that were taken back. */
  forget(turnIds: readonly string[]): void {
    const { thread, state } = this.#conversation;
    const isKept = ({ id }: Turn) => !turnIds.includes(id);
    this.#recorded = this.#recorded.filter(isKept);
    for (const id of turnIds) this.#past?.delete(id);
    state.patch({ thread: { ...thread, turns: thread.turns.filter(isKept), usage: undefined } });
  }

  close(): void {
    this.#closed.abort();
    this.#opened.abort();
    this.#unsubscribe();
  }

  async #loadUnseenPast(stop?: AbortSignal): Promise<void> {
    const { installation, thread } = this.#conversation;
    const recording = (await import('./recording.ts')).Recording.find(installation, thread.id ?? '');
    await recording?.read(this.#closed.signal);
    await recording?.readAll(this.#closed.signal, stop);
    const turns = recording?.turns() ?? [];
    const first = turns.findIndex(({ id }) => id === thread.turns[0]?.id);
    this.#hasUnseenPast = false;
    this.#conversation.apply([{ type: 'history', turns: ended(turns.slice(0, first + 1)), position: 'earlier' }]);
  }

  async #readPast(threadId: string): Promise<void> {
    const { signal } = this.#closed;
    const recording = (await import('./recording.ts')).Recording.find(this.#conversation.installation, threadId);
    if (!recording) return;
    this.#recording = recording;
    await recording.read(signal);
    let turns = recording.turns();
    const macros = recording.earlierMacros(signal).then((found) => {
      this.#earlierMacros = found;
    });
    // What is printed cannot be changed, so formulas wait for their macros. Other threads open at once.
    if (mayUseMacros(turns)) await macros;
    else macros.catch(() => {});
    const follow = async () => {
      signal.throwIfAborted();
      if (this.#past) return true;
      if (await recording.read(signal)) {
        turns = recording.turns();
        this.#files.wake();
      }
      // A running turn is left to the engine, which streams it, for as long as the engine may yet answer.
      const isWaiting = this.#conversation.state.get().link !== 'offline';
      const isLeft = (turn: Turn) =>
        isWaiting && turn === turns.at(-1) && turn.state === 'running' && this.#recorded.at(-1)?.id !== turn.id;
      if (!this.#past) this.#recorded = turns.filter((turn) => !isLeft(turn));
      this.#publish();
      return false;
    };
    await this.#files.run(follow, { everyMs: FOLLOW_MS, signal: this.#opened.signal, paths: () => recording.paths });
    const known = new Set([...(this.#past?.keys() ?? []), ...turns.map(({ id }) => id)]);
    await recording.read(signal);
    const live = new Map(this.#liveTurns().map((turn) => [turn.id, turn]));
    turns = recording.turns();
    this.#recorded = ended(turns.filter(({ id }) => known.has(id) && !live.has(id)));
    this.#conversation.apply(turns.flatMap((turn) => missingFrom(live.get(turn.id), turn)));
  }

  #liveTurns(): readonly Turn[] {
    const { turns } = this.#conversation.state.get().thread;
    return this.#recording ? turns.filter(({ id }) => !this.#past?.has(id)) : turns;
  }

  /** A command of a past turn may have run on, and ended since. */
  #takeLateEnds({ turns }: Thread): void {
    for (const turn of turns) {
      const before = this.#past?.get(turn.id);
      if (!before || before === turn) continue;
      this.#past?.set(turn.id, turn);
      const ends = turn.items.filter(
        (item) => item.kind === 'command' && item.state !== 'running' && !before.items.includes(item),
      );
      if (!this.#recorded.some(({ id }) => id === turn.id)) continue;
      const events = ends.map((item): ThreadEvent => ({ type: 'item', turnId: turn.id, item }));
      this.#recorded = reduce({ ...EMPTY_THREAD, turns: this.#recorded }, events).turns;
    }
  }

  #publish(): void {
    const { thread, hasEarlierTurns } = this.#conversation.state.get();
    if (thread.id)
      this.#past ??= new Map(thread.turns.filter(({ state }) => state !== 'running').map((turn) => [turn.id, turn]));
    // Given no reason, `abort` builds an error with a stack each time, and this runs for every delta of an answer.
    if (thread.id) this.#opened.abort('opened');
    const recording = this.#recording;
    if (recording && this.#joined) this.#takeLateEnds(thread);
    const turns = [...this.#recorded, ...(this.#joined ? this.#liveTurns() : [])];
    const earlierMacros = recording?.hasEarlierTurns ? this.#earlierMacros : thread.earlierMacros;
    this.state.set({
      thread: { ...recording?.facts, ...thread, turns, earlierMacros, approvals: this.#joined ? thread.approvals : [] },
      hasEarlierTurns: recording ? recording.hasEarlierTurns : this.#hasUnseenPast || (this.#joined && hasEarlierTurns),
    });
  }
}

/** What the engine left out of a turn that was running when the chat joined it. */
function missingFrom(live: Turn | undefined, { id: turnId, items }: Turn): ThreadEvent[] {
  const told = new Map(live?.items.map((item) => [item.id, item]));
  return (live ? items : []).flatMap((item, at): ThreadEvent[] => {
    const { id: itemId, decision } = item;
    if (told.has(itemId)) return decision ? [{ type: 'itemNews', itemId, decision }] : [];
    const isOmitted = isUnannounced(item) || itemId.startsWith('note-');
    return isOmitted && item.state !== 'running' ? [{ type: 'item', turnId, item, after: items[at - 1]?.id }] : [];
  });
}

/** A file that ends mid-turn reads as running, but nobody is running these. */
const ended = (turns: readonly Turn[]) => reduce({ ...EMPTY_THREAD, turns }, [{ type: 'serverLost' }]).turns;
