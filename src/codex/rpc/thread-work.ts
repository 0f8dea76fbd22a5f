// Starting and stopping a thread's work: messages, reviews, compactions and goals.
import type { Message } from '../../thread/message.ts';
import { isRefusal, type ThreadLink } from './client.ts';
import type * as Wire from './protocol.ts';
import { listBackgroundCommands } from './thread-reports.ts';
import { encodeInput } from './user-input.ts';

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

const TURN_IS_OVER = /^no active turn|^expected active turn id/;

/** Steers the running turn, or starts one. Gives the id of the turn that took the message. */
export async function steerOrStart(
  { client, threadId }: ThreadLink,
  content: Message,
  clientId: string,
  runningTurnId?: string,
): Promise<string> {
  const message = { threadId, input: encodeInput(content), clientUserMessageId: clientId };
  if (runningTurnId) {
    try {
      return (await client.call('turn/steer', { ...message, expectedTurnId: runningTurnId })).turnId;
    } catch (error) {
      if (!isRefusal(error, TURN_IS_OVER)) throw error;
    }
  }
  return (await client.call('turn/start', message)).turn.id;
}

/** A review or a compaction takes no message while it runs. */
export const isUnsteerable = (error: unknown) => isRefusal(error, /ActiveTurnNotSteerable|cannot steer/);

export async function interruptTurn({ client, threadId }: ThreadLink, turnId: string): Promise<void> {
  await client.call('turn/interrupt', { threadId, turnId }).catch((error) => {
    if (!isRefusal(error, TURN_IS_OVER)) throw error;
  });
}

/** An interrupt only moves a running command to the background. This ends it. */
export async function endCommands(link: ThreadLink, itemIds: readonly string[]): Promise<void> {
  for (const { itemId, processId } of await listBackgroundCommands(link)) {
    if (itemIds.includes(itemId)) await stopCommand(link, { processId });
  }
}
