import { setTimeout as sleep } from 'node:timers/promises';
import { poll } from '../../base/poll.ts';
import { Store } from '../../base/store.ts';
import { EMPTY_THREAD, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import type { Conversation } from './conversation.ts';
import type { Recording } from './recording.ts';

/** The engine has this long to give a history before the rollout stands in. */
const PATIENCE_MS = 400;
const FOLLOW_MS = 250;

export interface HistoryState {
  readonly thread: Thread;
  readonly hasEarlierTurns: boolean;
}

/**
 * What a chat shows of a conversation. The rollout tells the past where the engine is slow, leaves things out or
 * cannot open the thread, and is followed until the engine has it. Each turn comes from one of the two, never both.
 */
export class History {
  readonly state = new Store<HistoryState>({ thread: EMPTY_THREAD, hasEarlierTurns: false });
  readonly #conversation: Conversation;
  readonly #closed = new AbortController();
  /** Aborted when the engine has answered, one way or the other. */
  readonly #answered = new AbortController();
  readonly #opened = new AbortController();
  readonly #unsubscribe: () => void;
  #recording: Recording | undefined;
  #recorded: readonly Turn[] = [];
  /** The turns that had ended when the engine opened the thread. */
  #past: Set<string> | undefined;
  /** Whether it is settled which turns the engine tells. */
  #joined: boolean;

  constructor(conversation: Conversation) {
    const { target, installation } = conversation;
    const resumed = 'threadId' in target && !installation.remote && target.threadId;
    this.#conversation = conversation;
    this.#joined = !resumed;
    this.#unsubscribe = conversation.state.subscribe(() => this.#publish());
    this.#publish();
    if (!resumed) return;
    // A rollout that cannot be read leaves the telling to the engine, which has its own words for what is wrong.
    void this.#standIn(installation.home, resumed)
      .catch(() => {
        if (this.#recorded.length === 0) this.#recording = undefined;
      })
      .then(() => {
        this.#joined = true;
        this.#publish();
      });
  }

  async loadEarlierTurns(): Promise<void> {
    if (!this.#recording) {
      await (await this.#conversation.link.connect()).loadEarlierTurns();
      return this.#conversation.state.patch({ hasEarlierTurns: false });
    }
    await this.#recording.readAll(this.#closed.signal);
    const turns = this.#recording.turns();
    const shown = new Set(this.#recorded.map(({ id }) => id));
    const isOurs = ({ id }: Turn) => shown.has(id) || this.#past?.has(id);
    this.#recorded = this.#joined ? ended(turns.slice(0, turns.findLastIndex(isOurs) + 1)) : turns;
    this.#publish();
  }

  /** Drops a turn that was taken back, and those after it. */
  forget(turnId: string): void {
    const { thread, state } = this.#conversation;
    const index = thread.turns.findIndex(({ id }) => id === turnId);
    if (index < 0) return;
    const taken = new Set(thread.turns.slice(index).map(({ id }) => id));
    this.#recorded = this.#recorded.filter(({ id }) => !taken.has(id));
    for (const id of taken) this.#past?.delete(id);
    state.patch({ thread: { ...thread, turns: thread.turns.slice(0, index), usage: undefined } });
  }

  close(): void {
    this.#closed.abort();
    this.#unsubscribe();
  }

  async #standIn(home: string, threadId: string): Promise<void> {
    const { signal } = this.#closed;
    const patience = sleep(PATIENCE_MS, undefined, { signal: this.#answered.signal, ref: false }).catch(() => {});
    const recording = (await import('./recording.ts')).Recording.find(home, threadId);
    if (!recording?.isLegacy) await patience;
    if (!recording || (this.#past && !recording.isLegacy)) return;
    this.#recording = recording;
    await recording.read(signal);
    let turns = recording.turns();
    const follow = async () => {
      signal.throwIfAborted();
      if (this.#past) return true;
      if (await recording.read(signal)) turns = recording.turns();
      // A running turn is left to the engine, which streams it, for as long as the engine may yet answer.
      const isWaiting = this.#conversation.state.get().link !== 'offline';
      const isLeft = (turn: Turn) =>
        isWaiting && turn === turns.at(-1) && turn.state === 'running' && this.#recorded.at(-1)?.id !== turn.id;
      if (!this.#past) this.#recorded = turns.filter((turn) => !isLeft(turn));
      this.#publish();
      return false;
    };
    await poll(follow, { everyMs: FOLLOW_MS, signal: this.#opened.signal, isBackground: true });
    const known = new Set([...(this.#past ?? []), ...turns.map(({ id }) => id)]);
    await recording.read(signal);
    const live = new Set(this.#liveTurns().map(({ id }) => id));
    this.#recorded = ended(recording.turns().filter(({ id }) => known.has(id) && !live.has(id)));
  }

  #liveTurns(): readonly Turn[] {
    const { turns } = this.#conversation.state.get().thread;
    return this.#recording ? turns.filter(({ id }) => !this.#past?.has(id)) : turns;
  }

  #publish(): void {
    const { thread, link, hasEarlierTurns } = this.#conversation.state.get();
    if (thread.id) this.#past ??= new Set(thread.turns.filter(({ state }) => state !== 'running').map(({ id }) => id));
    // Given no reason, `abort` builds an error with a stack each time, and this runs for every delta of an answer.
    if (thread.id) this.#opened.abort('opened');
    if (thread.id || link === 'offline') this.#answered.abort('answered');
    const recording = this.#recording;
    const turns = [...this.#recorded, ...(this.#joined ? this.#liveTurns() : [])];
    this.state.set({
      thread: { ...recording?.facts, ...thread, turns, approvals: this.#joined ? thread.approvals : [] },
      hasEarlierTurns: recording ? recording.hasEarlierTurns : this.#joined && hasEarlierTurns,
    });
  }
}

/** A file that ends mid-turn reads as running, but nobody is running these. */
const ended = (turns: readonly Turn[]) => reduce({ ...EMPTY_THREAD, turns }, [{ type: 'serverLost' }]).turns;
