import { once } from 'node:events';
import { type Readable, when } from '../../base/store.ts';
import type { TrajectoryFeed } from '../../bridge/host.ts';
import { type Filter, type Found, MOST_HITS } from '../../trajectory/filter.ts';
import { type Link, stepAmong } from '../../trajectory/link.ts';
import type { Progress } from '../../trajectory/model.ts';

type Pass<Data> = Readable<Data & Progress> & { close(): void };

/** A pass waits for a pause in the typing. */
const TYPING_MS = 150;

/** One pass over the thread that the host runs for the page. What it found stays when it is stopped. */
export class Watched<Data> {
  /** What it was started for. */
  key: string | undefined;
  isStopped = false;
  readonly #changed: () => void;
  #feed: Pass<Data> | undefined;
  #opening: Promise<Pass<Data> | undefined> | undefined;
  #run: AbortController | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get state() {
    return this.#feed?.get();
  }

  get isRunning(): boolean {
    return this.key !== undefined && !this.isStopped && this.state?.progress !== 1;
  }

  async start(key: string, open: () => Promise<Pass<Data>>, delayMs = 0): Promise<void> {
    if (key === this.key && !this.isStopped) return;
    this.clear();
    this.key = key;
    const run = new AbortController();
    this.#run = run;
    const isWanted = () => !run.signal.aborted;
    this.#opening = new Promise((resolve) => setTimeout(resolve, delayMs)).then(async () => {
      const feed = isWanted() ? await open() : undefined;
      if (!isWanted()) return void feed?.close();
      this.#feed = feed;
      feed?.subscribe(this.#changed);
      this.#changed();
      return feed;
    });
    await this.#opening;
  }

  /** Its state once all is read, or nothing if it is stopped first. */
  async finished() {
    const [run, feed] = [this.#run?.signal, await this.#opening];
    if (!run || run.aborted || !feed) return undefined;
    const done = when(feed, ({ progress }) => progress === 1).then(() => feed.get());
    return Promise.race([done, once(run, 'abort').then(() => undefined)]);
  }

  stop(): void {
    this.isStopped = true;
    this.#run?.abort();
    this.#feed?.close();
  }

  clear(): void {
    this.stop();
    [this.key, this.#feed, this.isStopped] = [undefined, undefined, false];
  }
}

/** The records of the whole thread that pass a filter, a page of them at a time. */
export class Hits extends Watched<Found> {
  /** How many come before the page. */
  skip = 0;
  /** The cursor in the page. */
  index = 0;
  /** The first hit in view. */
  top = 0;
  readonly #source: TrajectoryFeed;
  #filter: Filter = {};

  constructor(source: TrajectoryFeed, changed: () => void) {
    super(changed);
    this.#source = source;
  }

  get current(): Link | undefined {
    return this.state?.hits[this.index];
  }

  seek(filter: Filter): Promise<void> {
    if (this.key === undefined || JSON.stringify(filter) !== JSON.stringify(this.#filter))
      [this.#filter, this.skip, this.index] = [filter, 0, 0];
    return this.#read(filter.query ? TYPING_MS : 0);
  }

  hasPage(direction: 1 | -1): boolean {
    return direction < 0 ? this.skip > 0 : this.skip + MOST_HITS < (this.state?.total ?? 0);
  }

  turnPage(direction: 1 | -1): Promise<void> {
    this.skip += direction * MOST_HITS;
    this.index = direction > 0 ? 0 : MOST_HITS - 1;
    return this.#read(0);
  }

  /** The nearest hit past `from`, on whichever page. */
  async beyond(from: Link | undefined, direction: 1 | -1): Promise<Link | 'none' | 'stopped'> {
    let best: Link | undefined;
    for (let turned = 0; ; ) {
      const found = await this.finished();
      if (!found) return 'stopped';
      const hit = stepAmong(found.hits, from, direction);
      if (hit) [best, this.index] = [hit, found.hits.indexOf(hit)];
      // A hit at the page's near edge may have a nearer one on the page before it.
      const way = !hit ? direction : hit === found.hits.at(direction > 0 ? 0 : -1) ? (-direction as 1 | -1) : 0;
      if (way === 0 || way === -turned || !this.hasPage(way)) return best ?? 'none';
      turned = way;
      await this.turnPage(way);
    }
  }

  #read(delayMs: number): Promise<void> {
    const input = { ...this.#filter, skip: this.skip };
    return this.start(JSON.stringify(input), () => this.#source.watch('trajectorySearch', input), delayMs);
  }
}
