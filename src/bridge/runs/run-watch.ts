import type { Installation } from '../../codex/installation.ts';
import type { Run, RunReader } from './run-reader.ts';
import { RunStore } from './run-store.ts';

/** The engine may write to a thread for a moment after a run's last line of output. */
const AFTERMATH_MS = 2000;

/** A run as a list of tasks shows it. */
export interface ShownRun {
  readonly runId: string;
  readonly status: 'working' | 'failed';
  readonly activity: string;
  /** A write to the thread after this time is not the run's. */
  readonly staleAfter: number;
}

/** Keeps up with a home's runs. One that has ended is read once. The shared server speaks for those that it has. */
export class RunWatch {
  /** Each thread's latest run, where that is live or has failed. */
  byThread: ReadonlyMap<string, ShownRun> = new Map();
  readonly #store: RunStore;
  readonly #inServer = new Set<string>();
  #known = new Map<string, { reader: RunReader; run: Run }>();

  constructor(installation: Installation) {
    this.#store = new RunStore(installation);
  }

  get folder(): string {
    return this.#store.folder;
  }

  get hasRunning(): boolean {
    return [...this.#known.values()].some(({ run }) => run.status === 'running');
  }

  async check(): Promise<void> {
    const known = new Map<string, { reader: RunReader; run: Run }>();
    for (const runId of this.#store.ids()) {
      const before = this.#known.get(runId);
      const reader = before?.reader ?? (await this.#open(runId));
      if (reader)
        known.set(runId, before && before.run.status !== 'running' ? before : { reader, run: await reader.read() });
    }
    this.#known = known;
    const byThread = new Map<string, ShownRun>();
    for (const { reader, run } of [...known.values()].sort((a, b) => (a.run.startedAt < b.run.startedAt ? -1 : 1))) {
      const { runId, threadId, status, error } = run;
      if (!threadId) continue;
      if (status === 'completed' || status === 'cancelled') byThread.delete(threadId);
      else {
        const activity = error ?? reader.activity ?? 'Thinking';
        const staleAfter = reader.source.writtenAt + AFTERMATH_MS;
        byThread.set(threadId, { runId, status: status === 'running' ? 'working' : 'failed', activity, staleAfter });
      }
    }
    this.byThread = byThread;
  }

  async #open(runId: string): Promise<RunReader | undefined> {
    const record = this.#inServer.has(runId) ? undefined : this.#store.read(runId);
    if (record?.turn) this.#inServer.add(runId);
    if (!record || record.turn) return undefined;
    // A `ShownRun` has no worktree.
    return new (await import('./run-reader.ts')).RunReader(this.#store, record, () => undefined);
  }
}
