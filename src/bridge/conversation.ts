import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError } from '../base/errors.ts';
import { Store } from '../base/store.ts';
import type { Installation } from '../codex/installation.ts';
import { Session, type SessionTarget, type ThreadLink } from '../codex/rpc/session.ts';
import type { ThreadEvent } from '../thread/events.ts';
import type { Attachments, Message } from '../thread/message.ts';
import { EMPTY_THREAD, type Reply, runningTurn, type Thread } from '../thread/model.ts';
import { reduce } from '../thread/reduce.ts';
import { FirstRun } from './first-run.ts';
import { checkMessage } from './message.ts';

const PARTING_MS = 2000;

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
  #signingIn: Promise<void> | undefined;
  readonly #installation: Installation;
  readonly #target: SessionTarget;
  #session: Promise<Session> | undefined;
  /** The latest send, so that messages keep their order and an interrupt finds the turn that it starts. */
  #lastSend: Promise<unknown> = Promise.resolve();
  readonly #pending = new Set<Promise<unknown>>();

  constructor(installation: Installation, target: SessionTarget) {
    this.#installation = installation;
    this.#target = target;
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

  /** Resolves once the engine has recorded the message. If it rejects, the text is still the caller's to keep. */
  send(text: string, { images }: Attachments = {}): Promise<void> {
    return this.#track(this.#send({ text, images }));
  }

  /** Stops the running turn and the commands that it started. Those of earlier turns run on. */
  interrupt(): Promise<void> {
    return this.#track(this.#interrupt());
  }

  /** Gives a send or an interrupt that is under way a moment to finish. Closing would cut it off halfway. */
  async finishPending(): Promise<void> {
    await Promise.race([Promise.allSettled(this.#pending), sleep(PARTING_MS, undefined, { ref: false })]);
  }

  #track(work: Promise<void>): Promise<void> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }

  async #send(message: Message): Promise<void> {
    if (message.text.trim() || !message.images?.length) checkMessage(message.text);
    const clientId = randomUUID();
    const accepted = this.#lastSend.then(async () => {
      const session = await this.#ready();
      await this.#signingIn;
      if (this.state.get().signedOut) throw new CodexyError('signed_out', 'Nobody is signed in.', 'Sign in first.');
      const turnId = await session.send(message, clientId, runningTurn(this.state.get().thread)?.id);
      // The engine names a turn before it starts it, and until then the turn can be neither steered nor stopped.
      await this.#until(({ turns }) => turns.some(({ id }) => id === turnId) || undefined);
      return turnId;
    });
    this.#lastSend = accepted.catch(() => undefined);
    const turnId = await accepted;
    const recorded = await this.#until(({ turns }) => {
      const turn = turns.findLast(({ id }) => id === turnId);
      if (turn?.items.some((item) => item.kind === 'user' && item.clientId === clientId)) return true;
      return turn && turn.state !== 'running' ? false : undefined;
    });
    if (!recorded)
      throw new CodexyError('not_delivered', 'The turn ended before Codex read the message.', 'Send it again.');
  }

  async #interrupt(): Promise<void> {
    await this.#lastSend;
    const session = await this.#session;
    const turnId = runningTurn(this.state.get().thread)?.id;
    if (!session || !turnId) return;
    await session.interrupt(turnId);
    const items = this.state.get().thread.turns.findLast(({ id }) => id === turnId)?.items ?? [];
    await session.endCommands(items.filter((item) => item.state === 'running').map((item) => item.id));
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
    this.#session?.then(
      (session) => session.close(),
      () => {},
    );
  }

  async #ready(): Promise<Session> {
    const wasSignedOut = this.state.get().signedOut;
    const session = await this.#connected();
    if (wasSignedOut) await this.#checkSignIn(session);
    return session;
  }

  /** A thread with no turn was never stored, so it goes with its server and must be started anew. */
  #currentTarget(): SessionTarget {
    const { id, turns, model } = this.state.get().thread;
    if (!id || turns.length === 0) return this.#target;
    // The engine stores neither of these with the thread, and a config can make it forget the model.
    const { config, addDirs } = this.#target;
    return { threadId: id, config, addDirs, model: config && model };
  }

  #connected(): Promise<Session> {
    this.#session ??= this.#open().catch((error) => {
      this.#wentOffline(error);
      throw error;
    });
    return this.#session;
  }

  async #open(): Promise<Session> {
    this.state.patch({ link: 'connecting', problem: undefined });
    const session = await Session.open(this.#installation, this.#currentTarget(), {
      prepare: (client) => this.firstRun.settleTrust(client, this.#currentTarget().cwd),
      events: (events) => this.#apply(events),
      lost: (error) => this.#wentOffline(error),
    });
    this.state.patch({ hasEarlierTurns: session.hasEarlierTurns });
    await this.#checkSignIn(session);
    this.state.patch({ link: 'connected' });
    return session;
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
    const thread = reduce(this.state.get().thread, [{ type: 'serverLost' }]);
    this.state.patch({ link: 'offline', problem, thread });
  }

  #apply(events: ThreadEvent[]): void {
    this.state.patch({ thread: reduce(this.state.get().thread, events) });
  }

  /** Waits for `check` to give an answer, and rejects when the link goes down first. */
  #until<Answer>(check: (thread: Thread) => Answer | undefined): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const { thread, link, problem } = this.state.get();
        const answer = check(thread);
        if (answer === undefined && link !== 'offline') return;
        unsubscribe();
        if (answer || link !== 'offline') resolve(answer as Answer);
        else reject(problem);
      };
      const unsubscribe = this.state.subscribe(look);
      look();
    });
  }
}
