// What became of a message whose sender lost its link to this machine before the answer came.
import { poll } from '../../base/poll.ts';
import { readCatalog, readCatalogEntry } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import { isInQueue } from '../../codex/queue.ts';
import { countQueued } from '../../codex/queue-count.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { serverStatus } from '../../codex/rpc/server-status.ts';
import { holdsMessage, type Thread } from '../../thread/model.ts';
import type { Caller } from '../operations/operation.ts';

/** The engine takes a moment to act on a message, and another to write it. */
const LOOKS = { everyMs: 250, quiet: 5 };
const TAIL_BYTES = { first: 64 * 1024, most: 64 * 1024 * 1024 };

interface Sent {
  readonly clientId: string;
  /** Missing for the first message of a new task. */
  readonly threadId?: string;
  /** How long ago it was sent. The two machines' clocks may differ. */
  readonly ageMs: number;
}

/** The thread that has it, recorded or queued. A running turn may hold it unread, so a no waits for that turn's end. */
export async function findMessage(installation: Installation, { clientId, threadId, ageMs }: Sent, { signal }: Caller) {
  const { home } = installation;
  const since = Date.now() - ageMs - 2000;
  const tails = new Map<string, RolloutTail>();
  const has = async ({ id, path }: { id: string; path: string }) => {
    if (countQueued(home, id) > 0 && (await isInQueue(installation, { threadId: id, clientId }, signal))) return true;
    const tail = tails.get(id) ?? new RolloutTail({ home, path, threadId: id }, TAIL_BYTES.first);
    tails.set(id, tail);
    const reachesBack = ({ turns }: Thread) =>
      turns.some(({ partial, startedAt = Infinity }) => !partial && startedAt < since);
    return holdsMessage(await tail.readBack(reachesBack, TAIL_BYTES.most, signal), clientId);
  };
  let quietLooks = 0;
  const look = async () => {
    const running = (await serverStatus(home))?.tasks ?? [];
    const entries = threadId
      ? [readCatalogEntry(home, threadId) ?? []].flat()
      : readCatalog(home).filter(({ createdAt }) => createdAt >= since);
    for (const entry of entries) if (await has(entry)) return entry.id;
    const mayComeYet = running.some(({ id, preview }) => (threadId ? id === threadId : preview === ''));
    quietLooks = mayComeYet ? 0 : quietLooks + 1;
    return quietLooks >= LOOKS.quiet;
  };
  const found = await poll(look, { everyMs: LOOKS.everyMs, signal });
  return typeof found === 'string' ? found : undefined;
}
