// What the requests that one file records have used. No other file has them as its own, so files can be summed.
import { fieldsOf, numberOf, stringOf } from '../../base/fields.ts';
import type { Tokens, Usage } from '../../thread/model.ts';
import type { RateLimit } from '../../thread/usage.ts';
import { usageIn } from './decode-record.ts';
import { headOf, isContinuation, type RolloutHead } from './files.ts';
import { readLines } from './lines.ts';
import { parseRecord, type RolloutRecord, startOfLine, timeOf } from './record.ts';
import { followReplay, type Replay, totalsIn } from './replay.ts';
import { hasUnmarkedReplay } from './segments.ts';
import { spentSince } from './tally.ts';

/** Every time zone's day starts at a multiple of it. */
const SLOT_MS = 15 * 60_000;
const WANTED = /"(session_meta|turn_context|token_count|task_started|turn_started)"/;
const ANSWER = /"type": ?"(token_usage_record|reasoning|\w+_call)"|"role": ?"assistant"/;

/** The requests of one quarter of an hour, in one folder and to one model. A tuple, since an index holds very many. */
export type Spend = [
  at: number | null,
  cwd: string,
  model: string,
  input: number,
  cachedInput: number,
  output: number,
  total: number,
];

/** Plain data, from which reading can go on when the file has grown. */
export interface Spending extends Replay {
  readonly spends: Spend[];
  next: number;
  head?: Pick<RolloutHead, 'id' | 'forkedFromId' | 'ownFromOrdinal'>;
  cwd?: string;
  model?: string;
  /** The running total. */
  tokens?: Tokens;
  /** Its first total includes what another file has recorded. */
  continues?: boolean;
  hasAnswered?: boolean;
  /** The parent without which its replay could not be told from its own requests. */
  lostParent?: string;
}

export interface RecordedLimits {
  readonly id: string;
  readonly at: number;
  readonly windows: readonly RateLimit[];
}

interface Options {
  readonly signal?: AbortSignal;
  pathOf(rolloutId: string): string | undefined;
  onLimits(limits: RecordedLimits): void;
}

export const noSpending = (): Spending => ({ spends: [], next: 0, isReplay: false });

/** Brings `spending` up to the file's end. */
export async function readSpending(path: string, spending: Spending, { signal, pathOf, onLimits }: Options) {
  let parent: Set<number> | undefined;
  const parentTotals = async () => {
    const id = spending.head?.forkedFromId ?? '';
    parent ??= await totalsIn(pathOf(id), signal);
    if (!pathOf(id)) spending.lostParent = id;
    return parent;
  };
  for await (const lines of readLines(path, { start: spending.next, signal })) {
    for (const { bytes, end, open } of lines) {
      const start = bytes ? startOfLine(bytes) : '';
      const mayAnswer = spending.continues && !spending.hasAnswered && ANSWER.test(start);
      const record = open || mayAnswer || WANTED.test(start) ? parseRecord(bytes) : 'blank';
      if (record === 'bad' && open) return;
      spending.next = end;
      if (typeof record === 'string') continue;
      if (record.type === 'session_meta' && !spending.head) begin(spending, path, headOf(record));
      if (spending.isReplay) await followReplay(spending, record, spending.head?.id, parentTotals);
      const isOwn = !spending.isReplay && (record.ordinal ?? Infinity) >= (spending.head?.ownFromOrdinal ?? 0);
      if (mayAnswer && isOwn) spending.hasAnswered = true;
      if (record.type === 'turn_context') {
        spending.cwd = stringOf(record.payload.cwd) ?? spending.cwd;
        spending.model = stringOf(record.payload.model) ?? spending.model;
      }
      const usage = usageIn(record);
      if (usage && isOwn) addSpend(spending, usage, record.at);
      if (usage) spending.tokens = usage.total;
      const limits = isOwn && limitsIn(record);
      if (limits) onLimits(limits);
    }
  }
}

function begin(spending: Spending, path: string, head: RolloutHead | undefined): void {
  if (!head) return;
  const { id, forkedFromId, ownFromOrdinal, base, cwd } = head;
  spending.head = { id, forkedFromId, ownFromOrdinal };
  spending.cwd = cwd;
  spending.isReplay = hasUnmarkedReplay(head);
  spending.continues = base !== undefined || ownFromOrdinal !== undefined || isContinuation(path) || undefined;
}

function addSpend(spending: Spending, usage: Usage, time: number | undefined): void {
  const { spends, tokens, continues, hasAnswered, cwd = '', model = '' } = spending;
  // Before the model has answered, a count can only repeat the other file's last one.
  const spent = continues && !tokens ? hasAnswered && usage.last : spentSince(tokens, usage);
  if (!spent || spent.total === 0) return;
  const at = time === undefined ? null : time - (time % SLOT_MS);
  let spend = spends.at(-1);
  if (spend?.[0] !== at || spend[1] !== cwd || spend[2] !== model) {
    spend = [at, cwd, model, 0, 0, 0, 0];
    spends.push(spend);
  }
  spend[3] += spent.input ?? 0;
  spend[4] += spent.cachedInput ?? 0;
  spend[5] += spent.output ?? 0;
  spend[6] += spent.total;
}

function limitsIn({ payload, at }: RolloutRecord): RecordedLimits | undefined {
  if (payload.type !== 'token_count' || at === undefined) return undefined;
  const limits = fieldsOf(payload.rate_limits);
  const windows = [limits.primary, limits.secondary].map(fieldsOf).flatMap((window) => {
    const usedPercent = numberOf(window.used_percent);
    if (usedPercent === undefined) return [];
    const seconds = numberOf(window.resets_in_seconds);
    const resetsAt = timeOf(window.resets_at) ?? (seconds === undefined ? undefined : at + seconds * 1000);
    return { name: stringOf(limits.limit_name), usedPercent, windowMinutes: numberOf(window.window_minutes), resetsAt };
  });
  // Older versions knew only this limit, and did not name it.
  return windows.length > 0 ? { id: stringOf(limits.limit_id) ?? 'codex', at, windows } : undefined;
}
