import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import type { Presence } from '../../thread/task.ts';
import { liveRuns } from '../runs/run-store.ts';

/** Looks at these threads without taking a lock, loading a thread or starting a server. */
export async function readPresence(installation: Installation, threadIds: readonly string[]) {
  const { home } = installation;
  const holders = await findHolders(home);
  const open = threadIds.filter((id) => holders?.has(id) ?? true);
  const { askStatuses } = open.length > 0 ? await import('../../codex/rpc/server-status.ts') : {};
  const statuses = await askStatuses?.(home, open).catch(() => undefined);
  const runs = new Map(liveRuns(installation).map(({ threadId, runId }) => [threadId, runId]));
  return (id: string): Presence => ({ runId: runs.get(id), loaded: statuses?.get(id), held: holders?.has(id) });
}
