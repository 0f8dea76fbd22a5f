import { CodexyError, codeOf, messageOf } from '../base/errors.ts';
import { Store } from '../base/store.ts';
import type { Installation } from '../codex/installation.ts';
import { ChosenSettings } from '../codex/rpc/chosen-settings.ts';
import { Session, type SessionListener, type SessionTarget, type ThreadLink } from '../codex/rpc/session.ts';
import { SideWork } from '../codex/rpc/side-work.ts';
import { ThreadQueue } from '../codex/rpc/thread-queue.ts';
import { readGoal, setGoal } from '../codex/rpc/thread-work.ts';
import type { ThreadEvent } from '../thread/events.ts';
import type { Message } from '../thread/message.ts';
import { EMPTY_THREAD, type Reply, runningTurn, type Thread } from '../thread/model.ts';
import { reduce } from '../thread/reduce.ts';
import { FirstRun } from './first-run.ts';
import { Courier } from './live/courier.ts';
import { type SendOptions, when } from './live/delivery.ts';
import { fileOfImage } from './live/queued-images.ts';
import { Reconnector } from './live/reconnector.ts';

export interface ConversationState {
  readonly link: 'connecting' | 'connected' | 'offline';
  readonly thread: Thread;
  /** Why the link is down. */
  readonly problem?: unknown;
  readonly signedOut: boolean;
  readonly hasEarlierTurns: boolean;
}

/** A live thread on the shared server, as a page drives it. Closing it leaves the task running. */
export class Conversation {
  readonly state = new Store<ConversationState>({
    link: 'connecting',
    thread: EMPTY_THREAD,
    signedOut: false,
    hasEarlierTurns: false,
  });
  readonly firstRun: FirstRun;
  readonly queue = new ThreadQueue();
  readonly sideWork = new SideWork();
  readonly reconnector: Reconnector;
  readonly #settings = new ChosenSettings();
  readonly #companions = [this.queue, this.sideWork, this.#settings];
  readonly #courier: Courier;
  #rolloutPath: string | undefined;
  #signingIn: Promise<void> | undefined;
  readonly #installation: Installation;
  readonly #target: SessionTarget;
  #session: Promise<Session> | undefined;

  constructor(installation: Installation, target: SessionTarget) {
    this.#installation = installation;
    this.#target = target;
    this.reconnector = new Reconnector(installation, () => this.connect());
    this.#courier = new Courier({
      installation,
      state: this.state,
      recovery: this.reconnector.recovery,
      queue: this.queue,
      rolloutPath: () => this.#rolloutPath,
      session: () => this.#signedIn(),
    });
    this.firstRun = new FirstRun(installation);
  }

  /** The server was named with --remote, so the thread's files and folders are not this machine's. */
  get isRemote(): boolean {
    return this.#installation.remote !== undefined;
  }

  get installation(): Installation {
    return this.#installation;
  }

  /** The stored thread that it was opened on. */
  get resumedId(): string | undefined {
    return 'threadId' in this.#target ? this.#target.threadId : undefined;
  }

  /** For a fork, before it connects: what was chosen in the original wins over the window's flags. */
  inheritSettings(original: Conversation): void {
    this.#settings.inherit(original.#settings);
  }

  /** Drops a turn that the engine has taken back, and those after it. */
  forget(turnId: string): void {
    const { thread } = this.state.get();
    const index = thread.turns.findIndex(({ id }) => id === turnId);
    if (index >= 0) this.state.patch({ thread: { ...thread, turns: thread.turns.slice(0, index), usage: undefined } });
  }

  /** What a draft belongs to: the thread once it is stored, and until then the folder. */
  get subject(): string {
    const target = this.#currentTarget();
    return 'threadId' in target ? target.threadId : `${this.#installation.remote?.address ?? ''}${target.cwd}`;
  }

  /** Connects, unless connected. After a failure, a lost server or a missing sign-in, the next call tries again. */
  async connect(): Promise<void> {
    await this.#ready();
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
      const images = entry.images?.map((image) => fileOfImage(image, this.#installation.env));
      return (await this.queue.remove(await this.link(), entry.id)) ? { text: entry.text, images } : undefined;
    });
  }

  /** Starts a queue that stands still, as it does after another program's interrupt. */
  async resumeQueue(): Promise<void> {
    const { link } = await this.#ready();
    if (this.queue.entries.get().length > 0) await this.queue.start(link);
  }

  /** Stops the running turn, its commands and its goal. The commands of earlier turns run on, and so does the queue. */
  interrupt(): Promise<void> {
    return this.#courier.inOrder(async () => {
      const turnId = runningTurn(this.state.get().thread)?.id;
      const session = turnId && (await this.#session);
      if (!session) return;
      await this.#pauseGoal(session.link);
      await session.interrupt(turnId);
      const items = this.state.get().thread.turns.findLast(({ id }) => id === turnId)?.items ?? [];
      await session.endCommands(items.filter((item) => item.state === 'running').map((item) => item.id));
      if (this.queue.entries.get().length > 0) await this.queue.start(session.link);
    });
  }

  /** Gives a send or an interrupt that is under way a moment to finish. Closing would cut it off halfway. */
  finishPending(): Promise<void> {
    return this.#courier.finish();
  }

  async answer(approvalId: string, decision: Reply): Promise<void> {
    const session = this.#session;
    const approval = this.state.get().thread.approvals.find(({ id }) => id === approvalId);
    this.#apply([{ type: 'approvalResolved', id: approvalId }]);
    (await session)?.answer(approvalId, decision);
    if (decision === 'cancel' && approval?.threadId === this.state.get().thread.id) await this.interrupt();
  }

  /** The thread's own connection, for the bridge's other actions on it. */
  async link(): Promise<ThreadLink> {
    return (await this.#connected()).link;
  }

  async loadEarlierTurns(): Promise<void> {
    await (await this.#connected()).loadEarlierTurns();
    this.state.patch({ hasEarlierTurns: false });
  }

  close(): void {
    this.reconnector.close();
    this.#session?.then(
      (session) => session.close(),
      () => {},
    );
  }

  /** An active goal would start the next turn at once. A thread may have goals turned off, which must not bar a stop. */
  async #pauseGoal(link: ThreadLink): Promise<void> {
    try {
      if ((await readGoal(link))?.status !== 'active') return;
      await setGoal(link, 'paused');
      this.#apply([{ type: 'warning', text: 'The goal is paused. /goal resume goes on.' }]);
    } catch {}
  }

  async #signedIn(): Promise<Session> {
    const session = await this.#ready();
    await this.#signingIn;
    if (this.state.get().signedOut) throw new CodexyError('signed_out', 'Nobody is signed in.', 'Sign in first.');
    return session;
  }

  /** The engine does not repeat the figures to every client that resumes. */
  async #recallUsage(): Promise<void> {
    await when([this.state], () => this.state.get().link === 'connected');
    const { turns, usage: known } = this.state.get().thread;
    if (known || turns.length === 0 || !this.#rolloutPath) return;
    const { readRecorded } = await import('./live/recorded.ts');
    const { usage } = await readRecorded(this.#installation.home, this.#rolloutPath, (read) => Boolean(read.usage));
    if (usage && !this.state.get().thread.usage) this.#apply([{ type: 'facts', facts: { usage } }]);
  }

  async #ready(): Promise<Session> {
    const wasSignedOut = this.state.get().signedOut;
    const session = await this.#connected();
    if (wasSignedOut) await this.#checkSignIn(session);
    return session;
  }

  /** A thread with no turn was never stored, so it goes with its server and must be started anew. */
  #currentTarget(): SessionTarget {
    const { id, turns, model, permissions } = this.state.get().thread;
    if (!id || turns.length === 0) return this.#target;
    // The engine restores none of these but a profile of permissions, and a config can make it forget the model.
    const { config, addDirs, sandbox } = this.#target;
    return {
      threadId: id,
      config,
      addDirs,
      model: config && model,
      sandbox: permissions?.profile ? undefined : sandbox,
    };
  }

  #connected(): Promise<Session> {
    this.#session ??= this.#open().catch((error) => {
      this.#wentOffline(error);
      throw error;
    });
    return this.#session;
  }

  async #open(): Promise<Session> {
    const before = this.state.get();
    this.state.patch({ link: 'connecting', problem: undefined });
    this.reconnector.connecting();
    let loss: unknown;
    const session = await this.#attach({
      companions: this.#companions,
      prepare: (client) => this.firstRun.settleTrust(client, this.#currentTarget().cwd),
      events: (events) => this.#apply(events),
      lost: (error) => {
        loss = error;
        if (this.state.get().link === 'connected') this.#wentOffline(error);
      },
    });
    this.#rolloutPath = this.isRemote ? undefined : session.rolloutPath;
    const hadAllTurns = before.thread.turns.length > 0 && !before.hasEarlierTurns;
    this.state.patch({ hasEarlierTurns: session.hasEarlierTurns && !hadAllTurns });
    // A turn that we did not see may have come with newer settings.
    const missedTurn = before.thread.turns.at(-1)?.id !== this.state.get().thread.turns.at(-1)?.id;
    if (before.thread.id && missedTurn) this.#settings.forget();
    await this.#settings.restore(session.link).catch((error) => {
      if (!loss) this.#apply([{ type: 'warning', text: `Your settings were not restored. ${messageOf(error)}` }]);
    });
    await this.#checkSignIn(session).catch((error) => {
      throw loss ?? error;
    });
    this.reconnector.connected();
    this.state.patch({ link: 'connected' });
    return session;
  }

  /** A thread that we saw no turn of may be there all the same: it was named, or its first message just got through. */
  async #attach(listener: SessionListener): Promise<Session> {
    const target = this.#currentTarget();
    const threadId = this.state.get().thread.id;
    if (threadId && !('threadId' in target)) {
      try {
        return await Session.open(this.#installation, { ...target, threadId }, listener);
      } catch (error) {
        if (codeOf(error) !== 'thread_not_found') throw error;
      }
    }
    return Session.open(this.#installation, target, listener);
  }

  async #checkSignIn(session: Session): Promise<void> {
    const look = async () => this.state.patch({ signedOut: await session.needsSignIn() });
    await look();
    if (!this.state.get().signedOut) return;
    // A failure here is a lost link, which shows by itself.
    this.#signingIn ??= this.firstRun
      .offerSignIn()
      .then(look)
      .catch(() => {})
      .finally(() => {
        this.#signingIn = undefined;
      });
  }

  #wentOffline(problem: unknown): void {
    this.#session = undefined;
    for (const companion of this.#companions) companion.detached();
    this.reconnector.lost(problem);
    const thread = reduce(this.state.get().thread, [{ type: 'serverLost' }]);
    this.state.patch({ link: 'offline', problem, thread });
  }

  #apply(events: ThreadEvent[]): void {
    this.state.patch({ thread: reduce(this.state.get().thread, events) });
  }
}
