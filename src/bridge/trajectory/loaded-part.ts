import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type Excerpt, readAround } from '../../codex/rollouts/excerpt.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { EMPTY_THREAD, type Place } from '../../thread/model.ts';
import type { Section } from '../../trajectory/model.ts';
import { Projector } from '../../trajectory/project.ts';
import type { RunningItems } from './running-items.ts';
import { pathToRead, type Subject } from './subject.ts';

const PAGE_BYTES = 1024 * 1024;
const BULK_BYTES = 4 * PAGE_BYTES;
/** The most of a rollout that a bounded load holds. */
const HELD_BYTES = 32 * PAGE_BYTES;

/** The part of a thread that is in memory: its end, or an excerpt that is shown in place of it. */
export class LoadedPart {
  readonly tail: RolloutTail;
  readonly #home: string;
  readonly #signal: AbortSignal;
  readonly #projector = new Projector();
  #excerpt: (Excerpt & { readonly projector: Projector }) | undefined;
  /** Counts the moves to another part, so that only the latest takes effect. */
  #moves = 0;
  #loadedOfTail = 0;

  constructor(subject: Subject, isHeld: boolean, signal: AbortSignal) {
    const { home, id, isFile } = subject;
    const path = pathToRead(subject, isHeld);
    this.tail = new RolloutTail({ home, path, threadId: isFile ? undefined : id }, PAGE_BYTES);
    this.#home = home;
    this.#signal = signal;
  }

  get reading() {
    return this.#excerpt?.reading ?? this.tail.reading;
  }

  get isExcerpt(): boolean {
    return this.#excerpt !== undefined;
  }

  async catchUp() {
    const news = await this.tail.catchUp(this.#signal);
    if (news === 'opened') [this.#excerpt, this.#loadedOfTail] = [undefined, 0];
    return news;
  }

  sections(running: RunningItems, options: Parameters<Projector['sections']>[1]): Section[] {
    const thread = this.reading?.thread ?? EMPTY_THREAD;
    if (!this.#excerpt) return this.#projector.sections(running.addTo(thread), options);
    return withCutEnd(this.#excerpt.projector.sections(thread, { ...options, live: true }));
  }

  async loadEarlier(bytes = PAGE_BYTES): Promise<void> {
    if (!this.#excerpt) this.#loadedOfTail += bytes;
    await this.reading?.readEarlier({ bytes });
  }

  /** Loads back from the end, and before each page yields the share that is done. */
  async *loadAll(bounded: boolean): AsyncGenerator<number> {
    const [start, most, cursor] = [this.#loadedOfTail, bounded ? HELD_BYTES : Infinity, this.reading?.earlier];
    const whole = Math.min(cursor ? (cursor.end ?? statSync(cursor.segment.path).size) : 0, most - start);
    while (this.reading?.truncated && !this.#excerpt && this.#loadedOfTail < most && !this.#signal.aborted) {
      yield Math.min(0.99, (this.#loadedOfTail - start) / Math.max(1, whole));
      await this.loadEarlier(bounded ? PAGE_BYTES : BULK_BYTES);
    }
  }

  /** Moves on by a page, and lets go of what lies far behind. */
  async loadLater(): Promise<void> {
    if (this.#excerpt?.next) await this.#moveTo(this.#excerpt.next, PAGE_BYTES);
  }

  async show(place: Place): Promise<void> {
    const inTail = this.tail.thread.turns.some(
      ({ partial, items }) =>
        !partial && items.some(({ places }) => places?.some((each) => isDeepStrictEqual(each, place))),
    );
    if (inTail) this.showLatest();
    else await this.#moveTo(place, PAGE_BYTES / 2);
  }

  showLatest(): void {
    this.#moves++;
    this.#excerpt = undefined;
  }

  async #moveTo(place: Place, bytes: number): Promise<void> {
    const move = ++this.#moves;
    const excerpt = await readAround({ path: this.tail.path ?? '', home: this.#home }, place, bytes, this.#signal);
    if (!excerpt || move !== this.#moves) return;
    if (!excerpt.next) {
      // It reaches the end, where the tail can be followed.
      const tail = this.tail.reading;
      const start = Math.max(0, place.offset - bytes);
      const isShort = () => tail?.earlier && !tail.earlier.segment.next && (tail.earlier.end ?? 0) > start;
      while (isShort()) await tail?.readEarlier({ bytes: PAGE_BYTES });
    }
    this.#excerpt = excerpt.next && { ...excerpt, projector: new Projector() };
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
