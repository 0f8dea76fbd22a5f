import { statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { codeOf } from '../../base/errors.ts';
import { keysBehind } from '../../codex/exec-env.ts';
import { decodeExecLine, type ExecEvent, type ExecUsage } from '../../codex/exec-events.ts';
import { linesBefore, readLines } from '../../codex/rollouts/lines.ts';
import { cutFinalMessage } from '../../thread/message.ts';
import type { ChangedFile } from '../../workspace/changes.ts';
import { listTurns, readTurn } from '../checkpoints/records.ts';
import { presentWorktree, worktreeFinder } from '../worktrees/records.ts';
import { isRunning } from './run-process.ts';
import type { RunRecord, RunStore } from './run-store.ts';

const STDERR_TAIL = 2000;
const JUST_ENDED_MS = 10_000;

/** A run at one moment. All of its text is outside text. */
export interface Run {
  readonly runId: string;
  readonly threadId: string | null;
  readonly status: 'running' | 'completed' | 'failed' | 'cancelled';
  readonly finalMessage: string | null;
  readonly error: string | null;
  readonly resumed: boolean;
  readonly cwd: string;
  readonly promptStart: string;
  readonly startedAt: string;
  /** Null for a process that died, since nothing recorded when. */
  readonly elapsedMs: number | null;
  readonly usage: ExecUsage | null;
  readonly stderrTail: string | null;
  /** What its turn changed. Null while it runs, and with no checkpoint. */
  readonly files: ChangedFile[] | null;
  readonly worktree: ReturnType<typeof presentWorktree> | null;
}

/** Follows one run. Each `read` takes in only what was written since the last. */
export class RunReader {
  /** The engine has taken the prompt. */
  began = false;
  /** The latest thing that it did or said. */
  activity: string | undefined;
  /** When it last wrote. */
  writtenAt = 0;
  readonly #store: RunStore;
  readonly #record: RunRecord;
  readonly #worktree: Run['worktree'];
  #next = 0;
  #threadId: string | null;
  #message: string | undefined;
  #outcome: Extract<ExecEvent, { type: 'completed' | 'failed' }> | undefined;

  constructor(store: RunStore, record: RunRecord) {
    this.#store = store;
    this.#record = record;
    this.#threadId = record.resumed;
    const worktree = worktreeFinder(store.installation)(record.cwd);
    this.#worktree = worktree ? presentWorktree(worktree) : null;
  }

  async read(progress?: (text: string) => void): Promise<Run> {
    const { runId, resumed, cwd, promptStart, startedAt, process } = this.#record;
    // Asked first, so that the output of an ended run is whole. Until it has ended, it also holds the thread's lock.
    const running = isRunning(process);
    await this.#readOutput(progress).catch(unlessMissing);
    const outcome = running ? undefined : this.#outcome;
    const cancelledAt = running || outcome?.type === 'completed' ? undefined : this.#store.read(runId)?.cancelledAt;
    const status = running ? 'running' : cancelledAt ? 'cancelled' : (outcome?.type ?? 'failed');
    const endedAt = running ? Date.now() : (cancelledAt ?? (outcome && this.writtenAt));
    const stderrTail = status === 'failed' ? await this.#readStderr().catch(unlessMissing) : undefined;
    return {
      runId,
      threadId: this.#threadId,
      status,
      finalMessage: status === 'completed' && this.#message !== undefined ? cutFinalMessage(this.#message) : null,
      error: status === 'failed' ? this.#explain(stderrTail ?? '') : null,
      resumed: resumed !== null,
      cwd,
      promptStart,
      startedAt: new Date(startedAt).toISOString(),
      elapsedMs: endedAt ? Math.max(0, Math.round(endedAt - startedAt)) : null,
      usage: outcome?.type === 'completed' ? outcome.usage : null,
      stderrTail: stderrTail || null,
      worktree: this.#worktree,
      files: running ? null : await this.#readFiles(endedAt || this.writtenAt),
    };
  }

  async #readOutput(progress?: (text: string) => void): Promise<void> {
    const path = this.#store.file(this.#record.runId, 'stdout');
    const { size, mtimeMs } = statSync(path);
    this.writtenAt = mtimeMs;
    if (size <= this.#next) return;
    for await (const lines of readLines(path, { start: this.#next })) {
      for (const { bytes, end, open } of lines) {
        if (open) return;
        this.#next = end;
        // What follows the end of its own turn belongs to a queued message.
        const event = bytes && !this.#outcome ? decodeExecLine(bytes.toString()) : undefined;
        if (event) this.#take(event, progress);
      }
    }
  }

  #take(event: ExecEvent, progress?: (text: string) => void): void {
    if (event.type === 'thread') this.#threadId = event.threadId;
    else if (event.type === 'began') this.began = true;
    else if (event.type === 'completed' || event.type === 'failed') this.#outcome = event;
    else {
      if (event.type === 'message') this.#message = event.text;
      this.activity = cutFinalMessage(event.text);
      progress?.(this.activity);
    }
  }

  /** No hook sees the end of a turn that failed or was killed, so whoever is there just then saves it. */
  async #readFiles(endedAt: number): Promise<ChangedFile[] | null> {
    const { installation } = this.#store;
    const turns = this.#threadId ? listTurns(installation, this.#threadId) : [];
    const turn = turns.find(({ startedAt }) => startedAt >= this.#record.startedAt && startedAt <= endedAt);
    if (turn?.before && !turn.after && Date.now() - endedAt < JUST_ENDED_MS)
      await (await import('../checkpoints/save.ts')).saveIfUnended(installation, turn).catch(() => {});
    return (turn && readTurn(installation, turn)?.files?.slice()) ?? null;
  }

  async #readStderr(): Promise<string> {
    const lines = await linesBefore(this.#store.file(this.#record.runId, 'stderr'), STDERR_TAIL, {});
    const text = lines.map(({ bytes }) => bytes?.toString().trimEnd()).join('\n');
    return stripVTControlCharacters(text).trim().slice(-STDERR_TAIL);
  }

  #explain(stderr: string): string {
    const reported = this.#outcome?.type === 'failed' ? this.#outcome.error : /^error:? (.+)/ims.exec(stderr)?.[1];
    if (!reported) return 'The Codex process ended before its turn did.';
    const error = cutFinalMessage(reported);
    const keys = keysBehind(reported, this.#record.withheld);
    if (keys.length === 0) return error;
    const withheld = `A run gets only an allow-list of environment variables, so ${keys.join(' and ')} ${keys.length > 1 ? 'are' : 'is'} withheld.`;
    return `${error} ${withheld} Give the key in the \`env\` setting of codexy's settings.toml.`;
  }
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}
