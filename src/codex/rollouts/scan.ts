import { statSync } from 'node:fs';
import type { Item, Tokens, Turn } from '../../thread/model.ts';
import { entryOf } from './decode-record.ts';
import { RolloutDecoder } from './decoder.ts';
import { findRollout, isCompressed } from './files.ts';
import { readLines } from './lines.ts';
import { parseRecord, type RolloutRecord } from './record.ts';
import { followReplay, type Replay, totalsIn } from './replay.ts';
import { currentPath, hasUnmarkedReplay, isInherited, lastSegment, type Segment, segmentsUpTo } from './segments.ts';
import { type Counts, type Share, Tally } from './tally.ts';

export interface Totals extends Counts {
  /** The last total that Codex recorded, and its buckets. */
  readonly totalTokens?: number;
  readonly tokens?: Tokens;
  /** Both are missing for a fork whose replay cannot be told from its own work. */
  readonly own?: Share;
  readonly inherited?: Share;
  readonly badLines: number;
  readonly warnings: readonly string[];
}

export interface ScanOptions {
  readonly home?: string;
  readonly signal?: AbortSignal;
  /** The share that has been read, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  /** Sees an item just before its output is let go. */
  readonly onOutput?: (item: Item) => void;
  /** Hears each turn once it can no longer change, oldest first and without its tools' output. */
  readonly onTurns?: (turns: readonly Turn[]) => void | Promise<void>;
}

/** Counts a whole thread, through all of its files, and keeps none of it. It can go on as the thread grows. */
export class Scan {
  readonly #last: Segment;
  readonly #options: ScanOptions;
  readonly #tally = new Tally();
  readonly #decoder: RolloutDecoder | undefined;
  #tip: Progress | undefined;
  #warnings: string[] = [];
  #damaged = 0;
  #isKnown = true;

  constructor(path: string, options: ScanOptions = {}) {
    this.#last = lastSegment(path, options.home);
    this.#options = options;
    this.#decoder = options.onTurns && new RolloutDecoder(this.#last.head, false);
  }

  /** The newest turns, which `onTurns` has not heard. */
  get openTurns(): readonly Turn[] {
    return this.#decoder?.turns() ?? [];
  }

  /** Counts up to the thread's present end. One call at a time. */
  async advance(): Promise<Totals> {
    if (this.#tip) await this.#read(this.#tip);
    else await this.#readAll();
    const { own, inherited, tokens, counts } = this.#tally;
    const shares = this.#isKnown ? { own: { ...own }, inherited: { ...inherited } } : {};
    const badLines = this.#damaged + (this.#tip?.isTorn ? 1 : 0);
    return { ...counts, totalTokens: tokens?.total, tokens, ...shares, badLines, warnings: this.#warnings };
  }

  async #readAll(): Promise<void> {
    const { signal, onProgress } = this.#options;
    const { segments, warning } = await segmentsUpTo(this.#last, signal);
    if (warning) this.#warnings = [warning];
    const sizeOf = (segment: Segment) => Math.min(segment.end ?? Infinity, statSync(segment.path).size);
    const whole = segments.reduce((sum, segment) => sum + sizeOf(segment), 0);
    let done = 0;
    for (const segment of segments) {
      const size = sizeOf(segment);
      this.#tip = { segment, next: 0, isReplay: !segment.inherited && hasUnmarkedReplay(segment.head) };
      await this.#read(this.#tip, (position) => onProgress?.((done + Math.min(position, size)) / whole));
      done += size;
    }
    onProgress?.(1);
  }

  async #read(tip: Progress, onRead?: (position: number) => void): Promise<void> {
    const { segment } = tip;
    const { signal, onTurns } = this.#options;
    const path = currentPath(segment.path, segment.home);
    // Codex expands a file before it writes to it.
    if (tip.next > 0 && isCompressed(path)) return;
    for await (const lines of readLines(path, { start: tip.next, end: segment.end, signal, onRead })) {
      for (const { bytes, offset, end, open } of lines) {
        const record = parseRecord(bytes);
        tip.isTorn = record === 'bad' && open && segment === this.#last;
        if (tip.isTorn) break;
        tip.next = end;
        if (record === 'bad') this.#damaged++;
        if (typeof record === 'string') continue;
        if (tip.isReplay) await this.#followReplay(tip, record);
        this.#tally.add(record, tip.isReplay || isInherited(segment, record));
        const entry = this.#decoder && entryOf(record, segment, offset);
        if (entry) this.#decoder?.add(entry);
      }
      if (this.#decoder) await onTurns?.(this.#decoder.drain(this.#options.onOutput));
    }
  }

  async #followReplay(tip: Progress, record: RolloutRecord): Promise<void> {
    const { home, head } = tip.segment;
    await followReplay(tip, record, head?.id, async () => {
      tip.parent ??= await totalsIn(findRollout(home, head?.forkedFromId ?? ''), this.#options.signal);
      this.#isKnown &&= tip.parent.size > 0;
      return tip.parent;
    });
    if (!tip.isReplay && !tip.isDated) this.#tally.claimLastPrompt();
  }
}

/** How far one segment has been counted. */
interface Progress extends Replay {
  readonly segment: Segment;
  next: number;
  isTorn?: boolean;
  parent?: Set<number>;
}
