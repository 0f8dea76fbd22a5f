import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import type { LoadedStatus } from '../../codex/rpc/server-watch.ts';
import { liveRuns } from '../runs/run-store.ts';

/** Who has a thread open now. */
export interface Presence {
  /** The live bridge run on it. */
  readonly runId?: string;
  /** Its state in the shared server, where that has it loaded. */
  readonly loaded?: LoadedStatus;
  /** Whether any process holds its writer lock. Missing where the system cannot tell. */
  readonly held?: boolean;
}

/** Looks at these threads without taking a lock, loading a thread or starting a server. */
export async function readPresence(installation: Installation, threadIds: readonly string[]) {
  const { home } = installation;
  const holders = await findHolders(home);
  const open = threadIds.filter((id) => holders?.has(id) ?? true);
  const statuses =
    open.length > 0 ? await (await import('../../codex/rpc/loaded-statuses.ts')).askStatuses(home, open) : undefined;
  const runs = new Map(liveRuns(installation).map(({ threadId, runId }) => [threadId, runId]));
  return (id: string): Presence => ({ runId: runs.get(id), loaded: statuses?.get(id), held: holders?.has(id) });
}
