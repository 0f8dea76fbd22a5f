// One other machine's part of the list of tasks.
import { join } from 'node:path';
import { attempt, type Failure, failureOf } from '../../base/errors.ts';
import { readRecord, writeRecord } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { codexyHome, type Env } from '../../base/paths.ts';
import { follow, Store } from '../../base/store.ts';
import type { FarHost, TasksFeed } from '../../bridge/host.ts';
import { isTask, onHost, type Task } from '../../thread/task.ts';
import type { BinEntry } from './listing.ts';

const ROWS_KEPT = 500;

export interface HostState {
  readonly name: string;
  readonly tasks: readonly Task[];
  readonly bin: readonly BinEntry[];
  readonly total: number;
  /** While it is missing, the rows are stale. */
  readonly isUp: boolean;
  readonly problem?: Failure;
}

/** Its ids name the host. The newest rows are kept on disk, for a start at which the host does not answer. */
export class HostRows {
  readonly state: Store<HostState>;
  readonly host: FarHost;
  readonly #file: string;
  readonly #marked = { live: new WeakMap<Task, Task>(), stale: new WeakMap<Task, Task>() };
  #feed: Promise<TasksFeed> | undefined;
  #last: Pick<HostState, 'tasks' | 'bin' | 'total'> = { tasks: [], bin: [], total: 0 };
  #shown: { tasks?: readonly Task[]; bin?: readonly BinEntry[] } = {};
  #isSaved = false;

  constructor(host: FarHost, env: Env) {
    const { name } = host.far;
    this.host = host;
    this.#file = join(codexyHome(env), 'cache/hosts', `${shortHash(name)}.json`);
    this.state = new Store<HostState>({ name, ...this.#last, isUp: false });
    host.link.subscribe(() => {
      const { link, problem } = host.link.get();
      if (link === 'offline') this.#goDown(problem);
      else if (link === 'connected') queueMicrotask(() => this.feed().catch(() => {}));
    });
  }

  /** Opens it, unless it is open. Once it has been, it comes back by itself. */
  feed(): Promise<TasksFeed> {
    this.#feed ??= this.host.watch('tasks').then(
      (feed) => {
        follow(feed, () => this.#take(feed));
        feed.call('refreshTasks').catch(() => {});
        return feed;
      },
      (error) => {
        this.#feed = undefined;
        this.#goDown(failureOf(error));
        throw error;
      },
    );
    return this.#feed;
  }

  close(): void {
    this.#save();
    this.host.close();
  }

  #take(feed: TasksFeed): void {
    const { tasks, bin, total, problem, complete } = feed.get();
    if (problem?.code.startsWith('host_')) return;
    this.#last = { tasks, bin, total };
    this.#show(true, problem);
    if (complete && !this.#isSaved) this.#save();
  }

  #goDown(problem: Failure | undefined): void {
    this.#save();
    const tasks = this.#last.tasks.length > 0 ? undefined : readRecord<{ tasks: unknown }>(this.#file)?.tasks;
    if (Array.isArray(tasks) && tasks.every(isTask)) this.#last = { tasks, bin: [], total: tasks.length };
    this.#show(false, problem);
  }

  #save(): void {
    if (!this.state.get().isUp) return;
    const tasks = this.#last.tasks.filter(({ archived }) => !archived).slice(0, ROWS_KEPT);
    attempt(() => writeRecord(this.#file, { formatVersion: 1, tasks }));
    this.#isSaved = true;
  }

  #show(isUp: boolean, problem: Failure | undefined): void {
    const { tasks, bin, total } = this.#last;
    const before = this.state.get();
    const id = (plain: string) => onHost(plain, before.name);
    this.state.patch({
      tasks:
        tasks === this.#shown.tasks && isUp === before.isUp
          ? before.tasks
          : tasks.map((task) => this.#mark(task, isUp)),
      bin:
        bin === this.#shown.bin
          ? before.bin
          : bin.map((entry) => ({ ...entry, host: before.name, id: id(entry.id), members: entry.members.map(id) })),
      ...{ total, isUp, problem },
    });
    this.#shown = { tasks, bin };
  }

  #mark(task: Task, isUp: boolean): Task {
    const known = this.#marked[isUp ? 'live' : 'stale'];
    const { name } = this.host.far;
    const { id, parentId, inbox } = task;
    const marked = known.get(task) ?? {
      ...task,
      ...{ id: onHost(id, name), parentId: parentId && onHost(parentId, name), host: name },
      ...(inbox?.overlaps && { inbox: { ...inbox, overlaps: inbox.overlaps.map((other) => onHost(other, name)) } }),
      ...(!isUp && { isStale: true, approval: undefined }),
    };
    known.set(task, marked);
    return marked;
  }
}
