import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../base/errors.ts';
import type { Store } from '../../base/store.ts';
import { findHolders } from '../../codex/locks.ts';
import { readRetries } from '../../codex/retries.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { EMPTY_THREAD } from '../../thread/model.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { NOTHING_BEFORE, Projector } from '../../trajectory/project.ts';
import { Counter, summaryOf } from './counter.ts';
import { identityOf, type Subject } from './subject.ts';

/** How often the lock and the log are asked. */
const LOOK_MS = 1000;
/** A writer that takes no lock, as older versions do, counts as there for this long after a write. */
const UNLOCKED_MS = 60_000;
const PROGRESS_MS = 100;

/** Keeps a store up with what a thread's files hold. */
export class RolloutFollower {
  /** Settles when the whole thread has been counted, or cannot be. */
  counting: Promise<void> = Promise.resolve();
  readonly #subject: Subject;
  readonly #store: Store<Trajectory>;
  readonly #signal: AbortSignal;
  readonly #projector = new Projector();
  #tail: RolloutTail | undefined;
  /** Of the file that is open. A revert replaces it. */
  #count: { counter: Counter; stop: AbortController } | undefined;
  #retries = new Map<string, number[]>();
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
    signal.addEventListener('abort', () => this.#count?.stop.abort());
  }

  async start(pageBytes: number): Promise<void> {
    await this.#lookAtLock();
    const { home, id, path, isFile } = this.#subject;
    // A new task has its lock, and perhaps a path, before it has a file.
    const known = path && (locateRollout(path) || !this.#isHeld) ? path : undefined;
    this.#tail = new RolloutTail({ home, path: known, threadId: isFile ? undefined : id }, pageBytes);
    if (await this.#tail.catchUp(this.#signal)) this.#startCount();
    this.#publish();
  }

  async readEarlier(bytes: number): Promise<void> {
    await this.#tail?.reading?.readEarlier({ bytes });
    this.#publish();
  }

  async catchUp(): Promise<void> {
    const isLooking = performance.now() - this.#lookedAt >= LOOK_MS;
    // The lock is asked first, so that a turn which ended as its writer left is never shown as unfinished.
    if (isLooking) await this.#lookAtLock();
    const news = await this.#tail?.catchUp(this.#signal);
    if (news === 'opened') this.#startCount();
    if (news === 'grew') {
      this.#grewAt = performance.now();
      this.#isCountBehind = true;
      if (!this.#isHeld) await this.#lookAtLock();
    }
    const counter = this.#count?.counter;
    const recounts = this.#isCountBehind && counter?.totals !== undefined;
    if (recounts) await counter.advance();
    if (recounts) this.#isCountBehind = false;
    if (counter?.totals) this.report(undefined);
    const retried = isLooking && this.#isLive && this.#lookAtLog();
    if (news || recounts || retried || this.#isLive !== this.#store.get().live) this.#publish();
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

  #startCount(): void {
    this.#signal.throwIfAborted();
    this.#count?.stop.abort();
    const stop = new AbortController();
    let shownAt = performance.now();
    const onProgress = (counted: number) => {
      if (counted === 1 || performance.now() - shownAt < PROGRESS_MS) return;
      shownAt = performance.now();
      this.#store.patch({ counted });
    };
    const counter = new Counter(this.#tail?.path ?? '', { home: this.#subject.home, signal: stop.signal, onProgress });
    this.#count = { counter, stop };
    this.#store.patch({ counted: 0 });
    this.counting = counter.advance().then(
      () => {
        this.#lookAtLog();
        this.#publish();
      },
      (error) => {
        if (!stop.signal.aborted) this.report(`The thread could not be counted: ${messageOf(error)}`);
      },
    );
  }

  #publish(): void {
    const [reading, counter] = [this.#tail?.reading, this.#count?.counter];
    const { thread = EMPTY_THREAD, truncated = false } = reading ?? {};
    const shown = this.#store.get();
    const same = <Value>(old: Value, fresh: Value) => (isDeepStrictEqual(old, fresh) ? old : fresh);
    const live = this.#isLive;
    const before = truncated ? counter?.before(thread.turns) : NOTHING_BEFORE;
    const sections = this.#projector.sections(thread, { live, before, retries: this.#retries });
    const isSame =
      sections.length === shown.sections.length && sections.every((each, at) => each === shown.sections[at]);
    const totals = counter?.totals;
    this.#store.patch({
      thread: same(shown.thread, identityOf(this.#subject, reading)),
      sections: isSame ? shown.sections : sections,
      hasEarlier: truncated,
      live,
      summary: same(shown.summary, counter ? totals && summaryOf(totals) : summaryOf()),
      counted: totals || !counter ? 1 : shown.counted,
      warnings: same(shown.warnings, [
        ...new Set([...thread.warnings, ...(totals?.warnings ?? []), ...(this.#problem ? [this.#problem] : [])]),
      ]),
    });
  }
}
