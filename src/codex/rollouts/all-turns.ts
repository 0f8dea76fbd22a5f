import type { Item, Place, Turn } from '../../thread/model.ts';
import { entryOf } from './decode-record.ts';
import { RolloutDecoder } from './decoder.ts';
import { type Line, readLines } from './lines.ts';
import { lineAt, rebuild } from './read.ts';
import { parseRecord } from './record.ts';
import { currentPath, lastSegment, type Segment, segmentsUpTo } from './segments.ts';

/** The items of a turn are asked for in nearly the order of their records. */
const RECENT_BYTES = 8 * 1024 * 1024;

/** One pass over a thread, through all its files. Tools' output stays on disk until `whole` asks for it. */
export class AllTurns {
  readonly warnings: string[] = [];
  badLines = 0;
  readonly #last: Segment;
  readonly #signal: AbortSignal | undefined;
  #reader: { path: string; batches: AsyncGenerator<Line[]>; recent: Line[][] } | undefined;

  constructor(path: string, home?: string, signal?: AbortSignal) {
    this.#last = lastSegment(path, home);
    this.#signal = signal;
  }

  /** Oldest first. */
  async *turns(): AsyncGenerator<Turn> {
    const signal = this.#signal;
    const { segments, warning } = await segmentsUpTo(this.#last, signal);
    if (warning) this.warnings.push(warning);
    const decoder = new RolloutDecoder(this.#last.head, false);
    for (const segment of segments) {
      for await (const lines of readLines(currentPath(segment.path, segment.home), { end: segment.end, signal })) {
        for (const { bytes, offset } of lines) {
          const record = parseRecord(bytes);
          if (record === 'bad') this.badLines++;
          let entry = typeof record === 'string' ? undefined : entryOf(record, segment, offset);
          // A turn's end is no item, so its answer could not be read again.
          const uncut = entry?.is === 'turnEnd' && entry.clipped && parseRecord(bytes, Infinity);
          if (typeof uncut === 'object') entry = entryOf(uncut, segment, offset);
          if (entry) decoder.add(entry);
        }
        yield* decoder.drain();
      }
    }
    yield* decoder.turns();
  }

  async whole(item: Item): Promise<Item> {
    return item.clipped || item.call || 'output' in item ? rebuild(item, (place) => this.#lineAt(place)) : item;
  }

  async close(): Promise<void> {
    await this.#reader?.batches.return(undefined);
    this.#reader = undefined;
  }

  /** Reads on from the last place, since a compressed file can only be expanded from its start. */
  async #lineAt(place: Place): Promise<Buffer> {
    const { path, offset } = place;
    if (this.#reader?.path !== path || offset < (this.#reader.recent[0]?.[0]?.offset ?? 0)) {
      await this.close();
      const batches = readLines(currentPath(path, this.#last.home), { start: offset, signal: this.#signal });
      this.#reader = { path, batches, recent: [] };
    }
    const { batches, recent } = this.#reader;
    const endOf = (lines?: Line[]) => lines?.at(-1)?.end ?? 0;
    while (endOf(recent.at(-1)) <= offset) {
      const { done, value } = await batches.next();
      if (done) break;
      if (value.length > 0) recent.push(value);
      while (endOf(recent[0]) < endOf(recent.at(-1)) - RECENT_BYTES && recent.length > 1) recent.shift();
    }
    const line = recent.find((lines) => endOf(lines) > offset)?.find((each) => each.offset === offset);
    return line?.bytes ?? lineAt(place, this.#signal);
  }
}
