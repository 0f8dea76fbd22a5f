// The engine can take turns back but not return them, so a fork keeps the thread as it was.
import { CodexyError } from '../../base/errors.ts';
import { readCatalogEntry } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import { Lifecycle } from '../../codex/lifecycle.ts';
import { countQueued } from '../../codex/queue-count.ts';
import { readRolloutHead } from '../../codex/rollouts/files.ts';
import type { RpcClient } from '../../codex/rpc/client.ts';
import { joinThread } from '../../codex/rpc/open-thread.ts';
import { throwExplained } from '../../codex/rpc/refusals.ts';
import { fork, rename, revert } from '../../codex/rpc/thread-actions.ts';
import { readGoal, setGoal } from '../../codex/rpc/thread-work.ts';
import { withEngine } from '../../codex/server.ts';
import { keepThread, keptThreads, releaseThread } from './kept-threads.ts';
import { listRewinds, type RewindRecord, writeRewind } from './rewind-records.ts';

type Conversation = NonNullable<RewindRecord['conversation']>;

/** Two threads of one name could not be told apart by it. */
const KEPT_NAME = 'The other side of a rewind';

/** A revert would start the queue, in the middle of the restore. */
export function refuseIfQueued({ home }: Installation, threadId: string): void {
  if (countQueued(home, threadId) === 0) return;
  throw new CodexyError(
    'queue_waiting',
    'Messages wait in the thread’s queue.',
    'Take them back, or let them run, first.',
  );
}

/** Each step is noted, and skipped when it has been done. `hasTurn` says whether the turn is still there. */
export function rewindConversation(
  installation: Installation,
  record: RewindRecord,
  wanted: Conversation,
  hasTurn: boolean,
) {
  const { threadId } = record;
  const note = (conversation: Conversation) => writeRewind(installation, { ...record, conversation });
  return withEngine(installation, async (client): Promise<RewindRecord> => {
    if (!hasTurn) return note({ ...wanted, nextId: threadId });
    // The engine cannot shorten a thread from an older Codex. That one stays as it is, and a fork goes on.
    if (!readRolloutHead(readCatalogEntry(installation.home, threadId)?.path ?? '')?.paginated) {
      const nextId = await fork(client, { threadId, beforeTurnId: wanted.turnId });
      return writeRewind(installation, {
        ...record,
        threadId: nextId,
        conversation: { ...wanted, keptId: threadId, nextId },
      });
    }
    const link = { client, threadId };
    // An active goal would start a turn as soon as the thread is loaded.
    if ((await readGoal(link).catch(() => undefined))?.status === 'active') await setGoal(link, { status: 'paused' });
    await joinThread(client, threadId, 1).catch(throwExplained);
    const keptId = wanted.keptId ?? (await fork(client, { threadId }));
    note({ ...wanted, keptId });
    await putAway(installation, client, keptId, threadId);
    await revert(link, wanted.turnId);
    return note({ ...wanted, keptId, nextId: threadId });
  });
}

/** Brings the kept thread out in place of the rewound one. That one stays in sight if it `hasGoneOn`. */
export function undoConversation(
  installation: Installation,
  record: RewindRecord,
  wanted: Conversation,
  hasGoneOn: boolean,
) {
  const { threadId } = record;
  const { keptId = threadId, name } = wanted;
  return withEngine(installation, async (client): Promise<RewindRecord> => {
    const kept = readCatalogEntry(installation.home, keptId);
    if (!kept)
      throw new CodexyError(
        'thread_not_found',
        'The thread as it was has been deleted.',
        'Undo only the files, with --only files.',
      );
    if (kept.archived) await new Lifecycle(client).unarchive(keptId);
    if (kept.name === KEPT_NAME) await rename(client, keptId, name ?? kept.preview.split('\n')[0] ?? keptId);
    releaseThread(installation, keptId);
    for (const earlier of listRewinds(installation, threadId))
      if (earlier.id !== record.id) writeRewind(installation, { ...earlier, threadId: keptId });
    if (hasGoneOn && name) await rename(client, threadId, `${name} (after a rewind)`);
    if (!hasGoneOn) {
      for (const [id, owner] of keptThreads(installation)) if (owner === threadId) keepThread(installation, id, keptId);
      await putAway(installation, client, threadId, keptId);
    }
    return writeRewind(installation, { ...record, threadId: keptId, conversation: { ...wanted, nextId: keptId } });
  });
}

async function putAway(installation: Installation, client: RpcClient, threadId: string, owner: string): Promise<void> {
  keepThread(installation, threadId, owner);
  const entry = readCatalogEntry(installation.home, threadId);
  if (entry?.archived) return;
  if (entry?.name) await rename(client, threadId, KEPT_NAME);
  await new Lifecycle(client).archive(threadId);
}
