import { CodexyError } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { cannotKeep } from '../../base/storage.ts';
import type { Installation } from '../../codex/installation.ts';
import type { Caller } from '../operations/operation.ts';
import { worktreeFinder } from '../worktrees/records.ts';
import { endProcess, isRunning } from './run-process.ts';
import { type Run, RunReader } from './run-reader.ts';
import { type RunRecord, RunStore } from './run-store.ts';

const DISPOSE_GRACE_MS = 5000;
const POLL_MS = 40;

/** Newest first. */
export function listRuns(installation: Installation, limit: number): Promise<Run[]> {
  const store = new RunStore(installation);
  const records = store.list().slice(0, limit);
  const findWorktree = worktreeFinder(installation);
  return Promise.all(records.map((record) => new RunReader(store, record, findWorktree).read()));
}

/** The run once it has ended, or as it stands after `waitMs` or an abort, neither of which stops it. */
export async function waitForRun(installation: Installation, runId: string, waitMs: number, caller: Caller = {}) {
  const store = new RunStore(installation);
  return follow(new RunReader(store, findRun(store, runId)), waitMs, caller);
}

/** As `waitForRun`, until all have ended or `isEnough`. An unknown id is refused before any wait. */
export async function waitForRuns(
  installation: Installation,
  runIds: readonly string[],
  { waitMs, isEnough }: { waitMs: number; isEnough(runs: Run[]): boolean | Promise<boolean> },
  { signal, progress }: Caller,
): Promise<Run[]> {
  const store = new RunStore(installation);
  const findWorktree = worktreeFinder(installation);
  const readers = runIds.map((runId) => new RunReader(store, findRun(store, runId), findWorktree));
  let runs: Run[] = [];
  const read = (reader: RunReader, at: number) =>
    runs[at] && runs[at].status !== 'running' ? runs[at] : reader.read((text) => progress?.(`${runIds[at]}: ${text}`));
  const look = async () => {
    runs = await Promise.all(readers.map(read));
    return runs.every(({ status }) => status !== 'running') || isEnough(runs);
  };
  await poll(look, { everyMs: POLL_MS, forMs: waitMs, signal });
  return runs;
}

/** Ends a run and its commands. One that has already ended is left as it is. */
export async function cancelRun(installation: Installation, runId: string): Promise<Run> {
  const store = new RunStore(installation);
  const record = findRun(store, runId);
  const reader = new RunReader(store, record);
  if (record.turn) {
    const { interruptInServer } = await import('../chat/sender.ts');
    if ((await reader.read()).status === 'running')
      await interruptInServer(installation, record.turn.threadId, record.turn.id);
    return follow(reader, DISPOSE_GRACE_MS, {});
  }
  if (isRunning(record.process)) {
    try {
      store.write({ ...record, cancelledAt: Date.now() });
    } catch (cause) {
      const error = cannotKeep('runs_unwritable', 'the list of runs', store.folder, cause);
      error.message += `\n${record.runId} was stopped all the same, and is listed as failed.`;
      throw error;
    } finally {
      // The run may be what is filling the disk.
      await endProcess(record.process, installation.settings.disposeGraceMs ?? DISPOSE_GRACE_MS);
    }
    // Where this fails too, the next chat or run on the thread does it.
    await (await import('./own-policy.ts')).restorePolicy(store, record).catch(() => {});
  }
  return reader.read();
}

export async function follow(reader: RunReader, waitMs: number, caller: Caller, enough?: (run: Run) => boolean) {
  let run!: Run;
  const look = async () => {
    run = await reader.read(waitMs > 0 ? (text) => caller.progress?.(text) : undefined);
    return run.status !== 'running' || enough?.(run);
  };
  await poll(look, { everyMs: POLL_MS, forMs: waitMs, signal: caller.signal });
  return run;
}

function findRun(store: RunStore, reference: string): RunRecord {
  const runId = reference.trim().toLowerCase();
  const record = store.read(runId);
  if (record) return record;
  if (store.ids().includes(runId)) {
    const problem = `The record ${store.file(runId, 'run.json')} is damaged, or a newer codexy wrote it.`;
    throw new CodexyError('run_unreadable', problem, 'Update codexy, or use `codexy read` on its thread.');
  }
  const problem = `No run of this Codex home has the id ${JSON.stringify(reference)}.`;
  throw new CodexyError('run_not_found', problem, 'Run `codexy run` to list them.');
}
