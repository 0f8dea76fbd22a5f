import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../base/errors.ts';
import type { Store } from '../../base/store.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import { findHolders } from '../../codex/locks.ts';
import { readRetries } from '../../codex/retries.ts';
import { listRollouts, locateRollout, rolloutIdOf } from '../../codex/rollouts/files.ts';
import { type Reading, readTail } from '../../codex/rollouts/read.ts';
import { EMPTY_THREAD } from '../../thread/model.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { NOTHING_BEFORE, Projector } from '../../trajectory/project.ts';
import { Census, summaryOf } from './census.ts';
import { identityOf, type Subject } from './subject.ts';

/** How often the lock and the index are asked. */
const LOOK_MS = 1000;
/** A writer that takes no lock, as older versions do, counts as there for this long after a write. */
const UNLOCKED_MS = 60_000;
const PROGRESS_MS = 100;

/** One file of the thread, with the history that it continues. A revert replaces it. */
interface Opened {
  readonly path: string;
  readonly reading: Reading;
  readonly census: Census;
  readonly stop: AbortController;
}

/** Keeps a store up with what a thread's files hold. */
export class RolloutFollower {
  /** Settles when the whole thread has been counted, or cannot be. */
  counting: Promise<void> = Promise.resolve();
  readonly #subject: Subject;
  readonly #store: Store<Trajectory>;
  readonly #signal: AbortSignal;
  readonly #projector = new Projector();
  #opened: Opened | undefined;
  #retries = new Map<string, number[]>();
  #pageBytes = 0;
  #isCountBehind = false;
  #isHeld = false;
  #takesLock = false;
  #grewAt = -Infinity;
  #lookedAt = -Infinity;
  #problem: string | undefined;

  constructor(subject: Subject, store: Store<Trajectory>, signal: AbortSignal) {
    this.#subject = subject;
    this.#store = store;
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#opened?.stop.abort());
  }

  async start(pageBytes: number): Promise<void> {
    this.#pageBytes = pageBytes;
    await this.#lookAtLock();
    const { path } = this.#subject;
    if (path && (locateRollout(path) || !this.#isHeld)) await this.#open(path);
    this.#publish();
  }

  async readEarlier(bytes: number): Promise<void> {
    await this.#opened?.reading.readEarlier({ bytes });
    this.#publish();
  }

  async catchUp(): Promise<void> {
    const isLooking = performance.now() - this.#lookedAt >= LOOK_MS;
    // The lock is asked first, so that a turn which ended as its writer left is never shown as unfinished.
    if (isLooking) await this.#lookAtLock();
    const moved = isLooking || !this.#opened ? this.#newerFile() : undefined;
    if (moved) await this.#open(moved);
    const opened = this.#opened;
    const grew = await opened?.reading.readAppended(this.#signal);
    if (grew) this.#grewAt = performance.now();
    if (grew && !this.#isHeld) await this.#lookAtLock();
    this.#isCountBehind ||= grew === true;
    const recounts = this.#isCountBehind && opened?.census.totals !== undefined;
    if (recounts) await opened.census.advance();
    if (recounts) this.#isCountBehind = false;
    if (opened?.census.totals) this.report(undefined);
    const retried = isLooking && this.#isLive && this.#lookAtLog();
    if (grew || recounts || moved || retried || this.#isLive !== this.#store.get().live) this.#publish();
  }

  report(problem: string | undefined): void {
    if (problem === this.#problem) return;
    this.#problem = problem;
    this.#publish();
  }

  get #isLive(): boolean {
    return this.#takesLock ? this.#isHeld : performance.now() - this.#grewAt < UNLOCKED_MS;
  }

  async #lookAtLock(): Promise<void> {
    const { home, id = '' } = this.#subject;
    this.#isHeld = (await findHolders(home))?.has(id) ?? false;
    this.#takesLock ||= this.#isHeld;
    this.#lookedAt = performance.now();
  }

  /** Says whether the log tells of other retries than before. */
  #lookAtLog(): boolean {
    const before = this.#retries;
    this.#retries = readRetries(this.#subject.home, this.#subject.id ?? '');
    return !isDeepStrictEqual(before, this.#retries);
  }

  /** The file that a new task or a revert has begun. */
  #newerFile(): string | undefined {
    const { home, id = '', isFile } = this.#subject;
    if (isFile) return undefined;
    const known = this.#opened?.path;
    const path =
      readIndexEntry(home, id)?.path ??
      (known ? undefined : listRollouts(home).find(({ threadId }) => threadId === id)?.path);
    return path && rolloutIdOf(path) !== rolloutIdOf(known ?? '') && locateRollout(path) ? path : undefined;
  }

  async #open(path: string): Promise<void> {
    const { home } = this.#subject;
    const reading = await readTail(path, { bytes: this.#pageBytes, home });
    this.#signal.throwIfAborted();
    this.#opened?.stop.abort();
    const stop = new AbortController();
    let shownAt = performance.now();
    const onProgress = (counted: number) => {
      if (counted === 1 || performance.now() - shownAt < PROGRESS_MS) return;
      shownAt = performance.now();
      this.#store.patch({ counted });
    };
    const census = new Census(path, { home, signal: stop.signal, onProgress });
    this.#opened = { path, reading, census, stop };
    this.#store.patch({ counted: 0 });
    this.counting = this.#count(this.#opened);
  }

  async #count({ census, stop }: Opened): Promise<void> {
    try {
      await census.advance();
      this.#lookAtLog();
      this.#publish();
    } catch (error) {
      if (!stop.signal.aborted) this.report(`The thread could not be counted: ${messageOf(error)}`);
    }
  }

  #publish(): void {
    const { reading, census } = this.#opened ?? {};
    const { thread = EMPTY_THREAD, truncated = false } = reading ?? {};
    const shown = this.#store.get();
    const same = <Value>(old: Value, fresh: Value) => (isDeepStrictEqual(old, fresh) ? old : fresh);
    const live = this.#isLive;
    const before = truncated ? census?.before(thread.turns) : NOTHING_BEFORE;
    const sections = this.#projector.sections(thread, { live, before, retries: this.#retries });
    const isSame =
      sections.length === shown.sections.length && sections.every((each, at) => each === shown.sections[at]);
    const totals = census?.totals;
    this.#store.patch({
      thread: same(shown.thread, identityOf(this.#subject, reading)),
      sections: isSame ? shown.sections : sections,
      hasEarlier: truncated,
      live,
      summary: same(shown.summary, census ? totals && summaryOf(totals) : summaryOf()),
      counted: totals || !census ? 1 : shown.counted,
      warnings: same(shown.warnings, [
        ...new Set([...thread.warnings, ...(totals?.warnings ?? []), ...(this.#problem ? [this.#problem] : [])]),
      ]),
    });
  }
}
