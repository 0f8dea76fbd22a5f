import { CodexyError } from '../../base/errors.ts';
import type { Attachments, Message } from '../../thread/message.ts';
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

export const notDelivered = (what: string) =>
  new CodexyError('not_delivered', `${what} before Codex read the message.`, 'Send it again.');
