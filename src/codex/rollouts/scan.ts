import { statSync } from 'node:fs';
import type { Tokens } from '../../thread/model.ts';
import { startsTurn, usageIn } from './decode-record.ts';
import { findRollout } from './files.ts';
import { readLines } from './lines.ts';
import { messageIn } from './messages.ts';
import { parseRecord, type RolloutRecord, stringOf } from './record.ts';
import { hasUnmarkedReplay, isInherited, isOlderThan, lastSegment, type Segment, segmentBefore } from './segments.ts';

export interface Counts {
  turns: number;
  userMessages: number;
  /** As the model wrote them. One that a fork replays only as an event is not counted. */
  assistantMessages: number;
  /** A code-mode cell is one call. */
  toolCalls: number;
}

export interface Share extends Counts {
  /** What its requests used, also across the resumes at which older versions start again from zero. */
  tokens?: Tokens;
}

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
}

const COUNTS = ['turns', 'userMessages', 'assistantMessages', 'toolCalls'] as const;
const BUCKETS = ['input', 'cachedInput', 'output', 'reasoning'] as const;
const noCounts = (): Share => ({ turns: 0, userMessages: 0, assistantMessages: 0, toolCalls: 0 });

/** Counts a whole thread, through all of its files, and keeps none of it. */
export async function scanThread(path: string, { home, signal, onProgress }: ScanOptions = {}): Promise<Totals> {
  const segments: Segment[] = [];
  let before: Segment | string | undefined = lastSegment(path, home);
  for (; typeof before === 'object'; before = await segmentBefore(before, signal)) segments.unshift(before);
  const sizeOf = (segment: Segment) => Math.min(segment.end ?? Infinity, statSync(segment.path).size);
  const whole = segments.reduce((sum, segment) => sum + sizeOf(segment), 0);

  const tally = new Tally();
  let [done, badLines, isKnown] = [0, 0, true];
  for (const segment of segments) {
    const size = sizeOf(segment);
    const onRead = (position: number) => onProgress?.((done + Math.min(position, size)) / whole);
    let isReplay = !segment.inherited && hasUnmarkedReplay(segment.head);
    let isDated = false;
    let parent: Set<number> | undefined;
    for await (const lines of readLines(segment.path, { end: segment.end, signal, onRead })) {
      for (const { bytes } of lines) {
        const record = parseRecord(bytes);
        if (record === 'bad') badLines++;
        if (typeof record === 'string') continue;
        if (isReplay && startsTurn(record)) {
          const isOlder = isOlderThan(stringOf(record.payload.turn_id), segment.head?.id);
          isDated = isOlder !== undefined;
          isReplay = isOlder ?? true;
        }
        // With no dated turns, the replay lasts as long as the totals are those of the parent.
        const total = isReplay && !isDated ? usageIn(record)?.total.total : undefined;
        if (total !== undefined) {
          parent ??= await parentTotals(segment, signal);
          isKnown &&= parent.size > 0;
          isReplay = parent.has(total);
          if (!isReplay) tally.claimLastPrompt();
        }
        tally.add(record, isReplay || isInherited(segment, record));
      }
    }
    done += size;
  }
  onProgress?.(1);
  const { own, inherited, tokens } = tally;
  const counts = noCounts();
  for (const key of COUNTS) counts[key] = own[key] + inherited[key];
  const shares = isKnown ? { own, inherited } : {};
  return { ...counts, totalTokens: tokens?.total, tokens, ...shares, badLines, warnings: before ? [before] : [] };
}

class Tally {
  readonly own = noCounts();
  readonly inherited = noCounts();
  tokens: Tokens | undefined;
  #hasTurnMarks = false;
  #beforePrompt: Counts | undefined;

  add(record: RolloutRecord, isInherited: boolean): void {
    const share = isInherited ? this.inherited : this.own;
    const isModels = record.type === 'response_item';
    const kind = messageIn(record)?.kind;
    if (startsTurn(record) || (kind === 'user' && !this.#hasTurnMarks)) {
      this.#hasTurnMarks ||= kind === undefined;
      this.#beforePrompt = { ...this.inherited };
      share.turns++;
    }
    if (kind === 'user') share.userMessages++;
    if (kind === 'assistant' && isModels) share.assistantMessages++;
    if (isModels && stringOf(record.payload.type)?.endsWith('_call')) share.toolCalls++;
    const usage = usageIn(record);
    if (!usage) return;
    const [before, { total, last }] = [this.tokens, usage];
    this.tokens = total;
    if (total.total === before?.total) return;
    const startsOver = !before || total.total < before.total || total.total === last?.total;
    share.tokens = plus(share.tokens, startsOver ? total : plus(total, before, -1));
    this.#beforePrompt = undefined;
  }

  /** A fork's first turn passes for replay until its first request is counted. */
  claimLastPrompt(): void {
    for (const key of COUNTS) {
      const count = this.inherited[key] - (this.#beforePrompt ?? this.inherited)[key];
      this.inherited[key] -= count;
      this.own[key] += count;
    }
  }
}

function plus(base: Tokens | undefined, more: Tokens, sign = 1): Tokens {
  if (!base) return more;
  const buckets = BUCKETS.map((key) => {
    const [one, other] = [base[key], more[key]];
    return [key, one === undefined || other === undefined ? undefined : one + sign * other];
  });
  return { ...Object.fromEntries(buckets), total: base.total + sign * more.total };
}

async function parentTotals({ home, head }: Segment, signal?: AbortSignal): Promise<Set<number>> {
  const totals = new Set<number>();
  const path = findRollout(home, head?.forkedFromId ?? '');
  if (!path) return totals;
  for await (const lines of readLines(path, { signal })) {
    for (const { bytes } of lines) {
      const record = bytes?.includes('"token_count"') ? parseRecord(bytes) : 'blank';
      const usage = typeof record === 'string' ? undefined : usageIn(record);
      if (usage) totals.add(usage.total.total);
    }
  }
  return totals;
}
