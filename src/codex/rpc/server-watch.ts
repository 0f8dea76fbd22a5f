import type { CodexyError } from '../../base/errors.ts';
import { isRunning, type LoadedStatus } from '../../thread/task.ts';
import { type CatalogEntry, PINNED_SECTION, PREVIEW_LENGTH, readSource } from '../catalog-entry.ts';
import type { Installation } from '../installation.ts';
import { connectServer } from '../server.ts';
import { fork, rename } from './branches.ts';
import type { Notification, RpcClient } from './client.ts';
import type * as Wire from './protocol.ts';
import { throwExplained } from './refusals.ts';
import { decodeStatus } from './server-status.ts';
import { TurnFollower } from './turn-follower.ts';

export interface WatchListener {
  /** A status changed or a turn moved on. With `stored`, the files of the home may have changed too. */
  changed(stored: boolean): void;
  lost(error: CodexyError): void;
}

/** Sees every thread that the shared server has loaded. It loads none itself, and keeps none from being unloaded. */
export class ServerWatch {
  readonly statuses = new Map<string, LoadedStatus>();
  /** The server's own description of each loaded thread, which is all there is of one that has no turn yet. */
  readonly entries = new Map<string, CatalogEntry>();
  readonly follower: TurnFollower;
  pid = 0;
  #client!: RpcClient;
  readonly #listener: WatchListener;

  static async open(installation: Installation, listener: WatchListener): Promise<ServerWatch> {
    const watch = new ServerWatch(listener);
    const early: (() => void)[] = [];
    const whenOpen = (handle: () => void) => (watch.#client ? handle() : early.push(handle));
    watch.#client = await connectServer(installation, {
      notification: (notification) => whenOpen(() => watch.#notified(notification)),
      request: (request) => whenOpen(() => watch.follower.asked(request)),
      lost: (error) => listener.lost(error),
    });
    for (const handle of early) handle();
    try {
      watch.pid = (await watch.#client.call('server/diagnostics', {})).process.id;
      const { data } = await watch.#client.call('thread/loaded/list', {});
      await Promise.all(data.map((id) => watch.look(id)));
    } catch (error) {
      watch.close();
      throw error;
    }
    return watch;
  }

  private constructor(listener: WatchListener) {
    this.#listener = listener;
    this.follower = new TurnFollower(
      () => this.#client,
      () => listener.changed(false),
    );
  }

  /** Asks for a thread's state, which needs no lock. A thread that has gone meanwhile is simply not loaded. */
  async look(threadId: string): Promise<void> {
    const before = this.statuses.get(threadId);
    const reply = await this.#client.call('thread/read', { threadId }).catch(() => undefined);
    if (!reply || reply.thread.ephemeral) return;
    // A notification that came meanwhile is newer than the reply.
    if (this.statuses.get(threadId) === before) this.#setStatus(threadId, reply.thread.status);
    if (this.statuses.has(threadId)) this.entries.set(threadId, entryOf(reply.thread));
    this.#listener.changed(false);
  }

  /** Resolves after the notifications that the server has already sent. */
  async catchUp(): Promise<void> {
    await this.#client.call('thread/loaded/list', { limit: 1 }).catch(() => {});
  }

  /** Makes the engine write a thread that has no turn, which it can otherwise neither resume, pin nor fork. */
  async persist(threadId: string): Promise<void> {
    await this.#client.call('thread/read', { threadId, includeTurns: true }).catch(throwExplained);
  }

  async rename(threadId: string, name: string): Promise<void> {
    await rename(this.#client, threadId, name);
  }

  async pin(threadId: string, pinned: boolean): Promise<void> {
    const sectionId = pinned ? PINNED_SECTION : null;
    await this.#client.call('thread/section/move', { threadId, sectionId }).catch(throwExplained);
  }

  fork(threadId: string): Promise<string> {
    return fork(this.#client, { threadId });
  }

  close(): void {
    this.#client.close();
  }

  #notified(notification: Notification): void {
    const { method, params } = notification;
    switch (method) {
      case 'thread/started':
        if (params.thread.ephemeral) return;
        this.entries.set(params.thread.id, entryOf(params.thread));
        if (!this.statuses.has(params.thread.id)) this.#setStatus(params.thread.id, params.thread.status);
        break;
      case 'thread/status/changed':
        this.#setStatus(params.threadId, params.status);
        // Neither a subagent nor a resumed thread is announced.
        if (this.statuses.has(params.threadId) && !this.entries.has(params.threadId)) void this.look(params.threadId);
        break;
      case 'thread/closed':
      case 'thread/archived':
      case 'thread/deleted':
        this.#setStatus(params.threadId, { type: 'notLoaded' });
        break;
      case 'thread/unarchived':
      case 'thread/name/updated':
        break;
      default:
        this.follower.notified(notification);
        return;
    }
    this.#listener.changed(true);
  }

  #setStatus(threadId: string, wire: Wire.ThreadStatus): void {
    const status = decodeStatus(wire);
    if (status) this.statuses.set(threadId, status);
    if (isRunning(status)) this.follower.follow(threadId);
    else if (status) this.follower.release(threadId);
    else {
      this.statuses.delete(threadId);
      this.entries.delete(threadId);
      this.follower.forget(threadId);
    }
  }
}

function entryOf(thread: Wire.Thread): CatalogEntry {
  return {
    ...readSource(thread.source),
    id: thread.id,
    path: thread.path ?? '',
    name: thread.name,
    preview: thread.preview.slice(0, PREVIEW_LENGTH),
    cwd: thread.cwd,
    createdAt: thread.createdAt * 1000,
    updatedAt: thread.updatedAt * 1000,
    archived: false,
    pinned: thread.section?.id === PINNED_SECTION,
    provider: thread.modelProvider,
    model: thread.model,
  };
}
