import { isDeepStrictEqual } from 'node:util';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { FilePoll } from '../../base/file-poll.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { lockFolder } from '../../codex/locks.ts';
import { type Cursor, readRaw, readWhole } from '../../codex/rollouts/read.ts';
import { mayUseMacros } from '../../thread/formulas.ts';
import { EMPTY_THREAD } from '../../thread/model.ts';
import { formatDay } from '../../trajectory/format.ts';
import { type Link, linkedRecord } from '../../trajectory/link.ts';
import type { Section, Trajectory, TrajectoryRecord, TurnChanges } from '../../trajectory/model.ts';
import { NOTHING_BEFORE } from '../../trajectory/project.ts';
import { earlierMacros } from '../earlier-macros.ts';
import { BackgroundCount } from './background-count.ts';
import { openingOf, summaryOf } from './counter.ts';
import { LoadedPart } from './loaded-part.ts';
import { RunningItems } from './running-items.ts';
import { findSubject, identityOf, isHeld, type Subject, threadSubject } from './subject.ts';
import { Writer } from './writer.ts';

const POLL_MS = 200;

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
  /** Counts up whenever a pass over the thread could find something else. */
  readonly version = new Store(0);
  readonly #subject: Subject;
  readonly #installation: Installation;
  readonly #part: LoadedPart;
  readonly #writer: Writer;
  readonly #running: RunningItems;
  readonly #files = new FilePoll();
  readonly #closing = new AbortController();
  /** Made on first use, so that an export finds each record at once and a live thread pays nothing. */
  readonly #indexes = new WeakMap<readonly Section[], Map<string, TrajectoryRecord>>();
  #count: BackgroundCount | undefined;
  #problem: string | undefined;
  #macrosAt: Cursor | undefined;

  static async open(subject: Subject, installation: Installation): Promise<TrajectorySource> {
    const source = new TrajectorySource(subject, await isHeld(subject), installation);
    const { signal } = source.#closing;
    const look = () => source.#catchUp().catch((error) => signal.aborted || source.#report(messageOf(error)));
    await source.#catchUp();
    source.#publish();
    void source.#files.run(() => signal.aborted || look(), {
      everyMs: POLL_MS,
      signal,
      paths: () => [...source.#part.tail.paths, lockFolder(subject.home)],
      restMs: () => source.#writer.restMs,
    });
    return source;
  }

  private constructor(subject: Subject, held: boolean, installation: Installation) {
    this.#installation = installation;
    this.#subject = subject;
    this.#part = new LoadedPart(subject, held, this.closing);
    this.#writer = new Writer(subject, held);
    this.#running = new RunningItems(subject, this.closing, this.#files.wake);
  }

  get home(): string {
    return this.#subject.home;
  }

  /** Missing until there is a file. */
  get path(): string | undefined {
    return this.#part.tail.reading && this.#part.tail.path;
  }

  get retries(): ReadonlyMap<string, readonly number[]> {
    return this.#writer.retries;
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  async loadEarlier(): Promise<void> {
    await this.#part.loadEarlier();
    this.#publish();
  }

  /** Loads every page and waits for the summary. When `bounded`, it stops at what fits in memory and does not wait. */
  async loadAll(signal?: AbortSignal, bounded = false): Promise<void> {
    this.showLatest();
    try {
      for await (const loading of this.#part.loadAll(bounded)) {
        signal?.throwIfAborted();
        this.#publish();
        this.state.patch({ loading });
      }
    } finally {
      this.#publish();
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
    await this.#part.show(link.place);
    this.#publish();
    return idOf();
  }

  async loadLater(): Promise<void> {
    await this.#part.loadLater();
    this.#publish();
  }

  showLatest(): void {
    this.#part.showLatest();
    this.#publish();
  }

  async changes(sectionId: string): Promise<TurnChanges> {
    const section = this.state.get().sections.findLast(({ id }) => id === sectionId);
    if (!section) return { files: [], patch: '', problem: 'This turn is not loaded.' };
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
    if (this.#part.isExcerpt && !this.state.get().sections.some(({ records }) => records.some(isIt))) this.showLatest();
    for (;;) {
      const { sections } = this.state.get();
      const found = sections.findLast(({ records }) => records.some(isIt))?.records.findLast(isIt);
      const [first] = sections;
      const mayBeHalf = first?.partial && found?.sectionId === first.id && found.callId && !found.item.call?.name;
      if ((found && !mayBeHalf) || !this.state.get().hasEarlier || this.closing.aborted) return found?.id;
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
    this.#count?.stop();
  }

  async #catchUp(): Promise<void> {
    const isLooking = this.#writer.isLookDue;
    // The lock is asked first, so that a turn which ended as its writer left is never shown as unfinished.
    if (isLooking) await this.#writer.lookAtLock();
    const news = await this.#part.catchUp();
    if (news) this.version.set(this.version.get() + 1);
    // On a network disk it may have come with no event.
    if (news) this.#files.wake();
    if (news === 'opened') this.#startCount();
    if (news === 'grew') await this.#writer.wrote();
    const recounts = await this.#count?.keepUp(news === 'grew');
    if (this.#count?.counter.totals) this.#report(undefined);
    const retried = isLooking && this.#writer.isLive && this.#writer.lookAtLog();
    const streamed = this.#running.look(this.#writer.isHeld);
    if (news || streamed || recounts || retried || this.#writer.isLive !== this.state.get().live) this.#publish();
  }

  #report(problem: string | undefined): void {
    if (problem === this.#problem) return;
    this.#problem = problem;
    this.#publish();
  }

  #startCount(): void {
    this.#closing.signal.throwIfAborted();
    this.#count?.stop();
    this.state.patch({ counted: 0 });
    this.#count = new BackgroundCount(this.#part.tail.path ?? '', this.home, {
      onProgress: (counted) => {
        this.state.patch({ counted });
        if (!this.state.get().thread.title) this.#publish();
      },
      onDone: () => {
        this.#files.wake();
        this.#writer.lookAtLog();
        this.#publish();
      },
      onError: (error) => this.#report(`The thread could not be counted: ${messageOf(error)}`),
    });
  }

  /** In the background, since it may read the whole file. */
  async #findMacros(): Promise<void> {
    const reading = this.#part.reading;
    const thread = reading?.thread ?? EMPTY_THREAD;
    const cursor = reading?.earlier;
    if (cursor === this.#macrosAt || (cursor && !this.#macrosAt && !mayUseMacros(thread.turns))) return;
    this.#macrosAt = cursor;
    const macros = cursor && (await earlierMacros(reading, [], this.#closing.signal));
    if (cursor === this.#macrosAt) this.state.patch({ earlierMacros: macros });
  }

  #publish(): void {
    this.#findMacros().catch(() => {});
    const [reading, counter] = [this.#part.reading, this.#count?.counter];
    const { thread = EMPTY_THREAD, truncated = false } = reading ?? {};
    const shown = this.state.get();
    const same = <Value>(old: Value, fresh: Value) => (isDeepStrictEqual(old, fresh) ? old : fresh);
    const live = this.#writer.isLive;
    const before = truncated ? counter?.before(thread.turns) : NOTHING_BEFORE;
    const sections = this.#part.sections(this.#running, { live, before, retries: this.retries });
    const opening = truncated ? counter?.opening : openingOf(thread.turns);
    const [from, to] = [opening?.startedAt ?? sections[0]?.startedAt, this.#part.tail.thread.turns.at(-1)?.startedAt];
    const identity = identityOf(this.#subject, this.#part.tail.reading);
    const isSame =
      sections.length === shown.sections.length && sections.every((each, at) => each === shown.sections[at]);
    const totals = counter?.totals;
    this.state.patch({
      thread: same(shown.thread, { ...identity, title: identity.name ?? opening?.prompt }),
      sections: isSame ? shown.sections : sections,
      hasEarlier: truncated,
      hasLater: this.#part.isExcerpt || undefined,
      spansDays: (from !== undefined && to !== undefined && formatDay(from) !== formatDay(to)) || undefined,
      live,
      summary: same(shown.summary, counter ? totals && summaryOf(totals) : summaryOf()),
      counted: totals || !counter ? 1 : shown.counted,
      warnings: same(shown.warnings, [
        ...new Set([...thread.warnings, ...(totals?.warnings ?? []), ...(this.#problem ? [this.#problem] : [])]),
      ]),
    });
    if (live !== shown.live) this.version.set(this.version.get() + 1);
  }
}
