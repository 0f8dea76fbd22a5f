import { stringOf } from '../../base/fields.ts';
import type { Tokens, Usage } from '../../thread/model.ts';
import { startsTurn, usageIn } from './decode-record.ts';
import { messageIn } from './messages.ts';
import type { RolloutRecord } from './record.ts';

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

const COUNTS = ['turns', 'userMessages', 'assistantMessages', 'toolCalls'] as const;
const BUCKETS = ['input', 'cachedInput', 'output', 'reasoning'] as const;
const noCounts = (): Share => ({ turns: 0, userMessages: 0, assistantMessages: 0, toolCalls: 0 });

export class Tally {
  readonly own = noCounts();
  readonly inherited = noCounts();
  tokens: Tokens | undefined;
  #hasTurnMarks = false;
  #beforePrompt: Counts | undefined;

  get counts(): Counts {
    const counts = noCounts();
    for (const key of COUNTS) counts[key] = this.own[key] + this.inherited[key];
    return counts;
  }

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
    const spent = spentSince(this.tokens, usage);
    this.tokens = usage.total;
    if (!spent) return;
    share.tokens = plus(share.tokens, spent);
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

/** What was used between two running totals. Nothing where the second only repeats the first. */
export function spentSince(before: Tokens | undefined, { total, last }: Usage): Tokens | undefined {
  // When a request overflows the context, Codex puts the window's size in place of the total.
  const isFiller = total.total > 0 && total.input === 0 && total.output === 0;
  if (isFiller || total.total === before?.total) return undefined;
  const startsOver = !before || total.total < before.total || total.total === last?.total;
  return startsOver ? total : plus(total, before, -1);
}

function plus(base: Tokens | undefined, more: Tokens, sign = 1): Tokens {
  if (!base) return more;
  const buckets = BUCKETS.map((key) => {
    const [one, other] = [base[key], more[key]];
    return [key, one === undefined || other === undefined ? undefined : one + sign * other];
  });
  return { ...Object.fromEntries(buckets), total: base.total + sign * more.total };
}
