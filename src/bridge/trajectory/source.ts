import { isDeepStrictEqual } from 'node:util';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { HolderWatch } from '../../codex/locks.ts';
import { readRetries } from '../../codex/retries.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import { type Cursor, readRaw, readWhole } from '../../codex/rollouts/read.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { mayUseMacros } from '../../thread/formulas.ts';
import { EMPTY_THREAD } from '../../thread/model.ts';
import type { Section, Trajectory, TrajectoryRecord } from '../../trajectory/model.ts';
import { NOTHING_BEFORE, Projector } from '../../trajectory/project.ts';
import { earlierMacros } from '../earlier-macros.ts';
import { Counter, summaryOf } from './counter.ts';
import { findSubject, identityOf, isHeld, type Subject, threadSubject } from './subject.ts';

const POLL_MS = 200;
/** How often the lock and the log are asked. */
const LOOK_MS = 1000;
/** A writer that takes no lock, as older versions do, counts as there for this long after a write. */
const UNLOCKED_MS = 60_000;
const PROGRESS_MS = 100;
const PAGE_BYTES = 1024 * 1024;
const BULK_BYTES = 8 * PAGE_BYTES;

/** Opens a thread, or a rollout file, at its tail. */
export async function openTrajectory(installation: Installation, threadOrFile: string): Promise<TrajectorySource> {
  return TrajectorySource.open(await findSubject(installation, threadOrFile));
}

/** One thread's trajectory, kept up with its rollout until it is closed. It never loads the thread or takes its lock. */
export class TrajectorySource {
  readonly state = new Store<Trajectory>({
    thread: {},
    sections: [],
    hasEarlier: false,
    live: false,
    counted: 0,
    warnings: [],
  });
  readonly #subject: Subject;
  readonly #tail: RolloutTail;
  readonly #projector = new Projector();
  readonly #closing = new AbortController();
  /** Made on first use, so that an export finds each record at once and a live thread pays nothing. */
  readonly #indexes = new WeakMap<readonly Section[], Map<string, TrajectoryRecord>>();
  /** Of the file that is open. A revert replaces it. */
  #count: { counter: Counter; stop: AbortController; done: Promise<unknown>; isBehind?: boolean } | undefined;
  #retries = new Map<string, number[]>();
  readonly #locks: HolderWatch;
  #isHeld: boolean;
  #takesLock: boolean;
  #grewAt = -Infinity;
  #lookedAt = performance.now();
  #problem: string | undefined;
  #macrosAt: Cursor | undefined;

  static async open(subject: Subject): Promise<TrajectorySource> {
    const source = new TrajectorySource(subject, await isHeld(subject));
    const { signal } = source.#closing;
    const look = () => source.#catchUp().catch((error) => signal.aborted || source.#report(messageOf(error)));
    await source.#catchUp();
    source.#publish();
    void poll(() => signal.aborted || look(), { everyMs: POLL_MS, signal, isBackground: true });
    return source;
  }

  private constructor(subject: Subject, held: boolean) {
    const { home, id, path, isFile } = subject;
    // A new task has its lock, and perhaps a path, before it has a file.
    const known = path && (locateRollout(path) || !held) ? path : undefined;
    this.#subject = subject;
    this.#locks = new HolderWatch(subject.home);
    this.#isHeld = this.#takesLock = held;
    this.#tail = new RolloutTail({ home, path: known, threadId: isFile ? undefined : id }, PAGE_BYTES);
  }

  async loadEarlier(bytes = PAGE_BYTES): Promise<void> {
    await this.#tail.reading?.readEarlier({ bytes });
    this.#publish();
  }

  /** Loads every page, and waits for the summary. */
  async loadAll(signal?: AbortSignal): Promise<void> {
    while (this.#canLoad) {
      signal?.throwIfAborted();
      await this.loadEarlier(BULK_BYTES);
    }
    await this.#count?.done;
  }

  /** The record's lines in the rollout, verbatim. */
  async raw(recordId: string): Promise<string> {
    const { places = [] } = this.record(recordId).item;
    return (await Promise.all(places.map((place) => readRaw(place)))).join('\n');
  }

  /** The record with none of its text cut short. */
  async whole(recordId: string): Promise<TrajectoryRecord> {
    const record = this.record(recordId);
    return { ...record, item: await readWhole(record.item) };
  }

  /** The id of the record for an item or a call, which is loaded by then. */
  async find(id: string): Promise<string | undefined> {
    const isIt = (record: TrajectoryRecord) => [record.id, record.item.id, record.callId].includes(id);
    for (;;) {
      const { sections } = this.state.get();
      const found = sections.findLast(({ records }) => records.some(isIt))?.records.findLast(isIt);
      const [first] = sections;
      const mayBeHalf = first?.partial && found?.sectionId === first.id && found.callId && !found.item.call?.name;
      if ((found && !mayBeHalf) || !this.#canLoad) return found?.id;
      await this.loadEarlier();
    }
  }

  record(recordId: string): TrajectoryRecord {
    const { sections } = this.state.get();
    const index =
      this.#indexes.get(sections) ?? new Map(sections.flatMap(({ records }) => records).map((each) => [each.id, each]));
    this.#indexes.set(sections, index);
    const record = index.get(recordId);
    if (record) return record;
    throw new CodexyError(
      'record_not_found',
      `No loaded record has the id ${JSON.stringify(recordId)}.`,
      'Choose another.',
    );
  }

  /** The trajectory of a subagent, or of any other thread of the same home. The caller closes it. */
  async openThread(threadId: string): Promise<TrajectorySource> {
    return TrajectorySource.open(await threadSubject(this.#subject.home, threadId));
  }

  close(): void {
    this.#closing.abort();
    this.#count?.stop.abort();
  }

  get #canLoad(): boolean {
    return this.state.get().hasEarlier && !this.#closing.signal.aborted;
  }

  get #isLive(): boolean {
    return this.#takesLock ? this.#isHeld : performance.now() - this.#grewAt < UNLOCKED_MS;
  }

  async #catchUp(): Promise<void> {
    const isLooking = performance.now() - this.#lookedAt >= LOOK_MS;
    // The lock is asked first, so that a turn which ended as its writer left is never shown as unfinished.
    if (isLooking) await this.#lookAtLock();
    const news = await this.#tail.catchUp(this.#closing.signal);
    if (news === 'opened') this.#startCount();
    if (news === 'grew') {
      this.#grewAt = performance.now();
      if (this.#count) this.#count.isBehind = true;
      if (!this.#isHeld) await this.#lookAtLock();
    }
    const count = this.#count;
    const recounts = count?.isBehind && count.counter.totals;
    if (recounts) await count.counter.advance();
    if (recounts) count.isBehind = false;
    if (count?.counter.totals) this.#report(undefined);
    const retried = isLooking && this.#isLive && this.#lookAtLog();
    if (news || recounts || retried || this.#isLive !== this.state.get().live) this.#publish();
  }

  #report(problem: string | undefined): void {
    if (problem === this.#problem) return;
    this.#problem = problem;
    this.#publish();
  }

  async #lookAtLock(): Promise<void> {
    this.#isHeld = (await this.#locks.look())?.has(this.#subject.id ?? '') ?? false;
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
    this.#closing.signal.throwIfAborted();
    this.#count?.stop.abort();
    const stop = new AbortController();
    let shownAt = performance.now();
    const onProgress = (counted: number) => {
      if (counted === 1 || performance.now() - shownAt < PROGRESS_MS) return;
      shownAt = performance.now();
      this.state.patch({ counted });
    };
    const counter = new Counter(this.#tail.path ?? '', { home: this.#subject.home, signal: stop.signal, onProgress });
    this.state.patch({ counted: 0 });
    const done = counter.advance().then(
      () => {
        this.#lookAtLog();
        this.#publish();
      },
      (error) => {
        if (!stop.signal.aborted) this.#report(`The thread could not be counted: ${messageOf(error)}`);
      },
    );
    this.#count = { counter, stop, done };
  }

  /** In the background, since it may read the whole file. */
  async #findMacros(): Promise<void> {
    const { reading, thread } = this.#tail;
    const cursor = reading?.earlier;
    if (cursor === this.#macrosAt || (cursor && !this.#macrosAt && !mayUseMacros(thread.turns))) return;
    this.#macrosAt = cursor;
    const macros = cursor && (await earlierMacros(reading, [], this.#closing.signal));
    if (cursor === this.#macrosAt) this.state.patch({ earlierMacros: macros });
  }

  #publish(): void {
    this.#findMacros().catch(() => {});
    const [reading, counter] = [this.#tail.reading, this.#count?.counter];
    const { thread = EMPTY_THREAD, truncated = false } = reading ?? {};
    const shown = this.state.get();
    const same = <Value>(old: Value, fresh: Value) => (isDeepStrictEqual(old, fresh) ? old : fresh);
    const live = this.#isLive;
    const before = truncated ? counter?.before(thread.turns) : NOTHING_BEFORE;
    const sections = this.#projector.sections(thread, { live, before, retries: this.#retries });
    const isSame =
      sections.length === shown.sections.length && sections.every((each, at) => each === shown.sections[at]);
    const totals = counter?.totals;
    this.state.patch({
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
