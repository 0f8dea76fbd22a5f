import { CodexyError } from '../../base/errors.ts';
import { batchDeltas } from '../../thread/delta-batches.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import type { FileChange, Reply, Turn } from '../../thread/model.ts';
import type { Installation } from '../installation.ts';
import { connectServer, joinServer } from '../server.ts';
import {
  lostServer,
  type Notification,
  Refusal,
  type RpcClient,
  type RpcListener,
  type ServerRequest,
  type ThreadLink,
  type Tracker,
} from './client.ts';
import { decodeTurns } from './decode-item.ts';
import { decodeNotification, decodeSettings, threadOf } from './decode-notification.ts';
import { joinThread, openThread, type ThreadTarget } from './open-thread.ts';
import type * as Wire from './protocol.ts';
import { explainRefusal } from './refusals.ts';
import { decodeRequest } from './server-requests.ts';
import { ignoredSettings } from './thread-settings.ts';

const TURNS_PER_PAGE = 100;

export type Reach = Installation | Pick<Installation, 'home'>;

export interface SessionOptions extends Pick<RpcListener, 'silent'> {
  events(events: ThreadEvent[]): void;
  lost(error: CodexyError): void;
  readonly trackers?: readonly Tracker[];
  /** Runs once the server answers, and before the thread is started or resumed. */
  prepare?(client: RpcClient): Promise<void>;
  /** Runs after each model request and its tools. What the server sends meanwhile waits for it. */
  afterStep?(): Promise<void>;
  /** Gives what else is known of a turn that has ended, before that end is told. */
  ending?(turnId: string): Promise<Partial<Turn>>;
  /** The latest turn that was seen before a link broke. The history reaches back to it. */
  readonly lastSeen?: string;
  /** It starts no server, reads only the last turn, and leaves to other windows what no person decides. */
  readonly onlyWatches?: boolean;
}

/**
 * One thread on the shared server, over a connection of its own. The server sends items and requests to subscribers
 * only, so whatever arrives here belongs to this thread or to one of its subagents, and closing lets go of them all.
 */
export class Session {
  /** The thread's file, on the server's machine. */
  rolloutPath: string | undefined;
  #client!: RpcClient;
  #threadId = '';
  #provider = '';
  #earlierTurns: string | null = null;
  /** What arrives before the thread's history or during `afterStep` or `ending`, and must be applied after it. */
  #held: (() => void)[] | undefined = [];
  readonly #options: SessionOptions;
  readonly #replies = new Map<string, (decision: Reply) => void>();
  readonly #openPatches = new Map<string, readonly FileChange[]>();

  /** With only a home, it can only watch. */
  static async open(installation: Reach, target: ThreadTarget, options: SessionOptions): Promise<Session> {
    const { take, flush } = batchDeltas(options.events, (isHeld) => session.#client.hold(isHeld));
    const session: Session = new Session({ ...options, events: take });
    const listener: RpcListener = {
      notification: (notification) => session.#inOrder(() => session.#notified(notification)),
      request: (request) => session.#inOrder(() => session.#asked(request)),
      lost: (error) =>
        session.#inOrder(() => {
          flush();
          options.lost(error);
        }),
      silent: options.silent,
    };
    const client = await (options.onlyWatches || !('env' in installation)
      ? joinServer(installation.home, listener)
      : connectServer(installation, listener));
    if (!client) throw lostServer();
    session.#client = client;
    try {
      await options.prepare?.(session.#client);
      await session.#attach(target, installation);
    } catch (error) {
      session.close();
      throw explainRefusal(error);
    }
    return session;
  }

  private constructor(options: SessionOptions) {
    this.#options = options;
  }

  get link(): ThreadLink {
    return { client: this.#client, threadId: this.#threadId };
  }

  get hasEarlierTurns(): boolean {
    return this.#earlierTurns !== null;
  }

  async needsSignIn(): Promise<boolean> {
    const { account, requiresOpenaiAuth } = await this.#client.call('account/read', {});
    if (account || this.#provider === 'openai') return !account;
    // The answer is about the server's own provider, and a flag may have given this thread another.
    return requiresOpenaiAuth && (await this.#client.call('config/read', {})).config.model_provider === this.#provider;
  }

  async loadEarlierTurns(signal?: AbortSignal): Promise<void> {
    while (this.#earlierTurns && !signal?.aborted)
      this.#options.events([{ type: 'history', turns: await this.#earlierPage(), position: 'earlier' }]);
  }

  answer(approvalId: string, decision: Reply): void {
    this.#replies.get(approvalId)?.(decision);
    this.#replies.delete(approvalId);
  }

  close(): void {
    this.#client.close();
  }

  async #attach(target: ThreadTarget, installation: Reach): Promise<void> {
    const { onlyWatches, lastSeen } = this.#options;
    const reply = await (onlyWatches && 'threadId' in target
      ? joinThread(this.#client, target.threadId, 1)
      : 'env' in installation && openThread(this.#client, target, installation));
    if (!reply) throw lostServer();
    const { thread, cwd, model, reasoningEffort, initialTurnsPage } = reply;
    this.#threadId = thread.id;
    this.rolloutPath = thread.path ?? undefined;
    this.#provider = reply.modelProvider;
    const turns = initialTurnsPage ? this.#turnsOf(initialTurnsPage) : [];
    // Turn ids sort by time.
    while (lastSeen && this.#earlierTurns && (turns[0]?.id ?? '') > lastSeen)
      turns.unshift(...(await this.#earlierPage()));
    for (const item of turns.at(-1)?.items ?? []) this.#notePatch({ type: 'item', turnId: '', item });
    if (!onlyWatches && turns.some(({ items }) => items.some(({ kind }) => kind === 'subagent')))
      await this.#joinSubagents();
    const facts = { id: thread.id, name: thread.name ?? undefined, cwd, model, effort: reasoningEffort ?? undefined };
    this.#options.events([
      { type: 'facts', facts: { ...facts, ...decodeSettings(reply, reply.sandbox) } },
      { type: 'history', turns, position: 'latest' },
    ]);
    const ignored = 'threadId' in target ? ignoredSettings(target, reply).join(', ') : '';
    const text = `Codex ignored ${ignored}: a thread that is working, or open in another window, keeps its settings.`;
    if (ignored) this.#options.events([{ type: 'warning', text }]);
    for (const tracker of this.#options.trackers ?? []) tracker.attached(this.link);
    this.#release();
  }

  #release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const handle of held) this.#inOrder(handle);
  }

  #inOrder(handle: () => void): void {
    if (this.#held) this.#held.push(handle);
    else handle();
  }

  /** A connection hears only the subagents that began while it was open, and the others may be waiting for an answer. */
  async #joinSubagents(): Promise<void> {
    const filter = {
      ancestorThreadId: this.#threadId,
      modelProviders: [],
      useStateDbOnly: true,
      limit: TURNS_PER_PAGE,
    };
    try {
      for (const { id, status } of (await this.#client.call('thread/list', filter)).data) {
        if (status.type !== 'active') continue;
        const [turn] = decodeTurns((await joinThread(this.#client, id, 1)).initialTurnsPage?.data ?? []);
        for (const item of turn?.items ?? []) this.#notePatch({ type: 'item', turnId: '', item });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  async #earlierPage(): Promise<Turn[]> {
    const page = { threadId: this.#threadId, cursor: this.#earlierTurns, limit: TURNS_PER_PAGE };
    return this.#turnsOf(await this.#client.call('thread/turns/list', { ...page, itemsView: 'full' }));
  }

  #turnsOf(page: Wire.TurnsPage): Turn[] {
    this.#earlierTurns = page.nextCursor;
    return decodeTurns(page.data).reverse();
  }

  #notified(notification: Notification): void {
    const removal = REMOVALS[notification.method];
    if (removal && threadOf(notification) === this.#threadId) {
      this.close();
      this.#options.lost(removal(this.#threadId));
      return;
    }
    for (const tracker of this.#options.trackers ?? []) tracker.notified(notification);
    const events = decodeNotification(notification);
    for (const event of events) this.#notePatch(event);
    const isOurs = (threadOf(notification) ?? this.#threadId) === this.#threadId;
    const ours = isOurs ? events : events.filter((event) => event.type === 'approvalResolved');
    const [end] = notification.method === 'turn/completed' ? ours : [];
    if (end?.type === 'turn' && this.#options.ending) {
      this.#held = [];
      void this.#options
        .ending(end.turn.id)
        .then((more) => this.#options.events([{ ...end, turn: { ...end.turn, ...more } }]))
        .finally(() => this.#release());
      return;
    }
    if (ours.length > 0) this.#options.events(ours);
    if (!isOurs || notification.method !== 'thread/tokenUsage/updated' || !this.#options.afterStep) return;
    this.#held = [];
    void this.#options.afterStep().finally(() => this.#release());
  }

  #notePatch(event: ThreadEvent): void {
    if (event.type === 'itemNews' && 'changes' in event) this.#openPatches.set(event.itemId, event.changes);
    if (event.type !== 'item' || event.item.kind !== 'patch') return;
    if (event.item.state === 'running') this.#openPatches.set(event.item.id, event.item.changes);
    else this.#openPatches.delete(event.item.id);
  }

  #asked(request: ServerRequest): void {
    const handling = decodeRequest(request, (itemId) => this.#openPatches.get(itemId) ?? []);
    if (handling.by === 'person') {
      const { approval, reply } = handling;
      this.#replies.set(approval.id, (decision) => this.#client.respond(request.id, reply(decision)));
      this.#options.events([{ type: 'approvalAsked', approval }]);
    } else if (!this.#options.onlyWatches) {
      this.#client.refuse(request.id, handling.warning);
      this.#options.events([{ type: 'warning', text: handling.warning }]);
    }
  }
}

const REMOVALS: Partial<Record<Notification['method'], (id: string) => CodexyError>> = {
  'thread/archived': (id) =>
    new CodexyError(
      'thread_archived',
      'This thread was archived or moved to the bin.',
      `\`codexy unarchive ${id}\` brings it back.`,
    ),
  'thread/deleted': () => new CodexyError('thread_not_found', 'This thread was deleted.', 'Start a new one.'),
};
