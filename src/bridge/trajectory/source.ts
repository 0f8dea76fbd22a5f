import { CodexyError, messageOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { type Readable, Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { readPicture, readRaw, readWhole } from '../../codex/rollouts/read.ts';
import type { Section, Trajectory, TrajectoryRecord } from '../../trajectory/model.ts';
import { RolloutFollower } from './rollout-follower.ts';
import { findSubject, type Subject, threadSubject } from './subject.ts';

const POLL_MS = 200;
const PAGE_BYTES = 1024 * 1024;
const BULK_BYTES = 8 * PAGE_BYTES;

/** Opens a thread, or a rollout file, at its tail. */
export async function openTrajectory(installation: Installation, threadOrFile: string): Promise<TrajectorySource> {
  return TrajectorySource.open(await findSubject(installation, threadOrFile));
}

/** One thread's trajectory, kept up with its rollout until it is closed. It never loads the thread or takes its lock. */
export class TrajectorySource {
  readonly state: Readable<Trajectory>;
  readonly #subject: Subject;
  readonly #follower: RolloutFollower;
  readonly #closing = new AbortController();
  /** Made on first use, so that an export finds each record at once and a live thread pays nothing. */
  readonly #indexes = new WeakMap<readonly Section[], Map<string, TrajectoryRecord>>();

  static async open(subject: Subject): Promise<TrajectorySource> {
    const source = new TrajectorySource(subject);
    await source.#follower.start(PAGE_BYTES);
    void source.#follow();
    return source;
  }

  private constructor(subject: Subject) {
    const store = new Store<Trajectory>({
      thread: {},
      sections: [],
      hasEarlier: false,
      live: false,
      counted: 0,
      warnings: [],
    });
    this.state = store;
    this.#subject = subject;
    this.#follower = new RolloutFollower(subject, store, this.#closing.signal);
  }

  loadEarlier(): Promise<void> {
    return this.#follower.readEarlier(PAGE_BYTES);
  }

  /** Loads every page, and waits for the summary. */
  async loadAll(signal?: AbortSignal): Promise<void> {
    while (this.#canLoad) {
      signal?.throwIfAborted();
      await this.#follower.readEarlier(BULK_BYTES);
    }
    await this.#follower.counting;
  }

  /** The record's lines in the rollout, verbatim. */
  async raw(recordId: string): Promise<string> {
    const { places = [] } = this.record(recordId).item;
    return (await Promise.all(places.map((place) => readRaw(place)))).join('\n');
  }

  /** The record with none of its text cut short. */
  async whole(recordId: string): Promise<TrajectoryRecord> {
    const record = this.record(recordId);
    return record.item.clipped ? { ...record, item: await readWhole(record.item) } : record;
  }

  /** One of the record's pictures, as a data URL. */
  async picture(recordId: string, index: number): Promise<string | undefined> {
    const picture = this.record(recordId).item.pictures?.[index];
    return picture && readPicture(picture);
  }

  /** The id of the record for an item or a call, which is loaded by then. */
  async find(id: string): Promise<string | undefined> {
    for (;;) {
      const found = this.#newest((record) => [record.id, record.item.id, record.callId].includes(id));
      const [first] = this.state.get().sections;
      const mayBeHalf = first?.partial && found?.sectionId === first.id && found.callId && !found.item.call?.name;
      if ((found && !mayBeHalf) || !this.#canLoad) return found?.id;
      await this.loadEarlier();
    }
  }

  /** The trajectory of a subagent, or of any other thread of the same home. The caller closes it. */
  async openThread(threadId: string): Promise<TrajectorySource> {
    return TrajectorySource.open(await threadSubject(this.#subject.home, threadId));
  }

  close(): void {
    this.#closing.abort();
  }

  get #canLoad(): boolean {
    return this.state.get().hasEarlier && !this.#closing.signal.aborted;
  }

  async #follow(): Promise<void> {
    const { signal } = this.#closing;
    const look = () =>
      this.#follower.catchUp().catch((error) => signal.aborted || this.#follower.report(messageOf(error)));
    await poll(() => signal.aborted || look(), { everyMs: POLL_MS, signal, isBackground: true });
  }

  #newest(isIt: (record: TrajectoryRecord) => boolean): TrajectoryRecord | undefined {
    return this.state
      .get()
      .sections.findLast(({ records }) => records.some(isIt))
      ?.records.findLast(isIt);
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
}
