import { CodexyError } from '../../base/errors.ts';
import type { Attachments, Message } from '../../thread/message.ts';
import type { Thread } from '../../thread/model.ts';
import { checkMessage } from '../message.ts';

/** `unsure`: it has left, and nothing says yet that the engine has it. `accepted`: it waits there to be read. */
export type Stage = 'unsure' | 'accepted';

export interface SendOptions extends Attachments {
  /** Withdraws the message, as long as it has reached no stage. */
  readonly signal?: AbortSignal;
  onStage?(stage: Stage): void;
}

export function checkContent({ text, images }: Message): void {
  if (text.trim() || !images?.length) checkMessage(text);
}

export function holdsMessage({ turns }: Thread, clientId: string): boolean {
  const isIt = (turn: Thread['turns'][number]) =>
    turn.items.some((item) => item.kind === 'user' && item.clientId === clientId);
  return turns.findLast(isIt) !== undefined;
}

export const notDelivered = (what: string) =>
  new CodexyError('not_delivered', `${what} before Codex read the message.`, 'Send it again.');
