// A message that comes, whole or in part, from standard input.
import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { attempt, CodexyError } from '../base/errors.ts';
import { decodeText, readUpTo } from '../base/files.ts';
import { system } from '../base/system/current.ts';
import { formatNumber } from '../base/text.ts';
import { MESSAGE_LIMIT } from '../thread/message.ts';

/** The longest message in the widest characters, after a BOM. */
const MAX_STDIN_BYTES = 4 * MESSAGE_LIMIT + 3;
const SILENT_MS = 5000;

export const UNREAD_STDIN = 'Standard input was not sent. Add --stdin to append it to the message.';

/** Standard input is the message when there is no other, and is added to one only when that is asked for. */
export async function withStdin(message: unknown, isAppended: boolean): Promise<unknown> {
  if (message !== undefined && !isAppended) return message;
  if (isatty(0)) {
    const problem = message === undefined ? 'No message was given.' : 'Standard input is the terminal.';
    throw new CodexyError('usage', problem, message === undefined ? 'Add it, or pipe it in.' : 'Pipe the text in.');
  }
  const hint = () => process.stderr.write('codexy: waiting for the end of standard input\n');
  const timer = setTimeout(hint, SILENT_MS);
  const bytes = await readUpTo(MAX_STDIN_BYTES, process.stdin).finally(() => clearTimeout(timer));
  if (!bytes) {
    const problem = `Standard input is over the limit of ${formatNumber(MESSAGE_LIMIT)} characters.`;
    throw new CodexyError('message_too_long', problem, 'Shorten it, or save it to a file and name the file.');
  }
  return [message, decodeText(bytes, 'Standard input')].filter(Boolean).join('\n\n');
}

/** It reads nothing, since the input may be the rest of the caller's own loop. */
export function isStdinWaiting(): boolean {
  const stats = attempt(() => fstatSync(0));
  return stats?.isFIFO() || stats?.isSocket() ? system.hasPipedInput() : stats?.isFile() === true && stats.size > 0;
}
