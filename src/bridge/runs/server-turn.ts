import { attempt, codeOf } from '../../base/errors.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import { describeError } from '../../codex/item-content.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { workOf } from '../../thread/activity.ts';
import type { Thread, Tokens, Turn } from '../../thread/model.ts';
import { isRunning } from './run-process.ts';
import type { Ending, Progress, RunRecord, RunSource, RunStore } from './run-store.ts';

const TAIL_BYTES = 64 * 1024;
/** A new thread has no file until its first turn has begun. */
const FIRST_WRITE_MS = 20_000;

/** Follows a run in the shared server by its thread's rollout. */
export class ServerTurn implements RunSource {
  readonly began = true;
  readonly writtenAt = 0;
  readonly threadId: string;
  readonly #store: RunStore;
  readonly #record: RunRecord;
  readonly #turnId: string;
  readonly #tail: RolloutTail;
  readonly #told = new Set<string>();
  #ending: Ending | undefined;

  constructor(store: RunStore, record: RunRecord, { threadId, id, path }: NonNullable<RunRecord['turn']>) {
    this.#store = store;
    this.#record = record;
    this.#turnId = id;
    this.#ending = record.ending;
    this.threadId = threadId;
    this.#tail = new RolloutTail({ home: store.installation.home, path }, TAIL_BYTES);
  }

  async read(progress: Progress): Promise<Ending | undefined> {
    if (this.#ending) return this.#ending;
    // Asked first, so that the rollout of a server that has gone is whole.
    const isUp = isRunning(this.#record.process);
    const turns = await this.#readTurns();
    const turn = turns?.find(({ id }) => id === this.#turnId);
    for (const item of turn?.items ?? []) {
      const text = this.#told.has(item.id) ? '' : workOf(item);
      this.#told.add(item.id);
      if (text) progress(text);
    }
    if (!turn || turn.state === 'running') {
      if (!isUp) return { status: 'failed', error: 'The Codex server stopped before the turn ended.' };
      const isGone = !turns && !readIndexEntry(this.#store.installation.home, this.threadId);
      const isNew = Date.now() - this.#record.startedAt < FIRST_WRITE_MS;
      return isGone && !isNew ? { status: 'failed', error: 'Its thread has been deleted.' } : undefined;
    }
    const ending = endingOf(turn);
    this.#ending = ending;
    // The result then outlasts its thread, and is not looked for again.
    attempt(() => this.#store.write({ ...this.#record, ending }));
    return ending;
  }

  /** Turn ids sort by time. */
  async #readTurns(): Promise<readonly Turn[] | undefined> {
    const isEnough = ({ turns }: Thread) =>
      turns.some(({ id, partial, between }) => !partial && !between && id <= this.#turnId);
    try {
      return (await this.#tail.readBack(isEnough, Infinity)).turns;
    } catch (error) {
      if (!codeOf(error)) throw error;
      return undefined;
    }
  }
}

function endingOf({ state, items, steps = [], error, finalMessage, completedAt: at }: Turn): Ending {
  if (state === 'interrupted') return { status: 'cancelled', at };
  if (state === 'failed')
    return { status: 'failed', at, error: describeError({ message: error ?? '' }) || 'The turn failed.' };
  const sum = (key: keyof Tokens) =>
    steps.some(({ tokens }) => tokens?.[key] !== undefined)
      ? steps.reduce((total, { tokens }) => total + (tokens?.[key] ?? 0), 0)
      : null;
  const usage = { inputTokens: sum('input'), cachedInputTokens: sum('cachedInput'), outputTokens: sum('output') };
  const said = items.findLast((item) => item.kind === 'assistant');
  return {
    status: 'completed',
    at,
    usage,
    message: finalMessage ?? (said?.kind === 'assistant' ? said.text : undefined),
  };
}
