import { type Store, when } from '../base/store.ts';
import type { Installation } from '../codex/installation.ts';
import type { ThreadTarget } from '../codex/rpc/open-thread.ts';
import { SideWork } from '../codex/rpc/side-work.ts';
import type { ThreadLink } from '../codex/rpc/thread-link.ts';
import { ThreadQueue } from '../codex/rpc/thread-queue.ts';
import { readGoal, setGoal } from '../codex/rpc/thread-work.ts';
import { endCommands, interruptTurn } from '../codex/rpc/turns.ts';
import type { Message } from '../thread/message.ts';
import { type Reply, runningTurn } from '../thread/model.ts';
import type { FirstRun } from './first-run.ts';
import { Connection, type ConversationState } from './live/connection.ts';
import { Courier } from './live/courier.ts';
import type { SendOptions } from './live/delivery.ts';
import { fileOfImage } from './live/queued-images.ts';
import type { Reconnector } from './live/reconnector.ts';

/** A live thread on the shared server, as a page drives it. Closing it leaves the task running. */
export class Conversation {
  readonly installation: Installation;
  readonly state: Store<ConversationState>;
  readonly firstRun: FirstRun;
  readonly reconnector: Reconnector;
  readonly queue = new ThreadQueue();
  readonly sideWork = new SideWork();
  /** The stored thread that it was opened on. */
  readonly resumedId: string | undefined;
  readonly #connection: Connection;
  readonly #courier: Courier;

  constructor(installation: Installation, target: ThreadTarget) {
    this.installation = installation;
    this.resumedId = 'threadId' in target ? target.threadId : undefined;
    this.#connection = new Connection(installation, target, [this.queue, this.sideWork]);
    this.#courier = new Courier(this.#connection, this.queue);
    this.state = this.#connection.state;
    this.firstRun = this.#connection.firstRun;
    this.reconnector = this.#connection.reconnector;
  }

  /** The server was named with --remote, so the thread's files and folders are not this machine's. */
  get isRemote(): boolean {
    return this.installation.remote !== undefined;
  }

  /** For a fork, before it connects: what was chosen in the original wins over the window's flags. */
  inheritSettings(original: Conversation): void {
    this.#connection.settings.inherit(original.#connection.settings);
  }

  /** Drops a turn that the engine has taken back, and those after it. */
  forget(turnId: string): void {
    const { thread } = this.state.get();
    const index = thread.turns.findIndex(({ id }) => id === turnId);
    if (index >= 0) this.state.patch({ thread: { ...thread, turns: thread.turns.slice(0, index), usage: undefined } });
  }

  /** What a draft belongs to: the thread once it is stored, and until then the folder. */
  get subject(): string {
    const target = this.#connection.currentTarget();
    return 'threadId' in target ? target.threadId : `${this.installation.remote?.address ?? ''}${target.cwd}`;
  }

  /** Connects, unless connected. After a failure, a lost server or a missing sign-in, the next call tries again. */
  async connect(): Promise<void> {
    await this.#connection.ready();
  }

  /** For a conversation that a person watches: it reconnects by itself, and finds out how full the context is. */
  attend(): void {
    this.reconnector.isEnabled = true;
    this.#recallUsage().catch(() => {});
  }

  /** Resolves once the engine has the message for good. If it rejects, the text is still the caller's to keep. */
  send(text: string, options: SendOptions = {}): Promise<void> {
    return this.#courier.send(text, options);
  }

  /** As `send`, but the message waits in Codex's queue for a turn of its own. */
  enqueue(text: string, options: SendOptions = {}): Promise<void> {
    return this.#courier.enqueue(text, options);
  }

  /** Takes the last message out of the queue, if one still waits there. */
  takeBackQueued(): Promise<Message | undefined> {
    return this.#courier.inOrder(async () => {
      const entry = this.queue.entries.get().at(-1);
      if (!entry) return undefined;
      const images = entry.images?.map((image) => fileOfImage(image, this.installation.env));
      return (await this.queue.remove(await this.link(), entry.id)) ? { text: entry.text, images } : undefined;
    });
  }

  /** Starts a queue that stands still, as it does after another program's interrupt. */
  async resumeQueue(): Promise<void> {
    const { link } = await this.#connection.ready();
    if (this.queue.entries.get().length > 0) await this.queue.start(link);
  }

  /** Stops the running turn, its commands and its goal. The commands of earlier turns run on, and so does the queue. */
  interrupt(): Promise<void> {
    return this.#courier.inOrder(async () => {
      const turnId = runningTurn(this.state.get().thread)?.id;
      const session = turnId && (await this.#connection.current);
      if (!session) return;
      await this.#pauseGoal(session.link);
      await interruptTurn(session.link, turnId);
      const items = this.state.get().thread.turns.findLast(({ id }) => id === turnId)?.items ?? [];
      await endCommands(
        session.link,
        items.filter((item) => item.state === 'running').map((item) => item.id),
      );
      if (this.queue.entries.get().length > 0) await this.queue.start(session.link);
    });
  }

  /** Gives a send or an interrupt that is under way a moment to finish. Closing would cut it off halfway. */
  finishPending(): Promise<void> {
    return this.#courier.finish();
  }

  async answer(approvalId: string, decision: Reply): Promise<void> {
    const session = this.#connection.current;
    const approval = this.state.get().thread.approvals.find(({ id }) => id === approvalId);
    this.#connection.apply([{ type: 'approvalResolved', id: approvalId }]);
    (await session)?.answer(approvalId, decision);
    if (decision === 'cancel' && approval?.threadId === this.state.get().thread.id) await this.interrupt();
  }

  /** The thread's own connection, for the bridge's other actions on it. */
  async link(): Promise<ThreadLink> {
    return (await this.#connection.session()).link;
  }

  async loadEarlierTurns(): Promise<void> {
    await (await this.#connection.session()).loadEarlierTurns();
    this.state.patch({ hasEarlierTurns: false });
  }

  close(): void {
    this.#connection.close();
  }

  /** An active goal would start the next turn at once. A thread may have goals turned off, which must not bar a stop. */
  async #pauseGoal(link: ThreadLink): Promise<void> {
    try {
      if ((await readGoal(link))?.status !== 'active') return;
      await setGoal(link, 'paused');
      this.#connection.apply([{ type: 'warning', text: 'The goal is paused. /goal resume goes on.' }]);
    } catch {}
  }

  /** The engine does not repeat the figures to every client that resumes. */
  async #recallUsage(): Promise<void> {
    await when([this.state], () => this.state.get().link === 'connected');
    const { turns, usage: known } = this.state.get().thread;
    if (known || turns.length === 0) return;
    const usage = (await this.#connection.readRecorded((read) => read.usage))?.usage;
    if (usage && !this.state.get().thread.usage) this.#connection.apply([{ type: 'facts', facts: { usage } }]);
  }
}
