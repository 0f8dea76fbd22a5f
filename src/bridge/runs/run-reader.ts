import { attempt } from '../../base/errors.ts';
import { cut } from '../../base/text.ts';
import type { ExecUsage } from '../../codex/exec-events.ts';
import type { ChangedFile } from '../../workspace/changes.ts';
import { listTurns, readTurn } from '../checkpoints/records.ts';
import { presentWorktree, worktreeFinder } from '../worktrees/records.ts';
import { ExecOutput } from './exec-output.ts';
import type { Progress, RunRecord, RunSource, RunStore } from './run-store.ts';
import { ServerTurn } from './server-turn.ts';

const JUST_ENDED_MS = 10_000;
const ACTIVITY_KEPT = 6000;

/** A run at one moment. All of its text is outside text. */
export interface Run {
  readonly runId: string;
  readonly threadId: string | null;
  readonly status: 'running' | 'completed' | 'failed' | 'cancelled';
  readonly finalMessage: string | null;
  /** That message parsed, where a schema was given. */
  readonly output: unknown;
  readonly error: string | null;
  readonly resumed: boolean;
  readonly cwd: string;
  readonly promptStart: string;
  readonly startedAt: string;
  /** Null for a process that died, since nothing recorded when. */
  readonly elapsedMs: number | null;
  /** Of its own turn. */
  readonly usage: ExecUsage | null;
  readonly stderrTail: string | null;
  /** What its turn changed. Null while it runs, and with no checkpoint. */
  readonly files: ChangedFile[] | null;
  readonly worktree: ReturnType<typeof presentWorktree> | null;
}

/** Follows one run. */
export class RunReader {
  readonly source: RunSource;
  /** The latest thing that it did or said. */
  activity: string | undefined;
  readonly #store: RunStore;
  readonly #record: RunRecord;
  readonly #worktree: Run['worktree'];

  /** Readers that are made together share `findWorktree`, since making one reads every record. */
  constructor(store: RunStore, record: RunRecord, findWorktree = worktreeFinder(store.installation)) {
    this.#store = store;
    this.#record = record;
    this.source = record.turn ? new ServerTurn(store, record, record.turn) : new ExecOutput(store, record);
    const worktree = findWorktree(record.cwd);
    this.#worktree = worktree ? presentWorktree(worktree) : null;
  }

  async read(progress?: Progress): Promise<Run> {
    const { runId, resumed, cwd, promptStart, startedAt, hasSchema } = this.#record;
    const ending = await this.source.read((text) => {
      this.activity = cut(text, ACTIVITY_KEPT);
      progress?.(text);
    });
    const endedAt = ending ? ending.at : Date.now();
    const wantsOutput = hasSchema && ending?.status === 'completed';
    const output = wantsOutput ? attempt(() => JSON.parse(ending.message ?? '') as unknown) : null;
    return {
      runId,
      threadId: this.source.threadId,
      status: ending?.status ?? 'running',
      finalMessage: ending?.message ?? null,
      output: output ?? null,
      error: output === undefined ? 'The final message is not JSON, so there is no output.' : (ending?.error ?? null),
      resumed: resumed !== null,
      cwd,
      promptStart,
      startedAt: new Date(startedAt).toISOString(),
      elapsedMs: endedAt ? Math.max(0, Math.round(endedAt - startedAt)) : null,
      usage: ending?.usage ?? null,
      stderrTail: ending?.stderr || null,
      worktree: this.#worktree,
      files: ending ? await this.#readFiles(endedAt || this.source.writtenAt) : null,
    };
  }

  /** No hook sees the end of a turn that failed or was killed, so whoever is there just then saves it. */
  async #readFiles(endedAt: number): Promise<ChangedFile[] | null> {
    const { installation } = this.#store;
    const { threadId } = this.source;
    const own = this.#record.turn?.id;
    const turn = (threadId ? listTurns(installation, threadId) : []).find(({ turnId, startedAt }) =>
      own ? turnId === own : startedAt >= this.#record.startedAt && startedAt <= endedAt,
    );
    if (turn?.before && !turn.after && Date.now() - endedAt < JUST_ENDED_MS)
      await (await import('../checkpoints/save.ts')).saveIfUnended(installation, turn).catch(() => {});
    return (turn && readTurn(installation, turn)?.files?.slice()) ?? null;
  }
}
