import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Failure, failureOf } from '../../base/errors.ts';
import { FilePoll } from '../../base/file-poll.ts';
import { ownHome } from '../../base/paths.ts';
import { Store, type Unsubscribe } from '../../base/store.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import type { ServerWatch } from '../../codex/rpc/server-watch.ts';
import { controlSocket, hasControlSocket } from '../../codex/rpc/socket.ts';
import type { Task } from '../../thread/task.ts';
import { Records } from '../bin/records.ts';
import { type BinEntry, RecycleBin } from '../bin/recycle-bin.ts';
import { keptThreads } from '../checkpoints/kept-threads.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { startInbox } from '../inbox/seen.ts';
import { Link, type LinkListener, type LinkState } from '../link.ts';
import { RunWatch } from '../runs/run-watch.ts';
import { fileStamp } from '../stamps.ts';
import { HomeReader } from './home-reader.ts';
import { TaskRows } from './task-rows.ts';

/** The server says nothing of what other processes do, so the home is checked, at most this often. */
const CHECK_MS = 1000;
/** What happens within this time makes one change of state. */
const BATCH_MS = 40;
const NO_FACTS = new Map<string, never>();

export interface BoardState extends LinkState {
  /** Newest first, archived ones included. */
  readonly tasks: readonly Task[];
  /** How many tasks are not archived, whether or not they are in `tasks` yet. */
  readonly total: number;
  /** False while `tasks` has only the first rows. */
  readonly complete: boolean;
  readonly bin: readonly BinEntry[];
  /** The home is the installer's, so the official client's threads are not in it. */
  readonly isHomeSeparate?: boolean;
}

/** Joins what is stored in a home with what its shared server is doing. Until `refresh`, it only has the first rows. */
export class Board {
  readonly state: Store<BoardState>;
  readonly rows = new TaskRows();
  readonly bin: RecycleBin;
  readonly runs: RunWatch;
  readonly prompts = new Map<string, string>();
  /** Counts the looks at the home and the server, whether or not they changed a row. */
  readonly looks = new Store(0);
  readonly installation: Installation;
  readonly link: Link<ServerWatch>;
  watch: ServerWatch | undefined;
  readonly #reader: HomeReader;
  readonly #closed = new AbortController();
  readonly #files = new FilePoll();
  readonly #followed = new Set<() => readonly string[]>();
  readonly #binFolder: string;
  #binStamp: string | undefined;
  #binEntries: readonly BinEntry[] = [];
  readonly #problems: { home?: Failure; expiry?: Failure } = {};
  #lastCheck: Promise<void> = Promise.resolve();
  #nextCheck: { whole: boolean; done: Promise<void> } | undefined;
  #listed: { of: readonly CatalogEntry[]; entries: readonly CatalogEntry[] } | undefined;
  #inbox: Inbox | undefined;
  #inboxLook: 'running' | 'due' | undefined;
  #serverPid: number | undefined;
  #polling: Promise<unknown> | undefined;
  #batch: { timer: NodeJS.Timeout; check: boolean } | undefined;

  constructor(installation: Installation) {
    this.installation = installation;
    startInbox(installation);
    this.#reader = new HomeReader(installation.home);
    this.link = new Link(installation, (listener) => this.#open(listener));
    this.link.reconnects = true;
    this.link.state.subscribe(() => {
      if (this.link.state.get().link === 'offline') this.#dropWatch();
      this.#files.wake();
      this.#publish();
    });
    this.bin = new RecycleBin(installation);
    this.runs = new RunWatch(installation);
    this.#binFolder = new Records(installation).folder;
    this.state = new Store(this.#snapshot());
  }

  /** Reads everything again, follows the server, and lets the bin expire what is due. A failure shows in `state`. */
  async refresh(): Promise<void> {
    if (this.#closed.signal.aborted) return;
    this.#polling ??= this.#files.run(() => this.#check(false), {
      everyMs: CHECK_MS,
      signal: this.#closed.signal,
      paths: () => this.#paths(),
      restMs: () => (this.#mayChangeUnseen() ? CHECK_MS : undefined),
    });
    await Promise.allSettled([this.#check(true), this.link.connect()]);
    if (this.#closed.signal.aborted) return;
    try {
      await this.bin.refresh();
      this.#problems.expiry = undefined;
    } catch (error) {
      this.#problems.expiry = failureOf(error);
    }
    await this.#catchUp();
  }

  /** Catches up with an action, whose notifications may still be on their way to this connection. */
  async settle(threadId?: string): Promise<void> {
    if (!this.link.error) await (threadId ? this.watch?.look(threadId) : this.watch?.catchUp());
    await this.#catchUp();
  }

  async wholeCatalog(): Promise<readonly CatalogEntry[]> {
    if (!this.#reader.complete) await this.#check(true);
    return this.#reader.catalog;
  }

  /** Has a change of these files lead to a look too. */
  lookOnChange(paths: () => readonly string[]): Unsubscribe {
    this.#followed.add(paths);
    this.#files.wake();
    return () => this.#followed.delete(paths);
  }

  close(): void {
    this.#closed.abort();
    clearTimeout(this.#batch?.timer);
    this.link.close();
  }

  async #open(listener: LinkListener): Promise<ServerWatch> {
    const { ServerWatch } = await import('../../codex/rpc/server-watch.ts');
    this.#closed.signal.throwIfAborted();
    this.watch = await ServerWatch.open(this.installation, { ...listener, changed: (stored) => this.#soon(stored) });
    this.#serverPid = this.watch.pid;
    return this.watch;
  }

  #paths(): string[] {
    return [
      ...this.#reader.paths,
      ...(this.#inbox?.paths ?? []),
      ...[...this.#followed].flatMap((paths) => paths()),
      this.#binFolder,
      this.runs.folder,
      dirname(controlSocket(this.installation.home)),
    ];
  }

  /** No file tells that a process was killed, or that a failure has passed. */
  #mayChangeUnseen(): boolean {
    const isHeld = [...this.#reader.holders.values()].some((pid) => !this.watch || pid !== this.#serverPid);
    return isHeld || this.runs.hasRunning || this.#problems.home !== undefined;
  }

  #dropWatch(): void {
    this.watch?.close();
    this.watch = undefined;
  }

  #soon(check: boolean): void {
    const run = () => {
      if (this.#batch?.check) void this.#check(false);
      this.#batch = undefined;
      this.#publish();
    };
    this.#batch ??= { timer: setTimeout(run, BATCH_MS), check };
    this.#batch.check ||= check;
  }

  #catchUp(): Promise<void> {
    this.#reader.suspectChange();
    this.#binStamp = undefined;
    return this.#check(false);
  }

  /** One check runs at a time, and all who ask meanwhile share the next. */
  #check(whole: boolean): Promise<void> {
    const run = async () => {
      const isWhole = this.#nextCheck?.whole ?? false;
      this.#nextCheck = undefined;
      if (this.#closed.signal.aborted) return;
      try {
        await this.runs.check();
        await this.#reader.check(isWhole, this.#closed.signal);
        this.#readBin();
        this.#problems.home = undefined;
      } catch (error) {
        this.#problems.home ??= failureOf(error);
      }
      this.#publish();
      void this.#lookAtInbox();
    };
    this.#nextCheck ??= { whole, done: this.#lastCheck.then(run) };
    this.#nextCheck.whole ||= whole;
    this.#lastCheck = this.#nextCheck.done;
    return this.#lastCheck;
  }

  /** Nothing waits for it, since it may run git. After a failure the rows keep the facts that they had. */
  async #lookAtInbox(): Promise<void> {
    const isBusy = this.#inboxLook !== undefined;
    this.#inboxLook = 'due';
    if (isBusy) return;
    if (!this.#inbox) {
      const { Inbox } = await import('../inbox/inbox.ts');
      this.#inbox = new Inbox(this.installation, this.#closed.signal);
      this.#inbox.facts.subscribe(() => this.#publish());
      this.#inbox.facts.subscribe(this.#files.wake);
    }
    while (this.#inboxLook === 'due' && !this.#closed.signal.aborted) {
      this.#inboxLook = 'running';
      await this.#inbox.look(this.#withoutKept(this.#reader.catalog)).catch(() => {});
    }
    this.#inboxLook = undefined;
  }

  #readBin(): void {
    const stamp = fileStamp(this.#binFolder);
    if (stamp && stamp === this.#binStamp) return;
    const entries = this.bin.entries();
    if (!isDeepStrictEqual(entries, this.#binEntries)) this.#binEntries = entries;
    this.#binStamp = stamp;
  }

  #publish(): void {
    if (this.#closed.signal.aborted) return;
    this.state.patch(this.#snapshot());
    this.looks.set(this.looks.get() + 1);
  }

  #withoutKept(catalog: readonly CatalogEntry[]): readonly CatalogEntry[] {
    if (this.#listed?.of !== catalog) {
      const kept = keptThreads(this.installation);
      this.#listed = { of: catalog, entries: catalog.filter(({ id, archived }) => !archived || !kept.has(id)) };
    }
    return this.#listed.entries;
  }

  #snapshot(): BoardState {
    const { catalog, total, complete, goals, holders } = this.#reader;
    const { watch } = this;
    const { link, recovery, problem } = this.link.state.get();
    // Until a server has told its pid, its own locks cannot be told from those of others.
    const isUnsure = !watch && (link === 'connecting' || hasControlSocket(this.installation.home));
    const others = isUnsure ? [] : [...holders].filter(([, pid]) => pid !== this.#serverPid);
    const held = new Set(others.map(([id]) => id));
    const tasks = this.rows.build(this.#withoutKept(catalog), {
      watch: complete ? watch : undefined,
      goals,
      held,
      runs: this.runs.byThread,
      prompts: this.prompts,
      inbox: this.#inbox?.facts.get() ?? NO_FACTS,
    });
    return {
      tasks,
      total: total + this.rows.unstored.length,
      complete,
      bin: this.#binEntries,
      isHomeSeparate: this.installation.home === ownHome(this.installation.env),
      link,
      recovery,
      problem: problem ?? this.#problems.home ?? this.#problems.expiry,
    };
  }
}
