import { statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { codeOf } from '../../base/errors.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import { keysBehind } from '../../codex/exec-env.ts';
import { decodeExecLine, type ExecEvent, type ExecUsage } from '../../codex/exec-events.ts';
import { linesBefore, readLines } from '../../codex/rollouts/lines.ts';
import { readUsageBefore } from '../../codex/rollouts/usage-before.ts';
import { isRunning } from './run-process.ts';
import type { Progress, RunRecord, RunSource, RunStore } from './run-store.ts';

const STDERR_TAIL = 2000;

/** Follows what `codex exec` prints. */
export class ExecOutput implements RunSource {
  began = false;
  writtenAt = 0;
  threadId: string | null;
  readonly #store: RunStore;
  readonly #record: RunRecord;
  #next = 0;
  #message: string | undefined;
  #outcome: Extract<ExecEvent, { type: 'completed' | 'failed' }> | undefined;

  constructor(store: RunStore, record: RunRecord) {
    this.#store = store;
    this.#record = record;
    this.threadId = record.resumed;
  }

  async read(progress: Progress) {
    // Asked first, so that the output of an ended run is whole. Until it has ended, it also holds the thread's lock.
    const running = isRunning(this.#record.process);
    await this.#readOutput(progress).catch(unlessMissing);
    if (running) return undefined;
    const outcome = this.#outcome;
    if (outcome?.type === 'completed') {
      const usage = await this.#ownShare(outcome.usage);
      return { status: 'completed', at: this.writtenAt, message: this.#message, usage } as const;
    }
    const cancelledAt = this.#store.read(this.#record.runId)?.cancelledAt;
    if (cancelledAt) return { status: 'cancelled', at: cancelledAt } as const;
    const stderr = await this.#readStderr().catch(unlessMissing);
    return { status: 'failed', at: outcome && this.writtenAt, error: this.#explain(stderr ?? ''), stderr } as const;
  }

  async #readOutput(progress: Progress): Promise<void> {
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

  #take(event: ExecEvent, progress: Progress): void {
    if (event.type === 'thread') this.threadId = event.threadId;
    else if (event.type === 'began') this.began = true;
    else if (event.type === 'completed' || event.type === 'failed') this.#outcome = event;
    else {
      if (event.type === 'message') this.#message = event.text;
      progress(event.text);
    }
  }

  /** A record from before `usageBefore` has only its thread to go by. */
  async #ownShare(total: ExecUsage): Promise<ExecUsage | undefined> {
    const { resumed, usageBefore, startedAt } = this.#record;
    if (!resumed) return total;
    const { home } = this.#store.installation;
    const path = usageBefore ? undefined : readIndexEntry(home, resumed)?.path;
    const before = path ? await readUsageBefore(home, path, startedAt).catch(() => undefined) : usageBefore;
    if (!before) return undefined;
    const added = (key: keyof ExecUsage) => (total[key] === null ? null : Math.max(0, total[key] - (before[key] ?? 0)));
    return {
      inputTokens: added('inputTokens'),
      cachedInputTokens: added('cachedInputTokens'),
      outputTokens: added('outputTokens'),
    };
  }

  async #readStderr(): Promise<string> {
    const lines = await linesBefore(this.#store.file(this.#record.runId, 'stderr'), STDERR_TAIL, {});
    const text = lines.map(({ bytes }) => bytes?.toString().trimEnd()).join('\n');
    return stripVTControlCharacters(text).trim().slice(-STDERR_TAIL);
  }

  #explain(stderr: string): string {
    const error = this.#outcome?.type === 'failed' ? this.#outcome.error : /^error:? (.+)/ims.exec(stderr)?.[1];
    if (!error) return 'The Codex process ended before its turn did.';
    const keys = keysBehind(error, this.#record.withheld);
    if (keys.length === 0) return error;
    const withheld = `A run gets only an allow-list of environment variables, so ${keys.join(' and ')} ${keys.length > 1 ? 'are' : 'is'} withheld.`;
    return `${error} ${withheld} Give the key in the \`env\` setting of codexy's settings.toml.`;
  }
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}
