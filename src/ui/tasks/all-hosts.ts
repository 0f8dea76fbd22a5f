// The tasks of several machines as one list. A call about a task goes to the machine that its id names.
import { fieldsOf } from '../../base/fields.ts';
import type { Env } from '../../base/paths.ts';
import { follow, Store } from '../../base/store.ts';
import type { AnyFeed, AnyHost, FarHost, Feed, Host, StateOf, TasksFeed } from '../../bridge/host.ts';
import { onHost } from '../../thread/task.ts';
import { HostRows, type HostState } from './host-rows.ts';
import type { BoardState } from './listing.ts';

/** What the other machines tell within this time makes one change. This one's rows never wait. */
const BATCH_MS = 50;

export class AllHosts {
  /** The other machines. */
  readonly states = new Store<readonly HostState[]>([]);
  readonly board: TasksFeed;
  readonly #home: Host;
  readonly #local: TasksFeed;
  readonly #others: Map<string, HostRows>;
  readonly #merged: Store<BoardState>;
  /** Those that were asked something since the last `syncTasks`. */
  readonly #asked = new Set<HostRows>();
  #parts: readonly Pick<BoardState, 'tasks' | 'bin'>[] = [];
  #batch: NodeJS.Timeout | undefined;

  constructor(home: Host, local: TasksFeed, others: readonly FarHost[], env: Env) {
    this.#home = home;
    this.#local = local;
    this.#others = new Map(others.map((host) => [host.far.name, new HostRows(host, env)]));
    this.#merged = new Store(local.get());
    this.board = others.length > 0 ? this.on(undefined) : local;
    if (others.length === 0) return;
    local.subscribe(this.#merge);
    for (const rows of this.#others.values())
      rows.state.subscribe(() => {
        this.#batch ??= setTimeout(this.#merge, BATCH_MS);
      });
    this.#merge();
  }

  hostNamed(name: string | undefined): Host {
    return this.#others.get(name ?? '')?.host ?? this.#home;
  }

  /** A task of the list as its own host knows it. */
  locate(id: string): { host: Host; name?: string; threadId: string } {
    const [, threadId = id, name] = /^([^@]*)@(.+)$/s.exec(id) ?? [];
    return name && this.#others.has(name)
      ? { host: this.hostNamed(name), name, threadId }
      : { host: this.#home, threadId: id };
  }

  /** Those that ssh cannot reach without asking at the terminal. */
  get needingPrompt(): FarHost[] {
    const hosts = [...this.#others.values()].map(({ host }) => host);
    return hosts.filter(({ link }) => link.get().problem?.code === 'host_needs_prompt');
  }

  /** The same list, where a call that names no task goes to this host. */
  on(name: string | undefined): TasksFeed {
    if (this.#others.size === 0) return this.#local;
    const route = async (given: unknown): Promise<[AnyHost, object, string | undefined]> => {
      const input = fieldsOf(given);
      const key = ['threadId', 'thread'].find((field) => typeof input[field] === 'string');
      const place = key ? this.locate(`${input[key]}`) : { name, threadId: undefined };
      const rows = this.#others.get(place.name ?? '');
      if (rows) this.#asked.add(rows);
      const feed = (await rows?.feed()) ?? this.#local;
      return [feed as unknown as AnyHost, key ? { ...input, [key]: place.threadId } : input, place.name];
    };
    const { far, missing } = this.hostNamed(name);
    const board: AnyFeed = {
      ...{ far, missing, get: this.#merged.get, subscribe: this.#merged.subscribe },
      call: async (row, given, caller) => {
        if (row === 'refreshTasks') return this.#refresh();
        if (row === 'syncTasks') return this.#sync();
        const [feed, input, host] = await route(given);
        const output = await feed.call(row, input, caller);
        const { threadId } = fieldsOf(output);
        if (row === 'forkThread') return onHost(`${output}`, host);
        return row === 'startTask' && threadId ? { threadId: onHost(`${threadId}`, host) } : output;
      },
      watch: async (row, given) => {
        if (row === 'taskSearch') return this.#search(given as { text: string }) as unknown as AnyFeed;
        const [feed, input] = await route(given);
        return feed.watch(row, input);
      },
      close: () => this.#close(),
    };
    return board as unknown as TasksFeed;
  }

  #refresh(): Promise<void> {
    for (const rows of this.#others.values()) {
      const wasUp = rows.state.get().isUp;
      rows
        .feed()
        .then((feed) => (wasUp ? feed.call('refreshTasks') : rows.host.connect()))
        .catch(() => {});
    }
    return this.#local.call('refreshTasks');
  }

  async #sync(): Promise<void> {
    const asked = [...this.#asked].filter(({ state }) => state.get().isUp);
    this.#asked.clear();
    const far = asked.map((rows) =>
      rows
        .feed()
        .then((feed) => feed.call('syncTasks'))
        .catch(() => {}),
    );
    await Promise.all([this.#local.call('syncTasks'), ...far]);
    this.#merge();
  }

  async #search(input: { text: string }) {
    const local = await this.#local.watch('taskSearch', input);
    const state = new Store<StateOf<'taskSearch'>>(local.get());
    const up = [...this.#others].filter(([, rows]) => rows.state.get().isUp);
    const feeds = new Map<string | undefined, Feed<'taskSearch'> | undefined>(up.map(([name]) => [name, undefined]));
    const gather = () => {
      const hits = [...feeds].flatMap(([name, feed]) =>
        Object.entries(feed?.get().hits ?? {}).map(([id, hit]) => [onHost(id, name), hit]),
      );
      const states = [...feeds.values()].map((feed) => feed?.get());
      state.set({
        hits: Object.fromEntries(hits),
        isDone: states.every((one) => one?.isDone),
        problem: states.find((one) => one?.problem)?.problem,
      });
    };
    const join = (name: string | undefined, feed: Feed<'taskSearch'>) => {
      feeds.set(name, feed);
      follow(feed, gather);
      return feed;
    };
    const opening = up.map(([name, rows]) =>
      rows
        .feed()
        .then(async (feed) => join(name, await feed.watch('taskSearch', input)))
        .catch(() => void (feeds.delete(name) && gather())),
    );
    join(undefined, local);
    const close = () => [local, ...opening].map(async (feed) => (await feed)?.close());
    return { get: state.get, subscribe: state.subscribe, close };
  }

  readonly #merge = (): void => {
    clearTimeout(this.#batch);
    this.#batch = undefined;
    const local = this.#local.get();
    const states = [...this.#others.values()].map(({ state }) => state.get());
    const parts = [local, ...states];
    const isSame = (key: 'tasks' | 'bin') => parts.every((part, at) => part[key] === this.#parts[at]?.[key]);
    const before = this.#merged.get();
    const tasks = isSame('tasks')
      ? before.tasks
      : local.tasks.concat(...states.map(({ tasks }) => tasks)).sort((a, b) => b.updatedAt - a.updatedAt);
    const bin = isSame('bin') ? before.bin : parts.flatMap(({ bin }) => bin).sort((a, b) => b.binnedAt - a.binnedAt);
    this.#parts = parts;
    this.#merged.patch({
      ...local,
      problem: local.problem,
      tasks,
      bin,
      total: parts.reduce((sum, { total }) => sum + total, 0),
    });
    if (states.some((state, at) => state !== this.states.get()[at])) this.states.set(states);
  };

  #close(): void {
    this.#local.close();
    for (const rows of this.#others.values()) rows.close();
    clearTimeout(this.#batch);
  }
}
