import { randomUUID } from 'node:crypto';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import type { Installation } from '../../codex/installation.ts';
import { addToQueue } from '../../codex/queue.ts';
import { checkMessage } from '../../thread/message.ts';
import { statRollout } from '../inspect/activity.ts';
import type { Caller } from '../operations/operation.ts';
import { withMessageKept } from '../runs/unsent.ts';
import { resolveThread } from '../threads/resolve-thread.ts';
import { NO_DELIVERY } from './delivery.ts';
import { outlastRun } from './headless-holder.ts';
import { MessageFollower, type Sighting } from './message-follower.ts';

const SHORTEST_POLL_MS = 20;

export interface QueueRequest {
  readonly thread: string;
  readonly message: string;
  readonly waitMs?: number;
}

/** Queues a message, and waits for its own turn for as long as the caller and the settings allow. */
export async function queueMessage(installation: Installation, request: QueueRequest, caller: Caller) {
  const { signal, progress } = caller;
  const { defaultWaitMs = 0, maxWaitMs = 900_000, queuePollMs = 1200 } = installation.settings;
  checkMessage(request.message);
  const deadline = Date.now() + Math.min(request.waitMs ?? defaultWaitMs, maxWaitMs);
  const { entry, follower, queuedId } = await add(installation, request, deadline, caller).catch((error) => {
    throw withMessageKept(installation, request.message, error);
  });
  const result = (sighting: Sighting) => ({ threadId: entry.id, name: entry.name, queuedId, ...sighting });

  let sighting: Sighting = { ...NO_DELIVERY, held: null };
  const look = async () => {
    const told = sighting.note;
    sighting = await follower.look(signal);
    if (sighting.status !== 'queued') return true;
    if (sighting.note && sighting.note !== told && Date.now() < deadline) progress?.(sighting.note);
    return false;
  };
  try {
    await poll(look, { everyMs: Math.max(queuePollMs, SHORTEST_POLL_MS), forMs: deadline - Date.now(), signal });
    return result(sighting);
  } catch (error) {
    // A caller that got an error would queue the message a second time.
    return result({ ...sighting, note: `It was queued, but cannot be followed: ${messageOf(error)}` });
  }
}

async function add(installation: Installation, request: QueueRequest, deadline: number, caller: Caller) {
  const entry = reachableThread(installation.home, request.thread);
  await outlastRun(installation, entry.id, deadline, caller);
  const message = { threadId: entry.id, clientId: randomUUID() };
  const follower = new MessageFollower(installation, entry.path, message);
  // Its record must lie ahead of what is read first.
  await follower.look();
  return { entry, follower, queuedId: await addToQueue(installation, message, request.message, caller.signal) };
}

function reachableThread(home: string, reference: string) {
  const entry = resolveThread(home, reference);
  const { id } = entry;
  if (entry.archived) {
    const remedy = `Run \`codexy unarchive ${id}\` first, or \`codexy bin restore ${id}\` if it is in the bin.`;
    throw new CodexyError('thread_archived', `Thread ${id} is archived.`, remedy);
  }
  if (!statRollout(home, entry)) {
    throw new CodexyError(
      'rollout_missing',
      `The rollout of thread ${id} is gone.`,
      'Restore it, or use another thread.',
    );
  }
  return entry;
}
