import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { ChosenSettings } from '../../codex/rpc/chosen-settings.ts';
import type { ThreadTarget } from '../../codex/rpc/open-thread.ts';
import { Session, type SessionListener } from '../../codex/rpc/session.ts';
import type { Companion, ThreadLink } from '../../codex/rpc/thread-link.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { EMPTY_THREAD, runningTurn, type Thread } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { FirstRun } from '../first-run.ts';
import { Reconnector } from './reconnector.ts';
import { warnOfUnstored } from './unstored.ts';

const TAIL_BYTES = { first: 32 * 1024, most: 4 * 1024 * 1024 };

export interface ConversationState {
  readonly link: 'connecting' | 'connected' | 'offline';
  readonly thread: Thread;
  /** Why the link is down. */
  readonly problem?: unknown;
  readonly signedOut: boolean;
  readonly hasEarlierTurns: boolean;
}

/** Keeps one thread open on the shared server, through one session after another, and holds what they told of it. */
export class Connection {
  readonly state = new Store<ConversationState>({
    link: 'connecting',
    thread: EMPTY_THREAD,
    signedOut: false,
    hasEarlierTurns: false,
  });
  readonly installation: Installation;
  readonly firstRun: FirstRun;
  readonly reconnector: Reconnector;
  readonly settings = new ChosenSettings();
  /** Missing where the server is on another machine. */
  rolloutPath: string | undefined;
  readonly #target: ThreadTarget;
  readonly #companions: readonly Companion[];
  #session: Promise<Session> | undefined;
  #signingIn: Promise<void> | undefined;
  /** The thread as it was when the link broke, until the next history shows what Codex has kept of it. */
  #seen: Thread | undefined;

  constructor(installation: Installation, target: ThreadTarget, companions: readonly Companion[]) {
    this.installation = installation;
    this.#target = target;
    this.#companions = [...companions, this.settings];
    this.firstRun = new FirstRun(installation);
    this.reconnector = new Reconnector(installation, async () => void (await this.ready()));
  }

  /** The session that is open or opening. Asking starts none. */
  get current(): Promise<Session> | undefined {
    return this.#session;
  }

  /** As `session`, but it also looks again for a sign-in that was missing. */
  async ready(): Promise<Session> {
    const wasSignedOut = this.state.get().signedOut;
    const session = await this.session();
    if (wasSignedOut) await this.#checkSignIn(session);
    return session;
  }

  /** A link that can take a message. */
  async signedIn(): Promise<ThreadLink> {
    const session = await this.ready();
    await this.#signingIn;
    if (this.state.get().signedOut) throw new CodexyError('signed_out', 'Nobody is signed in.', 'Sign in first.');
    return session.link;
  }

  /** Connects, unless connected. After a failure or a lost server, the next call tries again. */
  session(): Promise<Session> {
    this.#session ??= this.#open().catch((error) => {
      this.#wentOffline(error);
      throw error;
    });
    return this.#session;
  }

  /** A thread with no turn was never stored, so it goes with its server and must be started anew. */
  currentTarget(): ThreadTarget {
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

  /** The end of the thread as its rollout has it, going back until `isEnough`. Missing where that cannot be read. */
  async readRecorded(isEnough: (thread: Thread) => unknown): Promise<Thread | undefined> {
    if (!this.rolloutPath) return undefined;
    const { RolloutTail } = await import('../../codex/rollouts/tail.ts');
    const tail = new RolloutTail({ home: this.installation.home, path: this.rolloutPath }, TAIL_BYTES.first);
    return tail.readBack(isEnough, TAIL_BYTES.most).catch(() => EMPTY_THREAD);
  }

  apply(events: ThreadEvent[]): void {
    this.state.patch({ thread: reduce(this.state.get().thread, events) });
  }

  close(): void {
    this.reconnector.close();
    this.#session?.then(
      (session) => session.close(),
      () => {},
    );
  }

  async #open(): Promise<Session> {
    const before = this.state.get();
    this.state.patch({ link: 'connecting', problem: undefined });
    this.reconnector.connecting();
    let loss: unknown;
    const session = await this.#attach({
      companions: this.#companions,
      prepare: (client) => this.firstRun.settleTrust(client, this.currentTarget().cwd),
      events: (events) => this.#receive(events),
      lost: (error) => {
        loss = error;
        if (this.state.get().link === 'connected') this.#wentOffline(error);
      },
    });
    this.rolloutPath = this.installation.remote ? undefined : session.rolloutPath;
    const hadAllTurns = before.thread.turns.length > 0 && !before.hasEarlierTurns;
    this.state.patch({ hasEarlierTurns: session.hasEarlierTurns && !hadAllTurns });
    // A turn that we did not see may have come with newer settings.
    const missedTurn = before.thread.turns.at(-1)?.id !== this.state.get().thread.turns.at(-1)?.id;
    if (before.thread.id && missedTurn) this.settings.forget();
    await this.settings.restore(session.link).catch((error) => {
      if (!loss) this.apply([{ type: 'warning', text: `Your settings were not restored. ${messageOf(error)}` }]);
    });
    await this.#checkSignIn(session).catch((error) => {
      throw loss ?? error;
    });
    this.reconnector.connected();
    this.state.patch({ link: 'connected' });
    return session;
  }

  #receive(events: ThreadEvent[]): void {
    this.apply(events);
    const history = events.find((event) => event.type === 'history');
    const seen = this.#seen;
    if (!history || !seen) return;
    this.#seen = undefined;
    this.apply(warnOfUnstored(seen, history.turns));
  }

  /** A thread that we saw no turn of may be there all the same: it was named, or its first message just got through. */
  async #attach(listener: SessionListener): Promise<Session> {
    const target = this.currentTarget();
    const threadId = this.state.get().thread.id;
    if (threadId && !('threadId' in target)) {
      try {
        return await Session.open(this.installation, { ...target, threadId }, listener);
      } catch (error) {
        if (codeOf(error) !== 'thread_not_found') throw error;
      }
    }
    return Session.open(this.installation, target, listener);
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
    if (runningTurn(this.state.get().thread)) this.#seen = this.state.get().thread;
    for (const companion of this.#companions) companion.detached();
    this.reconnector.lost(problem);
    const thread = reduce(this.state.get().thread, [{ type: 'serverLost' }]);
    this.state.patch({ link: 'offline', problem, thread });
  }
}
