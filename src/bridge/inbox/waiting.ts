import { FilePoll } from '../../base/file-poll.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import { readNewest } from '../../codex/catalog-index.ts';
import { databasePaths } from '../../codex/database.ts';
import type { Installation } from '../../codex/installation.ts';
import { askStatuses } from '../../codex/rpc/server-status.ts';
import { databaseStamp } from '../stamps.ts';
import { Endings, isTask, LAG_MS } from './endings.ts';

const CHECK_MS = 2000;
const NEWEST = 200;

/**
 * Tells which tasks need the user: those that ask, then unread failures, then unread work. It runs no git and follows no
 * turn, and asks the server only about turns that have no end.
 */
export async function followWaiting(installation: Installation, tell: (ids: string[]) => void, signal: AbortSignal) {
  const { home } = installation;
  const endings = new Endings(installation);
  let index: { stamp?: string; entries: readonly CatalogEntry[] } = { entries: [] };
  /** The open turns that the server had nothing to ask for, with the time of their last write. */
  const quiet = new Map<string, number | undefined>();
  /** No file tells that a running turn has begun to ask. */
  let mayAsk = false;

  const findAsking = async () => {
    const ids = index.entries.flatMap(({ id }) => {
      const at = endings.openAt(id);
      return at && (quiet.get(id) !== at || Date.now() - at < LAG_MS) ? id : [];
    });
    mayAsk = ids.length > 0;
    const statuses = mayAsk ? await askStatuses(home, ids) : undefined;
    for (const id of ids) quiet.set(id, statuses?.get(id) ? undefined : endings.openAt(id));
    return ids.filter((id) => statuses?.get(id) === 'needs-you');
  };
  // A subagent's request is answered in its task's chat.
  const taskOf = (id: string): string => {
    const parentId = index.entries.find((entry) => entry.id === id)?.parentId;
    return parentId ? taskOf(parentId) : id;
  };
  const look = async () => {
    if (signal.aborted) return;
    const stamp = databaseStamp(home, 'state');
    const entries = stamp === index.stamp ? undefined : readNewest(home, NEWEST)?.entries;
    if (entries) index = { stamp, entries };
    await endings.check(index.entries, signal);
    const unread = index.entries.flatMap((entry) => (isTask(entry) && endings.of(entry.id)?.unread ? entry.id : []));
    const failed = unread.filter((id) => endings.of(id)?.ending === 'failed');
    const asking = await findAsking().catch(() => []);
    tell([...new Set([...asking.map(taskOf), ...failed, ...unread])]);
  };
  await new FilePoll().run(() => look().catch(() => {}), {
    everyMs: CHECK_MS,
    signal,
    paths: () => [...databasePaths(home, 'state'), ...endings.paths],
    restMs: () => (mayAsk ? CHECK_MS : undefined),
  });
}
