import { Scan, type ScanOptions, type Totals } from '../../codex/rollouts/scan.ts';
import type { Turn } from '../../thread/model.ts';
import type { Summary } from '../../trajectory/model.ts';
import { type Before, NOTHING_BEFORE, past } from '../../trajectory/project.ts';
import { recordOf } from '../../trajectory/record.ts';

/** How a thread begins. */
export interface Opening {
  readonly prompt?: string;
  readonly startedAt?: number;
}

/** What is `known` from earlier turns stands. */
export function openingOf(turns: readonly Turn[], known: Opening = {}): Opening {
  let { prompt, startedAt } = known;
  for (const turn of turns) {
    if (prompt) break;
    startedAt ??= turn.startedAt;
    const user = turn.items.find((item) => item.kind === 'user');
    prompt = user && recordOf(user, { id: user.id, sectionId: turn.id }).summary;
  }
  return { prompt, startedAt };
}

/** Counts a whole thread, and remembers where each turn stands in it. */
export class Counter {
  totals: Totals | undefined;
  #opening: Opening = {};
  readonly #scan: Scan;
  readonly #before = new Map<string, Before>();
  #passed = NOTHING_BEFORE;

  constructor(path: string, options: ScanOptions) {
    const onTurns = (turns: readonly Turn[]) => {
      for (const turn of turns) {
        this.#opening = openingOf([turn], this.#opening);
        this.#before.set(turn.id, this.#passed);
        this.#passed = past(this.#passed, turn);
      }
    };
    this.#scan = new Scan(path, { ...options, onTurns });
  }

  async advance(): Promise<void> {
    this.totals = await this.#scan.advance();
  }

  get opening(): Opening {
    return openingOf(this.#opening.prompt ? [] : this.#scan.openTurns, this.#opening);
  }

  /** What lies before the first whole one of the thread's last `turns`. */
  before(turns: readonly Turn[]): Before | undefined {
    if (!this.totals) return undefined;
    const id = turns.find(({ partial }) => !partial)?.id;
    let before = this.#passed;
    if (id !== undefined && this.#before.has(id)) return this.#before.get(id);
    for (const turn of this.#scan.openTurns) {
      if (turn.id === id) return before;
      before = past(before, turn);
    }
    return id === undefined ? before : undefined;
  }
}

const EMPTY: Totals = { turns: 0, userMessages: 0, assistantMessages: 0, toolCalls: 0, badLines: 0, warnings: [] };

/** Without totals, that of a task which has no file yet. */
export function summaryOf(totals = EMPTY): Summary {
  const { turns, userMessages, assistantMessages, toolCalls, totalTokens, tokens, own, inherited, badLines } = totals;
  const isFork = inherited?.tokens !== undefined;
  return {
    turns,
    userMessages,
    assistantMessages,
    toolCalls,
    totalTokens,
    tokens,
    ownTokens: isFork ? (own?.tokens?.total ?? 0) : undefined,
    inheritedTokens: inherited?.tokens?.total,
    badLines,
  };
}
