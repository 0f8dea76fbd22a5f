import { stat } from 'node:fs/promises';
import { CodexyError } from '../../base/errors.ts';
import { Sequence } from '../../base/sequence.ts';
import { EMPTY_THREAD, type Item, type Picture, type Place, type Thread } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { decodeRecord, entryOf, inlineImages } from './decode-record.ts';
import { RolloutDecoder } from './decoder.ts';
import type { Entry } from './entry.ts';
import { isCompressed, type RolloutHead } from './files.ts';
import { type Line, linesBefore, readLines } from './lines.ts';
import { parseRecord } from './record.ts';
import { currentPath, lastSegment, type Segment, segmentBefore } from './segments.ts';

export interface PageOptions {
  readonly bytes: number;
  readonly signal?: AbortSignal;
}

/** Where the unread history ends. */
export interface Cursor {
  readonly segment: Segment;
  readonly end?: number;
}

/** Reads about the last `bytes` of a thread, and always at least one record. */
export async function readTail(path: string, options: PageOptions & { readonly home?: string }): Promise<Reading> {
  const reading = new Reading(lastSegment(path, options.home));
  await reading.readEarlier(options);
  if (!reading.head && reading.badLines > 0 && reading.thread.turns.length === 0 && !reading.thread.usage) {
    throw new CodexyError('not_a_rollout', `${path} is not a Codex rollout.`, 'Name a rollout-….jsonl file.');
  }
  return reading;
}

/** The end of a thread, which can grow in both directions. Each read replaces `thread`, and an aborted one nothing. */
export class Reading {
  thread: Thread = EMPTY_THREAD;
  /** There is more before what was read. */
  truncated = true;
  /** The lines read that are not records: damaged, over 64 MiB, or the last and still torn. */
  badLines = 0;
  earlier: Cursor | undefined;
  readonly head: RolloutHead | undefined;
  readonly #last: Segment;
  /** Kept because an earlier page can change what they mean. */
  #entries: Entry[] = [];
  #decoder: RolloutDecoder;
  #warning: string | undefined;
  #damaged = 0;
  /** Where following goes on, and where the torn line after that ends. */
  #tip: Tip | undefined;
  readonly #reads = new Sequence();

  /** With `from`, it is a part that ends there, and is not to be followed. */
  constructor(last: Segment, from: Cursor = { segment: last }) {
    this.#last = last;
    this.head = last.head;
    this.earlier = from;
    this.#decoder = new RolloutDecoder(last.head, true);
  }

  /** Adds the page before `earlier`. An item that the page completes may change its id. */
  readEarlier({ bytes, signal }: PageOptions): Promise<void> {
    return this.#reads.run(async () => {
      let [cursor, tip, warning] = [this.earlier, this.#tip, this.#warning];
      if (!cursor) return;
      const pages: Page[] = [];
      for (let left = Math.max(1, Math.floor(bytes)); cursor; ) {
        const { segment, end }: Cursor = cursor;
        const lines = await linesBefore(currentPath(segment.path, segment.home), Math.max(1, left), { end, signal });
        const page = decodeLines(lines, segment, !tip);
        pages.unshift(page);
        tip ??= page.tip ?? { next: 0, end: 0 };
        const start = lines[0]?.offset ?? 0;
        left -= (lines.at(-1)?.end ?? 0) - start;
        const before = start > 0 ? undefined : await segmentBefore(segment, signal);
        if (typeof before === 'string') warning = before;
        cursor = typeof before === 'object' ? { segment: before, end: before.end } : undefined;
        if (start > 0) cursor = { segment, end: start };
        if ((start > 0 || left <= 0) && pages.some(({ records }) => records > 0)) break;
      }
      [this.earlier, this.#tip, this.#warning] = [cursor, tip, warning];
      for (const page of pages) this.#damaged += page.damaged;
      this.#entries = pages.flatMap((page) => page.entries).concat(this.#entries);
      this.#decoder = this.#decoder.withEarlier(this.#entries, cursor !== undefined);
      this.#publish();
    });
  }

  /** Adds what was written since, and says whether there was any. A torn last line waits for its end. */
  readAppended(signal?: AbortSignal): Promise<boolean> {
    return this.#reads.run(async () => {
      const path = currentPath(this.#last.path, this.#last.home);
      // Codex expands a file before it writes to it.
      if (!this.#tip || isCompressed(path)) return false;
      const { size } = await stat(path);
      if (size === this.#tip.end) return false;
      if (size < this.#tip.next) {
        throw new CodexyError('rollout_rewritten', `${path} was rewritten while it was open.`, 'Open it again.');
      }
      const pages: Page[] = [];
      for await (const lines of readLines(path, { start: this.#tip.next, signal })) {
        pages.push(decodeLines(lines, this.#last, true));
      }
      for (const { entries, damaged, tip } of pages) {
        this.#damaged += damaged;
        this.#tip = tip ?? this.#tip;
        for (const entry of entries) {
          this.#entries.push(entry);
          this.#decoder.add(entry);
        }
      }
      this.#publish();
      return true;
    });
  }

  #publish(): void {
    const events = this.#decoder.events();
    if (this.#warning) events.push({ type: 'warning', text: this.#warning });
    this.thread = reduce(EMPTY_THREAD, events);
    this.truncated = this.earlier !== undefined;
    this.badLines = this.#damaged + (this.#tip && this.#tip.next < this.#tip.end ? 1 : 0);
  }
}

interface Tip {
  readonly next: number;
  readonly end: number;
}

interface Page {
  readonly entries: Entry[];
  records: number;
  damaged: number;
  tip?: Tip;
}

function decodeLines(lines: readonly Line[], segment: Segment, mayGrow: boolean): Page {
  const page: Page = { entries: [], records: 0, damaged: 0 };
  for (const { bytes, offset, end, open } of lines) {
    const record = parseRecord(bytes);
    const isTorn = mayGrow && open && record === 'bad';
    page.tip = { next: isTorn ? offset : end, end };
    if (record === 'bad' && !isTorn) page.damaged++;
    if (typeof record === 'string') continue;
    page.records++;
    const entry = entryOf(record, segment, offset);
    if (entry) page.entries.push(entry);
  }
  return page;
}

/** The JSON of one of an item's `places`, whole and verbatim. */
export async function readRaw(place: Place, signal?: AbortSignal): Promise<string> {
  return (await lineAt(place, signal)).toString().trim();
}

/** One of an item's `pictures`, as a data URL. */
export async function readPicture(picture: Picture, signal?: AbortSignal): Promise<string | undefined> {
  const record = parseRecord(await lineAt(picture, signal), Infinity);
  return typeof record === 'string' ? undefined : inlineImages(record)[picture.index];
}

/** An item with its long texts whole, built again from its own records. */
export async function readWhole(item: Item, signal?: AbortSignal): Promise<Item> {
  return item.clipped ? rebuild(item, (place) => lineAt(place, signal)) : item;
}

export async function rebuild(item: Item, read: (place: Place) => Promise<Buffer>): Promise<Item> {
  const decoder = new RolloutDecoder(undefined, true);
  for (const place of item.places ?? []) {
    const record = parseRecord(await read(place), Infinity);
    const entry = typeof record === 'string' ? undefined : decodeRecord(record, place, false);
    if (entry) decoder.add(entry);
  }
  const whole = decoder
    .turns()
    .flatMap(({ items }) => items)
    .findLast(({ kind }) => kind === item.kind);
  const { id, state, step, parentId, startedAt, completedAt, durationMs } = item;
  return whole ? { ...whole, id, state, step, parentId, startedAt, completedAt, durationMs } : item;
}

export async function lineAt({ path, offset }: Place, signal?: AbortSignal): Promise<Buffer> {
  for await (const [line] of readLines(currentPath(path), { start: offset, signal })) {
    if (line?.bytes) return line.bytes;
  }
  throw new CodexyError('rollout_rewritten', `${path} no longer has that record.`, 'Open it again.');
}
