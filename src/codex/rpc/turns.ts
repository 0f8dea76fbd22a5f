import type { Message } from '../../thread/message.ts';
import { isRefusal } from './client.ts';
import type { ThreadLink } from './thread-link.ts';
import { listBackgroundCommands } from './thread-reports.ts';
import { stopCommand } from './thread-work.ts';
import { encodeInput } from './user-input.ts';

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
