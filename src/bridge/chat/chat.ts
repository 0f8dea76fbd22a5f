import { CodexyError, failureOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { Sequence } from '../../base/sequence.ts';
import { Store, when } from '../../base/store.ts';
import { HolderWatch } from '../../codex/locks.ts';
import type { ModelChoice } from '../../codex/rpc/change-settings.ts';
import type { Subagent } from '../../codex/rpc/side-work.ts';
import type { QueueEntry } from '../../codex/rpc/thread-queue.ts';
import type { Conversation, ConversationState, Question } from './conversation.ts';
import { History } from './history.ts';
import { OutsideChanges } from './outside-changes.ts';
import { Sender } from './sender.ts';

const LOCK_POLL_MS = 1000;

export interface ChatState extends ConversationState {
  /** What a draft belongs to: the thread once it is stored, and until then the folder. */
  readonly subject: string;
  readonly queue: readonly QueueEntry[];
  readonly subagents: readonly Subagent[];
  readonly backgroundCommands: number;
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
  #question: Question | undefined;
  #modelChoice: ModelChoice | undefined;

  constructor(conversation: Conversation) {
    const { link, queue, sideWork } = conversation;
    this.conversation = conversation;
    this.history = new History(conversation);
    this.sender = new Sender(conversation);
    this.outside = new OutsideChanges(conversation, this.history);
    this.state = new Store(this.#snapshot());
    for (const store of [this.history.state, queue.entries, sideWork.subagents, sideWork.backgroundCommands])
      store.subscribe(this.#publish);
    link.state.subscribe(() => link.state.get().problem?.code === 'thread_held' && void this.#waitUntilFree());
    conversation.track(this.outside);
    link.reconnects = true;
    conversation.ask = (question) => this.#ask(question);
    conversation.connect().catch(() => {});
    void this.#recallUsage();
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
      question: this.#question,
      modelChoice: this.#modelChoice,
    };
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
