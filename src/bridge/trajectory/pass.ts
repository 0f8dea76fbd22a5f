// A search or a survey of a whole thread. Each reads it once, keeps little of it, and goes on as it grows.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../base/errors.ts';
import { FilePoll } from '../../base/file-poll.ts';
import { Store } from '../../base/store.ts';
import { lineAt } from '../../codex/rollouts/read.ts';
import { Scan } from '../../codex/rollouts/scan.ts';
import type { Item, Turn } from '../../thread/model.ts';
import { type Result, resultOf } from '../../trajectory/command-result.ts';
import { type Filter, type Found, findIn, NOTHING_FOUND } from '../../trajectory/filter.ts';
import type { Progress, Section } from '../../trajectory/model.ts';
import { NOTHING_BEFORE, Projector, past } from '../../trajectory/project.ts';
import { excerptAt, excerptOf, patternOf } from '../../trajectory/search.ts';
import { type Survey, Surveyor } from '../../trajectory/survey.ts';
import type { TrajectorySource } from './source.ts';

const PROGRESS_MS = 200;
const FOLLOW_MS = 500;
const PIECE_BYTES = 1024 * 1024;

interface Gatherer<Data> {
  /** Sees an item before its output is let go. */
  see(item: Item): void;
  /** Sections that can no longer change. */
  add(sections: readonly Section[]): void | Promise<void>;
  result(open: readonly Section[]): Data | Promise<Data>;
}

/** The first place is the same object in every version of an item, and goes when the item does. */
const keyOf = (item: Item): object => item.places?.[0] ?? item;

class Pass<Data extends object> {
  readonly state: Store<Data & Progress>;
  readonly #stop = new AbortController();

  constructor(source: TrajectorySource, empty: Data, gatherer: (signal: AbortSignal) => Gatherer<Data>) {
    this.state = new Store({ ...empty, progress: 0 });
    const signal = AbortSignal.any([this.#stop.signal, source.closing]);
    let [path, read]: [string?, (() => Promise<void>)?] = [];
    let seen: number | undefined;
    const look = async () => {
      if (seen === source.version.get()) return;
      seen = source.version.get();
      if (source.path !== path) [path, read] = [source.path, this.#reader(source, gatherer(signal), signal)];
      await (read ? read() : this.#show({}, 1));
    };
    const fail = (error: unknown) => signal.aborted || this.#show({ problem: messageOf(error) }, 1);
    const changes = new FilePoll();
    void changes
      .run(() => signal.aborted || look().catch(fail), { everyMs: FOLLOW_MS, signal, paths: () => [] })
      .catch(fail)
      .finally(source.version.subscribe(changes.wake));
  }

  close(): void {
    this.#stop.abort();
  }

  #reader(source: TrajectorySource, gatherer: Gatherer<Data>, signal: AbortSignal): () => Promise<void> {
    let [before, progress, shownAt] = [NOTHING_BEFORE, 0, 0];
    const sectionsOf = (turns: readonly Turn[]) =>
      new Projector().sections({ turns }, { live: source.state.get().live, before, retries: source.retries });
    const scan = new Scan(source.path ?? '', {
      home: source.home,
      signal,
      onProgress: (share) => {
        progress = share;
      },
      onOutput: gatherer.see,
      onTurns: async (turns) => {
        if (turns.length > 0) await gatherer.add(sectionsOf(turns));
        before = turns.reduce(past, before);
        if (progress === 1 || performance.now() - shownAt < PROGRESS_MS) return;
        this.#show(await gatherer.result(sectionsOf(scan.openTurns)), Math.floor(progress * 100) / 100);
        shownAt = performance.now();
      },
    });
    return async () => {
      await scan.advance();
      this.#show({ ...(await gatherer.result(sectionsOf(scan.openTurns))), problem: undefined }, 1);
    };
  }

  #show(data: object, progress: number): void {
    this.state.set(withSameParts(this.state.get(), { ...this.state.get(), ...data, progress }));
  }
}

/** `fresh`, in which whatever equals its part of `old` is that part. */
function withSameParts<Value>(old: Value, fresh: Value): Value {
  if (isDeepStrictEqual(old, fresh)) return old;
  if (!old || !fresh || typeof old !== 'object' || typeof fresh !== 'object') return fresh;
  const part = (value: unknown, key: string | number) => withSameParts(Reflect.get(old, key), value);
  if (Array.isArray(fresh)) return fresh.map(part) as Value;
  return Object.fromEntries(Object.entries(fresh).map(([key, value]) => [key, part(value, key)])) as Value;
}

export const surveyPass = (source: TrajectorySource) =>
  new Pass<Survey>(source, new Surveyor().survey(), () => {
    const results = new WeakMap<object, Result | undefined>();
    const surveyor = new Surveyor((item) => results.get(keyOf(item)) ?? resultOf(item));
    return {
      see: (item) => results.set(keyOf(item), resultOf(item) ?? results.get(keyOf(item))),
      add(sections) {
        for (const section of sections) surveyor.add(section);
      },
      result: (open) => surveyor.survey(open),
    };
  });

export const searchPass = (source: TrajectorySource, filter: Filter & { readonly skip?: number }) =>
  new Pass<Found>(source, NOTHING_FOUND, (signal) => {
    const query = filter.query?.trim();
    const [excerpts, readAgain] = [new WeakMap<object, string | undefined>(), new WeakSet<object>()];
    let found = NOTHING_FOUND;
    async function result(sections: readonly Section[]) {
      for (const { item } of query ? sections.flatMap(({ records }) => records) : []) {
        for (const place of (item.clipped && item.places) || []) {
          if (excerpts.get(keyOf(item)) || readAgain.has(place)) continue;
          readAgain.add(place);
          excerpts.set(keyOf(item), excerptOfLine(await lineAt(place, signal), query ?? ''));
        }
      }
      return findIn(sections, filter, found, ({ item }) => excerpts.get(keyOf(item)));
    }
    return {
      see: (item) => query && excerpts.set(keyOf(item), excerpts.get(keyOf(item)) ?? excerptOf(item, query)),
      async add(sections) {
        found = await result(sections);
      },
      result,
    };
  });

/** In pieces and as JSON spells it, so that a huge line never reaches the heap. */
function excerptOfLine(line: Buffer, query: string): string | undefined {
  const spelled = JSON.stringify(query).slice(1, -1);
  const pattern = patternOf(spelled);
  for (let at = 0; at < line.length; at += PIECE_BYTES) {
    const piece = line.toString('utf8', at, at + PIECE_BYTES + 4 * spelled.length);
    const index = piece.search(pattern);
    if (index < 0) continue;
    const plain = piece.slice(0, index) + query + piece.slice(index + spelled.length);
    // It stops at an escape or at the end of the JSON string.
    return excerptAt(spelled === query ? piece : plain, index, /\\(?:u....|.)|"[,}\]]|:"/);
  }
  return undefined;
}
