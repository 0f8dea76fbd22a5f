import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError, failureOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { Sequence } from '../../base/sequence.ts';
import { Store, when } from '../../base/store.ts';
import { HolderWatch } from '../../codex/locks.ts';
import type { ModelChoice } from '../../codex/rpc/change-settings.ts';
import type { Subagent } from '../../codex/rpc/side-work.ts';
import type { QueueEntry } from '../../codex/rpc/thread-queue.ts';
import { markSeen, startInbox } from '../inbox/seen.ts';
import type { Conversation, ConversationState, Question } from './conversation.ts';
import { History, type HistoryState } from './history.ts';
import { OutsideChanges } from './outside-changes.ts';
import { Sender } from './sender.ts';

const LOCK_POLL_MS = 1000;
/** The other tasks are looked at only once the chat has started. */
const WAITING_DELAY_MS = 1500;

export interface ChatState extends ConversationState {
  /** What a draft belongs to: the thread once it is stored, and until then the folder. */
  readonly subject: string;
  readonly queue: readonly QueueEntry[];
  readonly subagents: readonly Subagent[];
  readonly backgroundCommands: number;
  /** The other tasks that need the user, most urgent first. None with --remote. */
  readonly waiting: readonly string[];
  readonly question?: Question;
  /** What was last chosen with `setModel` or `stepEffort`, which a new thread should start with. */
  readonly modelChoice?: ModelChoice;
}

/** A conversation that a person watches: it reconnects, asks its questions, and shows the past that the rollout tells. */
export class Chat {
  readonly state: Store<ChatState>;
  readonly conversation: Conversation;
  readonly history: History;
  readonly sender: Sender;
  readonly outside: OutsideChanges;
  /** Each change of the settings starts from what the one before it left, however fast the keys come. */
  readonly changes = new Sequence();
  /** Answers the open question. */
  answer: ((answer: boolean | undefined) => void) | undefined;
  readonly #closed = new AbortController();
  #waiting: readonly string[] = [];
  #seenTurn: string | undefined;
  #question: Question | undefined;
  #modelChoice: ModelChoice | undefined;

  constructor(conversation: Conversation, seen?: HistoryState) {
    const { link, queue, sideWork } = conversation;
    this.conversation = conversation;
    this.history = new History(conversation, seen);
    this.sender = new Sender(conversation);
    this.outside = new OutsideChanges(conversation, this.history);
    this.state = new Store(this.#snapshot());
    for (const store of [this.history.state, queue.entries, sideWork.subagents, sideWork.backgroundCommands])
      store.subscribe(this.#publish);
    link.state.subscribe(() => link.state.get().problem?.code === 'thread_held' && void this.#waitUntilFree());
    startInbox(conversation.installation);
    this.state.subscribe(() => this.#markSeen());
    conversation.track(this.outside);
    link.reconnects = true;
    conversation.ask = (question) => this.#ask(question);
    conversation.connect().catch(() => {});
    void this.#recallUsage();
    if (!conversation.installation.remote) this.#followWaiting().catch(() => {});
  }

  chooseModel(choice: ModelChoice): void {
    this.#modelChoice = choice;
    this.#publish();
  }

  close(): void {
    this.#closed.abort();
    this.answer?.(undefined);
    this.history.close();
    this.conversation.close();
  }

  readonly #publish = () => this.state.set(this.#snapshot());

  #snapshot(): ChatState {
    const { state, target, installation, queue, sideWork } = this.conversation;
    return {
      ...state.get(),
      ...this.history.state.get(),
      subject: 'threadId' in target ? target.threadId : `${installation.remote?.address ?? ''}${target.cwd}`,
      queue: queue.entries.get(),
      subagents: sideWork.subagents.get(),
      backgroundCommands: sideWork.backgroundCommands.get(),
      waiting: this.#waiting,
      question: this.#question,
      modelChoice: this.#modelChoice,
    };
  }

  #markSeen(): void {
    const { id: threadId, turns } = this.state.get().thread;
    const last = turns.at(-1);
    if (!threadId || !last || last.state === 'running' || last.id === this.#seenTurn) return;
    this.#seenTurn = last.id;
    markSeen(this.conversation.installation, { threadId });
  }

  async #followWaiting(): Promise<void> {
    const { signal } = this.#closed;
    await sleep(WAITING_DELAY_MS, undefined, { signal, ref: false });
    const { followWaiting } = await import('../inbox/waiting.ts');
    const tell = (threadIds: string[]) => {
      const others = threadIds.filter((id) => id !== this.state.get().thread.id);
      if (others.join() === this.#waiting.join()) return;
      this.#waiting = others;
      this.#publish();
    };
    await followWaiting(this.conversation.installation, tell, signal);
  }

  async #ask(question: Question): Promise<boolean | undefined> {
    if (this.#closed.signal.aborted) return undefined;
    this.#question = question;
    const answer = await new Promise<boolean | undefined>((resolve) => {
      this.answer = resolve;
      this.#publish();
    });
    this.#question = undefined;
    this.#publish();
    return answer;
  }

  /** Waits for another program to let go of the thread, and then says so in place of the refusal. It takes no lock. */
  async #waitUntilFree(): Promise<void> {
    const { installation, link } = this.conversation;
    const refusal = link.state.get();
    const isOver = () => link.state.get() !== refusal || this.#closed.signal.aborted;
    const locks = new HolderWatch(installation.home);
    const isFree = async () => (await locks.look())?.has(this.state.get().subject) === false;
    if (installation.remote) return;
    await poll(() => isOver() || isFree(), { everyMs: LOCK_POLL_MS, isBackground: true });
    const free = new CodexyError('thread_free', 'The other program has let go of this thread.', 'Take it over.');
    if (!isOver()) link.state.patch({ problem: failureOf(free) });
  }

  /** The engine does not repeat the figures to every client that resumes. */
  async #recallUsage(): Promise<void> {
    const { conversation } = this;
    await when(conversation.state, ({ link }) => link === 'connected');
    if (conversation.thread.usage || conversation.thread.turns.length === 0) return;
    const usage = (await conversation.readRecorded((read) => read.usage))?.usage;
    if (usage && !conversation.thread.usage) conversation.apply([{ type: 'facts', facts: { usage } }]);
  }
}
