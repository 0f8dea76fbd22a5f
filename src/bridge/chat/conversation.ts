import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { AccountNews, type LimitHit } from '../../codex/rpc/account-news.ts';
import { ChosenSettings } from '../../codex/rpc/chosen-settings.ts';
import type { RpcClient, ThreadLink, Tracker } from '../../codex/rpc/client.ts';
import type { ThreadTarget } from '../../codex/rpc/open-thread.ts';
import { Session, type SessionOptions } from '../../codex/rpc/session.ts';
import { SideWork } from '../../codex/rpc/side-work.ts';
import { ThreadQueue } from '../../codex/rpc/thread-queue.ts';
import { listBackgroundCommands } from '../../codex/rpc/thread-reports.ts';
import { storeTrust, undecidedFolder } from '../../codex/trust.ts';
import { catchUp } from '../../thread/catch-up.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { EMPTY_THREAD, runningTurn, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { checkpointOf, readTurn } from '../checkpoints/records.ts';
import { Link, type LinkListener, type LinkState } from '../link.ts';
import { writeNote } from './notes.ts';
import { UnannouncedFailures } from './unannounced.ts';

/** It may need the network, and a chat must open without. */
const ACCOUNT_MS = 1500;
const TAIL_BYTES = { first: 32 * 1024, most: 4 * 1024 * 1024 };

export interface ConversationState extends LinkState {
  /** While the link is down, it is as it was last seen: a turn that reads as running may have ended. */
  readonly thread: Thread;
  readonly signedOut: boolean;
  readonly hasEarlierTurns: boolean;
  readonly limitHit?: LimitHit;
}

/** What must be settled with a person before the first turn. */
export type Question = { readonly kind: 'trust'; readonly folder: string } | { readonly kind: 'signIn' };

/** Keeps one thread open on the shared server, and holds what is known of it. Closing it leaves the task running. */
export class Conversation {
  readonly state: Store<ConversationState>;
  readonly installation: Installation;
  readonly link: Link<Session>;
  readonly queue = new ThreadQueue();
  readonly sideWork = new SideWork();
  readonly settings = new ChosenSettings();
  readonly accountNews = new AccountNews({
    warn: (text) => this.apply([{ type: 'warning', text }]),
    limitHit: (limitHit) => {
      // A subagent's turn may hit it too.
      if (this.thread.turns.at(-1)?.id === limitHit.turnId) this.state.patch({ limitHit });
    },
    signInChanged: () => void this.link.current?.then((session) => this.#lookAtSignIn(session)).catch(() => {}),
  });
  /** Without it, nothing is asked. Trust that gets no answer starts no thread. */
  ask: ((question: Question) => Promise<boolean | undefined>) | undefined;
  readonly #target: ThreadTarget;
  readonly #trackers: Tracker[] = [this.queue, this.sideWork, this.settings, this.accountNews];
  readonly #unannounced = new UnannouncedFailures(this);
  /** Missing where the server is on another machine. */
  #rolloutPath: string | undefined;
  #signingIn: Promise<void> | undefined;

  /** With `seen`, it catches up from there. */
  constructor(installation: Installation, target: ThreadTarget, seen = EMPTY_THREAD) {
    this.installation = installation;
    this.#target = target;
    this.link = new Link(installation, (listener) => this.#open(listener));
    this.state = new Store({
      ...this.link.state.get(),
      thread: seen,
      signedOut: false,
      hasEarlierTurns: false,
    });
    this.link.state.subscribe(() => this.#linkChanged());
  }

  get thread(): Thread {
    return this.state.get().thread;
  }

  /** A thread with no turn was never stored, so it goes with its server and must be started anew. */
  get target(): ThreadTarget {
    const { id, turns, model, permissions } = this.thread;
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

  /** Connects, unless connected. After a failure or a lost server, the next call tries again. */
  async connect(): Promise<ThreadLink> {
    return (await this.link.connect()).link;
  }

  /** As `connect`, but it also looks again for a sign-in that was missing. */
  async recheck(): Promise<ThreadLink> {
    const wasSignedOut = this.state.get().signedOut;
    const session = await this.link.connect();
    if (wasSignedOut) await this.#checkSignIn(session);
    return session.link;
  }

  /** A link that can take a message. */
  async signedIn(): Promise<ThreadLink> {
    const link = await this.recheck();
    await this.#signingIn;
    if (this.state.get().signedOut) throw new CodexyError('signed_out', 'Nobody is signed in.', 'Sign in first.');
    return link;
  }

  /** The end of the thread as its rollout has it, going back until `isEnough`. Missing where that cannot be read. */
  async readRecorded(isEnough: (thread: Thread) => unknown): Promise<Thread | undefined> {
    if (!this.#rolloutPath) return undefined;
    const { RolloutTail } = await import('../../codex/rollouts/tail.ts');
    const tail = new RolloutTail({ home: this.installation.home, path: this.#rolloutPath }, TAIL_BYTES.first);
    return tail.readBack(isEnough, TAIL_BYTES.most).catch(() => undefined);
  }

  apply(events: ThreadEvent[]): void {
    for (const event of events) writeNote(this.installation, this.thread, event);
    this.state.patch({ thread: reduce(this.thread, events) });
  }

  /** `tracker` joins those that every conversation has. */
  track(tracker: Tracker): void {
    this.#trackers.push(tracker);
  }

  close(): void {
    this.link.close();
  }

  async #open(listener: LinkListener): Promise<Session> {
    const before = this.state.get();
    const lastSeen = before.thread.turns.at(-1)?.id;
    const withCatchUp = (event: ThreadEvent) =>
      event.type === 'history' && event.position === 'latest' ? catchUp(this.thread, event.turns) : event;
    const session = await this.#attach({
      ...listener,
      lastSeen,
      trackers: this.#trackers,
      afterStep: () => this.#unannounced.add(),
      ending: this.installation.remote ? undefined : (turnId) => this.#findCheckpoint(turnId),
      prepare: (client) => this.#settleTrust(client),
      events: (events) => this.apply(events.flatMap(withCatchUp)),
    });
    this.#rolloutPath = this.installation.remote ? undefined : session.rolloutPath;
    this.state.patch({ hasEarlierTurns: session.hasEarlierTurns && (!lastSeen || before.hasEarlierTurns) });
    // A turn that we did not see may have come with newer settings.
    if (before.thread.id && lastSeen !== this.thread.turns.at(-1)?.id) this.settings.chosen = undefined;
    await this.settings.restore(session.link).catch((error) => {
      if (codeOf(error) === 'engine_lost') throw error;
      this.apply([{ type: 'warning', text: `Your settings were not restored. ${messageOf(error)}` }]);
    });
    if (!before.thread.id) await this.#takePolicyBack(session);
    if (lastSeen) await this.#endLostCommands(session);
    await this.#checkSignIn(session);
    return session;
  }

  /** A run that was killed has left its own approval policy on the thread. */
  async #takePolicyBack({ link: { client, threadId } }: Session): Promise<void> {
    const isLeft = this.thread.permissions?.approval === 'never' && this.thread.turns.length > 0;
    if (!isLeft || this.installation.remote || this.#target.approvalPolicy) return;
    const [{ RunStore }, { givePolicyBack, owingRun }] = await Promise.all([
      import('../runs/run-store.ts'),
      import('../runs/own-policy.ts'),
    ]);
    const store = new RunStore(this.installation);
    const record = owingRun(store, threadId);
    if (record) await givePolicyBack(store, record, client, threadId);
  }

  /** A command that outlived its turn has gone with its server, unless the server still lists it. */
  async #endLostCommands({ link }: Session): Promise<void> {
    const left = () =>
      this.thread.turns.flatMap(({ id: turnId, state, items }) =>
        state === 'running' ? [] : items.flatMap((item) => (item.state === 'running' ? { turnId, item } : [])),
      );
    if (left().length === 0) return;
    const listed = (await listBackgroundCommands(link)).map(({ itemId }) => itemId);
    const lost = left().filter(({ item }) => !listed.includes(item.id));
    this.apply(lost.map(({ turnId, item }) => ({ type: 'item', turnId, item: { ...item, state: 'interrupted' } })));
  }

  /** A thread that we saw no turn of may be there all the same: it was named, or its first message just got through. */
  async #attach(options: SessionOptions): Promise<Session> {
    const { target } = this;
    const threadId = this.thread.id;
    if (threadId && !('threadId' in target)) {
      try {
        return await Session.open(this.installation, { ...target, threadId }, options);
      } catch (error) {
        if (codeOf(error) !== 'thread_not_found') throw error;
      }
    }
    return Session.open(this.installation, target, options);
  }

  /** Comes before `thread/start`, which by itself marks an undecided folder as trusted when it may write there. */
  async #settleTrust(client: RpcClient): Promise<void> {
    const { home, remote } = this.installation;
    const { cwd } = this.target;
    const folder = this.ask && !remote && cwd && (await undecidedFolder(client, home, cwd));
    if (!folder) return;
    const isTrusted = await this.ask?.({ kind: 'trust', folder });
    if (isTrusted === undefined)
      throw new CodexyError('trust_undecided', 'No thread was started.', 'Say first whether you trust the folder.');
    await storeTrust(client, folder, isTrusted);
  }

  async #findCheckpoint(turnId: string): Promise<Partial<Turn>> {
    const { installation } = this;
    const key = { threadId: this.thread.id ?? '', turnId };
    const warn = (text: string) => this.apply([{ type: 'warning', text, isStanding: true }]);
    const { before, after, problem } = readTurn(installation, key) ?? {};
    if (problem) warn(`No checkpoint was saved, so a rewind cannot restore files. ${problem}`);
    if (before && !after)
      await import('../checkpoints/save.ts')
        .then(({ saveIfUnended }) => saveIfUnended(installation, key))
        .catch((error) => warn(`The end of the turn has no checkpoint. ${messageOf(error)}`));
    return { checkpoint: checkpointOf(installation, readTurn(installation, key)) };
  }

  /** Where the engine cannot say, the first turn will. */
  async #lookAtSignIn(session: Session): Promise<void> {
    const signedOut = await session.needsSignIn().catch((error) => {
      if (codeOf(error) === 'engine_lost') throw error;
      return false;
    });
    this.state.patch({ signedOut });
  }

  async #checkSignIn(session: Session): Promise<void> {
    const look = () => this.#lookAtSignIn(session);
    await Promise.race([look(), sleep(ACCOUNT_MS, undefined, { ref: false })]);
    if (!this.state.get().signedOut) return;
    // A failure here is a lost link, which shows by itself.
    this.#signingIn ??= Promise.resolve(this.ask?.({ kind: 'signIn' }))
      .then(look)
      .catch(() => {})
      .finally(() => {
        this.#signingIn = undefined;
      });
  }

  #linkChanged(): void {
    const { link, problem, recovery } = this.link.state.get();
    const isDown = link === 'offline';
    if (isDown) for (const tracker of this.#trackers) tracker.detached();
    // The server asks again whatever is still open.
    this.state.patch({ link, problem, recovery, ...(isDown && { thread: { ...this.thread, approvals: [] } }) });
    if (isDown && (recovery === 'stopped' || problem?.code.startsWith('thread_'))) void this.#catchUpFromDisk();
  }

  /** Once the server no longer has the thread, only the rollout can say how the running turn ended. */
  async #catchUpFromDisk(): Promise<void> {
    const turnId = runningTurn(this.thread)?.id;
    const isWhole = ({ turns }: Thread) => turns.some(({ id, partial }) => id === turnId && !partial);
    const recorded = turnId && (await this.readRecorded(isWhole));
    if (!recorded || this.state.get().link !== 'offline' || (recorded.turns[0]?.partial && !isWhole(recorded))) return;
    const { shownTurns } = await import('../../codex/rollouts/shown-turns.ts');
    const turns = shownTurns(recorded).filter(({ id }) => id >= turnId);
    this.apply([...catchUp(this.thread, turns), { type: 'serverLost' }]);
  }
}
