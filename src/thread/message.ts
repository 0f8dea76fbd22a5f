import { CodexyError } from '../base/errors.ts';
import { formatNumber } from '../base/text.ts';

export interface Attachments {
  /** Paths of local images. */
  readonly images?: readonly string[];
}

/** What a person sends. */
export interface Message extends Attachments {
  readonly text: string;
  /** Codex records it with the message. Whoever may lose sight of a message chooses it. */
  readonly clientId?: string;
}

/** The most characters that the engine takes in one message. */
export const MESSAGE_LIMIT = 1_048_576;

export function checkMessage(text: string): void {
  if (!text.trim()) throw new CodexyError('empty_message', 'The message is empty.', 'Write something to send.');
  // The engine counts characters, and `length` counts one of the astral planes twice.
  const characters = text.length > MESSAGE_LIMIT ? text.replace(/[\udc00-\udfff]/g, '').length : text.length;
  if (characters > MESSAGE_LIMIT) {
    const problem = `The message has ${formatNumber(characters)} characters, and the limit is ${formatNumber(MESSAGE_LIMIT)}.`;
    throw new CodexyError('message_too_long', problem, 'Shorten it, or save it to a file and name the file.');
  }
}
