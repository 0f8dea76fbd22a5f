import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { HolderWatch } from '../../codex/locks.ts';
import { readRetries } from '../../codex/retries.ts';
import { type Excerpt, readAround } from '../../codex/rollouts/excerpt.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import { type Cursor, readRaw, readWhole } from '../../codex/rollouts/read.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { mayUseMacros } from '../../thread/formulas.ts';
import { EMPTY_THREAD, type Place } from '../../thread/model.ts';
import { formatDay } from '../../trajectory/format.ts';
import { type Link, linkedRecord } from '../../trajectory/link.ts';
import type { Section, Trajectory, TrajectoryRecord, TurnChanges } from '../../trajectory/model.ts';
import { NOTHING_BEFORE, Projector } from '../../trajectory/project.ts';
import { earlierMacros } from '../earlier-macros.ts';
import { Counter, openingOf, summaryOf } from './counter.ts';
import { RunningItems } from './running-items.ts';
import { findSubject, identityOf, isHeld, type Subject, threadSubject } from './subject.ts';

const POLL_MS = 200;
/** How often the lock and the log are asked. */
const LOOK_MS = 1000;
/** A writer that takes no lock, as older versions do, counts as there for this long after a write. */
const UNLOCKED_MS = 60_000;
const PROGRESS_MS = 100;
const PAGE_BYTES = 1024 * 1024;
const BULK_BYTES = 4 * PAGE_BYTES;
/** The most of a rollout that a bounded load holds. */
const HELD_BYTES = 32 * PAGE_BYTES;

/** Opens a thread, or a rollout file, at its tail. */
export async function openTrajectory(installation: Installation, threadOrFile: string): Promise<TrajectorySource> {
  return TrajectorySource.open(await findSubject(installation, threadOrFile), installation);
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
  readonly #installation: Installation | undefined;
  readonly #projector = new Projector();
  /** Shown in place of the thread's end. */
  #excerpt: (Excerpt & { readonly projector: Projector }) | undefined;
  /** Counts the moves to another part, so that only the latest takes effect. */
  #moves = 0;
  #loadedOfTail = 0;
  #changes = 0;
  readonly #closing = new AbortController();
  /** Made on first use, so that an export finds each record at once and a live thread pays nothing. */
  readonly #indexes = new WeakMap<readonly Section[], Map<string, TrajectoryRecord>>();
  /** Of the file that is open. A revert replaces it. */
  #count: { counter: Counter; stop: AbortController; done: Promise<unknown>; isBehind?: boolean } | undefined;
  #retries = new Map<string, number[]>();
  readonly #locks: HolderWatch;
  readonly #running: RunningItems;
  #isHeld: boolean;
  #takesLock: boolean;
  #grewAt = -Infinity;
  #lookedAt = performance.now();
  #problem: string | undefined;
  #macrosAt: Cursor | undefined;

  static async open(subject: Subject, installation?: Installation): Promise<TrajectorySource> {
    const source = new TrajectorySource(subject, await isHeld(subject), installation);
    const { signal } = source.#closing;
    const look = () => source.#catchUp().catch((error) => signal.aborted || source.#report(messageOf(error)));
    await source.#catchUp();
    source.#publish();
    void poll(() => signal.aborted || look(), { everyMs: POLL_MS, signal, isBackground: true });
    return source;
  }

  private constructor(subject: Subject, held: boolean, installation?: Installation) {
    this.#installation = installation;
    const { home, id, path, isFile } = subject;
    // A new task has its lock, and perhaps a path, before it has a file.
    const known = path && (locateRollout(path) || !held) ? path : undefined;
    this.#subject = subject;
    this.#locks = new HolderWatch(subject.home);
    this.#running = new RunningItems(subject, this.#closing.signal);
    this.#isHeld = this.#takesLock = held;
    this.#tail = new RolloutTail({ home, path: known, threadId: isFile ? undefined : id }, PAGE_BYTES);
  }

  get home(): string {
    return this.#subject.home;
  }

  /** Missing until there is a file. */
  get path(): string | undefined {
    return this.#tail.reading && this.#tail.path;
  }

  get retries(): ReadonlyMap<string, readonly number[]> {
    return this.#retries;
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Differs whenever a pass over the thread could find something else. */
  get version(): string {
    return `${this.#changes} ${this.state.get().live}`;
  }

  async loadEarlier(bytes = PAGE_BYTES): Promise<void> {
    if (!this.#excerpt) this.#loadedOfTail += bytes;
    await this.#reading?.readEarlier({ bytes });
    this.#publish();
  }

  /** Loads every page and waits for the summary. When `bounded`, it stops at what fits in memory and does not wait. */
  async loadAll(signal?: AbortSignal, bounded = false): Promise<void> {
    this.showLatest();
    const left = () => {
      const cursor = this.#reading?.earlier;
      return cursor ? (cursor.end ?? statSync(cursor.segment.path).size) : 0;
    };
    const [start, whole] = [this.#loadedOfTail, Math.min(left(), bounded ? HELD_BYTES - this.#loadedOfTail : Infinity)];
    try {
      while (this.#canLoad && !this.#excerpt && !(bounded && this.#loadedOfTail >= HELD_BYTES)) {
        signal?.throwIfAborted();
        this.state.patch({ loading: Math.min(0.99, (this.#loadedOfTail - start) / Math.max(1, whole)) });
        await this.loadEarlier(bounded ? PAGE_BYTES : BULK_BYTES);
      }
    } finally {
      this.state.patch({ loading: undefined });
    }
    if (!bounded) await this.#count?.done;
  }

  /** Loads a record among its neighbours, unless it is there already, and gives the id that it has there. */
  async show(link: Link): Promise<string | undefined> {
    const idOf = () => linkedRecord(this.state.get().sections, link)?.id;
    const first = this.state.get().sections[0];
    const isWhole = !first?.partial || !linkedRecord([first], link);
    if ((isWhole && idOf()) || !link.place) return idOf();
    const inTail = this.#tail.thread.turns.some(
      ({ partial, items }) =>
        !partial && items.some(({ places }) => places?.some((each) => isDeepStrictEqual(each, link.place))),
    );
    if (inTail) this.showLatest();
    else await this.#moveTo(link.place, PAGE_BYTES / 2);
    return idOf();
  }

  /** Moves on by a page, and lets go of what lies far behind. */
  async loadLater(): Promise<void> {
    if (this.#excerpt?.next) await this.#moveTo(this.#excerpt.next, PAGE_BYTES);
  }

  showLatest(): void {
    this.#moves++;
    this.#excerpt = undefined;
    this.#publish();
  }

  async #moveTo(place: Place, bytes: number): Promise<void> {
    const move = ++this.#moves;
    const excerpt = await readAround({ path: this.path ?? '', home: this.home }, place, bytes, this.closing);
    if (!excerpt || move !== this.#moves) return;
    if (!excerpt.next) {
      // It reaches the end, where the tail can be followed.
      const tail = this.#tail.reading;
      const start = Math.max(0, place.offset - bytes);
      const isShort = () => tail?.earlier && !tail.earlier.segment.next && (tail.earlier.end ?? 0) > start;
      while (isShort()) await tail?.readEarlier({ bytes: PAGE_BYTES });
    }
    this.#excerpt = excerpt.next && { ...excerpt, projector: new Projector() };
    this.#publish();
  }

  async changes(sectionId: string): Promise<TurnChanges> {
    const section = this.state.get().sections.findLast(({ id }) => id === sectionId);
    if (!section || !this.#installation) return { files: [], patch: '', problem: 'This turn is not loaded.' };
    return (await import('./turn-changes.ts')).turnChanges(this.#installation, section, this.#subject.id);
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
    if (this.#excerpt && !this.state.get().sections.some(({ records }) => records.some(isIt))) this.showLatest();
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
    const newest = sections.at(-1)?.records.find(({ id }) => id === recordId);
    if (newest) return newest;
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
    return TrajectorySource.open(await threadSubject(this.#subject.home, threadId), this.#installation);
  }

  close(): void {
    this.#closing.abort();
    this.#count?.stop.abort();
  }

  get #reading() {
    return this.#excerpt?.reading ?? this.#tail.reading;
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
    if (news) this.#changes++;
    if (news === 'opened') {
      [this.#excerpt, this.#loadedOfTail] = [undefined, 0];
      this.#startCount();
    }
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
    const streamed = this.#running.look(this.#isHeld);
    if (news || streamed || recounts || retried || this.#isLive !== this.state.get().live) this.#publish();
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
    const retries = readRetries(this.#subject.home, this.#subject.id ?? '');
    if (isDeepStrictEqual(retries, this.#retries)) return false;
    this.#retries = retries;
    return true;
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
      if (!this.state.get().thread.title) this.#publish();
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
    const reading = this.#reading;
    const thread = reading?.thread ?? EMPTY_THREAD;
    const cursor = reading?.earlier;
    if (cursor === this.#macrosAt || (cursor && !this.#macrosAt && !mayUseMacros(thread.turns))) return;
    this.#macrosAt = cursor;
    const macros = cursor && (await earlierMacros(reading, [], this.#closing.signal));
    if (cursor === this.#macrosAt) this.state.patch({ earlierMacros: macros });
  }

  #publish(): void {
    this.#findMacros().catch(() => {});
    const [reading, counter] = [this.#reading, this.#count?.counter];
    const { thread = EMPTY_THREAD, truncated = false } = reading ?? {};
    const shown = this.state.get();
    const same = <Value>(old: Value, fresh: Value) => (isDeepStrictEqual(old, fresh) ? old : fresh);
    const live = this.#isLive;
    const before = truncated ? counter?.before(thread.turns) : NOTHING_BEFORE;
    const excerpt = this.#excerpt;
    const options = { live: live || excerpt !== undefined, before, retries: this.#retries };
    const projected = (excerpt?.projector ?? this.#projector).sections(
      excerpt ? thread : this.#running.addTo(thread),
      options,
    );
    const sections = excerpt ? withCutEnd(projected) : projected;
    const opening = truncated ? counter?.opening : openingOf(thread.turns);
    const [from, to] = [opening?.startedAt ?? sections[0]?.startedAt, this.#tail.thread.turns.at(-1)?.startedAt];
    const identity = identityOf(this.#subject, this.#tail.reading);
    const isSame =
      sections.length === shown.sections.length && sections.every((each, at) => each === shown.sections[at]);
    const totals = counter?.totals;
    this.state.patch({
      thread: same(shown.thread, { ...identity, title: identity.name ?? opening?.prompt }),
      sections: isSame ? shown.sections : sections,
      hasEarlier: truncated,
      hasLater: excerpt && true,
      spansDays: (from !== undefined && to !== undefined && formatDay(from) !== formatDay(to)) || undefined,
      live,
      summary: same(shown.summary, counter ? totals && summaryOf(totals) : summaryOf()),
      counted: totals || !counter ? 1 : shown.counted,
      warnings: same(shown.warnings, [
        ...new Set([...thread.warnings, ...(totals?.warnings ?? []), ...(this.#problem ? [this.#problem] : [])]),
      ]),
    });
  }
}

const cutEnds = new WeakMap<Section, Section>();

/** A turn that runs at the end of an excerpt is only cut off, and so are its calls that have no result yet. */
function withCutEnd(sections: Section[]): Section[] {
  const last = sections.at(-1);
  if (last?.state !== 'running') return sections;
  const records = last.records.filter(({ state }) => state !== 'running');
  const cut = cutEnds.get(last) ?? { ...last, state: 'completed', endsLater: true, records };
  cutEnds.set(last, cut);
  return [...sections.slice(0, -1), cut];
}
