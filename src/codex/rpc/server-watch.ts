import { codeOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { firstCharacters } from '../../base/text.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { type Decision, EMPTY_THREAD, runningTurn, type Thread } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { isRunning, type LoadedStatus } from '../../thread/task.ts';
import { type CatalogEntry, PINNED_SECTION, PREVIEW_LENGTH, readSource } from '../catalog-entry.ts';
import type { Installation } from '../installation.ts';
import { connectServer, joinServer, pidOf } from '../server.ts';
import { isRefusal, type Notification, type RpcClient, type RpcListener } from './client.ts';
import type * as Wire from './protocol.ts';
import { decodeStatus } from './server-status.ts';
import { type Reach, Session } from './session.ts';

/** A first turn is active a moment before its rollout exists, and until then the thread cannot be joined. */
const JOINING = { everyMs: 50, forMs: 3000, isBackground: true };

export interface WatchListener extends Pick<RpcListener, 'lost' | 'silent'> {
  /** A status changed or a turn moved on. With `stored`, the files of the home may have changed too. */
  changed(stored: boolean): void;
  events?(events: ThreadEvent[]): void;
}

/**
 * Sees every thread that the shared server has loaded, and follows the turns of those that are running. It loads none
 * itself, and keeps none from being unloaded.
 */
export class ServerWatch {
  readonly statuses = new Map<string, LoadedStatus>();
  /** The server's own description of each loaded thread, which is all there is of one that has no turn yet. */
  readonly entries = new Map<string, CatalogEntry>();
  /** Each with its last turn, for as long as it is loaded. */
  readonly threads = new Map<string, Thread>();
  pid: number | undefined;
  #client!: RpcClient;
  readonly #installation: Reach;
  #only: string | undefined;
  readonly #listener: WatchListener;
  readonly #sessions = new Map<string, Session | 'joining'>();

  static async open(installation: Installation, listener: WatchListener): Promise<ServerWatch> {
    const watch = new ServerWatch(installation, listener);
    // What is told before the connection is ready is in the list that follows.
    const notification = (told: Notification) => watch.#client && watch.#notified(told);
    watch.#client = await connectServer(installation, { ...listener, notification });
    try {
      watch.pid = await pidOf(watch.#client);
      const { data } = await watch.#client.call('thread/loaded/list', {});
      await Promise.all(data.map((id) => watch.look(id)));
    } catch (error) {
      watch.close();
      throw error;
    }
    return watch;
  }

  /** Watches one thread, if a server is running. It starts none. */
  static async join(home: string, threadId: string, listener: WatchListener): Promise<ServerWatch | undefined> {
    const watch = new ServerWatch({ home }, listener);
    watch.#only = threadId;
    const notification = (told: Notification) => watch.#client && watch.#notified(told);
    const client = await joinServer(home, { ...listener, notification });
    if (!client) return undefined;
    watch.#client = client;
    await watch.look(threadId);
    return watch;
  }

  private constructor(installation: Reach, listener: WatchListener) {
    this.#installation = installation;
    this.#listener = listener;
  }

  /** Asks for a thread's state, which needs no lock. A thread that has gone meanwhile is simply not loaded. */
  async look(threadId: string): Promise<void> {
    const before = this.statuses.get(threadId);
    const reply = await this.#client.call('thread/read', { threadId }).catch(() => undefined);
    if (!reply || reply.thread.ephemeral) return;
    // A notification that came meanwhile is newer than the reply.
    if (this.statuses.get(threadId) === before) this.#setStatus(threadId, decodeStatus(reply.thread.status));
    if (this.statuses.has(threadId)) this.entries.set(threadId, entryOf(reply.thread));
    this.#listener.changed(false);
  }

  /** Resolves after the notifications that the server has already sent. */
  async catchUp(): Promise<void> {
    await this.#client.call('thread/loaded/list', { limit: 1 }).catch(() => {});
  }

  /** Says whether the approval was still open. */
  answer(threadId: string, approvalId: string, decision: Decision): boolean {
    const session = this.#sessions.get(threadId);
    if (typeof session !== 'object' || !this.threads.get(threadId)?.approvals.some(({ id }) => id === approvalId))
      return false;
    session.answer(approvalId, decision);
    this.#apply(threadId, [{ type: 'approvalResolved', id: approvalId }]);
    return true;
  }

  close(): void {
    this.#client.close();
    for (const threadId of this.statuses.keys()) this.#setStatus(threadId, undefined);
  }

  #notified({ method, params }: Notification): void {
    switch (method) {
      case 'thread/started':
        if (params.thread.ephemeral) return;
        this.entries.set(params.thread.id, entryOf(params.thread));
        if (!this.statuses.has(params.thread.id)) this.#setStatus(params.thread.id, decodeStatus(params.thread.status));
        break;
      case 'thread/status/changed':
        this.#setStatus(params.threadId, decodeStatus(params.status));
        // Neither a subagent nor a resumed thread is announced.
        if (this.statuses.has(params.threadId) && !this.entries.has(params.threadId)) void this.look(params.threadId);
        break;
      case 'thread/closed':
      case 'thread/archived':
      case 'thread/deleted':
        this.#setStatus(params.threadId, undefined);
        break;
      case 'thread/unarchived':
      case 'thread/name/updated':
        break;
      default:
        return;
    }
    this.#listener.changed(true);
  }

  #setStatus(threadId: string, status: LoadedStatus | undefined): void {
    if (this.#only !== undefined && threadId !== this.#only) return;
    if (status) this.statuses.set(threadId, status);
    else for (const known of [this.statuses, this.entries, this.threads]) known.delete(threadId);
    this.#keepSession(threadId);
  }

  /** A session lasts until its thread is at rest and has told the end of its turn, so that the server can unload it. */
  #keepSession(threadId: string): void {
    const session = this.#sessions.get(threadId);
    if (isRunning(this.statuses.get(threadId))) {
      if (!session) void this.#join(threadId);
    } else if (typeof session === 'object' && !runningTurn(this.threads.get(threadId) ?? EMPTY_THREAD)) {
      session.close();
      this.#sessions.delete(threadId);
    }
  }

  async #join(threadId: string): Promise<void> {
    const lost = () => {
      this.threads.delete(threadId);
      if (this.#sessions.delete(threadId)) this.#keepSession(threadId);
    };
    const events = (events: ThreadEvent[]) => this.#apply(threadId, events);
    const tryToJoin = async () =>
      !isRunning(this.statuses.get(threadId)) ||
      Session.open(this.#installation, { threadId }, { onlyWatches: true, events, lost, silent() {} }).catch(
        (error) => codeOf(error) !== 'thread_not_found' && !isRefusal(error, /is empty|not materialized/),
      );
    this.#sessions.set(threadId, 'joining');
    const session = await poll(tryToJoin, JOINING);
    if (typeof session === 'boolean') return void this.#sessions.delete(threadId);
    this.#sessions.set(threadId, session);
    this.#keepSession(threadId);
  }

  #apply(threadId: string, events: ThreadEvent[]): void {
    if (!this.statuses.has(threadId)) return;
    // A subagent's request comes here too, and belongs to its own row.
    const own = events.filter((event) => event.type !== 'approvalAsked' || event.approval.threadId === threadId);
    const thread = reduce(this.threads.get(threadId) ?? EMPTY_THREAD, own);
    this.threads.set(threadId, { ...thread, turns: thread.turns.slice(-1) });
    this.#keepSession(threadId);
    this.#listener.events?.(own);
    this.#listener.changed(false);
  }
}

function entryOf(thread: Wire.Thread): CatalogEntry {
  return {
    ...readSource(thread.source),
    id: thread.id,
    path: thread.path ?? '',
    name: thread.name,
    preview: firstCharacters(thread.preview, PREVIEW_LENGTH),
    cwd: thread.cwd,
    createdAt: thread.createdAt * 1000,
    updatedAt: thread.updatedAt * 1000,
    archived: false,
    pinned: thread.section?.id === PINNED_SECTION,
    provider: thread.modelProvider,
    model: thread.model,
  };
}
