// Work that a thread does for something other than a message.
import type * as Wire from './protocol.ts';
import type { ThreadLink } from './thread-link.ts';

export type ReviewTarget = Wire.ReviewTarget;
export type Goal = Pick<Wire.ThreadGoal, 'objective' | 'status' | 'tokenBudget' | 'tokensUsed' | 'timeUsedSeconds'>;

export async function startReview({ client, threadId }: ThreadLink, target: ReviewTarget): Promise<void> {
  await client.call('review/start', { threadId, target, delivery: 'inline' });
}

export async function startCompaction({ client, threadId }: ThreadLink): Promise<void> {
  await client.call('thread/compact/start', { threadId });
}

export async function readGoal({ client, threadId }: ThreadLink): Promise<Goal | undefined> {
  return (await client.call('thread/goal/get', { threadId })).goal ?? undefined;
}

/** The engine starts turns by itself for as long as a goal is active. */
export async function setGoal(
  { client, threadId }: ThreadLink,
  { status, objective }: { status: 'active' | 'paused'; objective?: string },
) {
  const { goal } = await client.call('thread/goal/set', { threadId, origin: 'user', status, objective });
  return goal as Goal;
}

export async function clearGoal({ client, threadId }: ThreadLink): Promise<void> {
  await client.call('thread/goal/clear', { threadId });
}

export async function stopCommand(
  { client, threadId }: ThreadLink,
  { processId }: { processId: string },
): Promise<void> {
  await client.call('thread/backgroundTerminals/terminate', { threadId, processId });
}
