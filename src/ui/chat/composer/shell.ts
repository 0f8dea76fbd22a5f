import { CodexyError } from '../../../base/errors.ts';
import { controlsOf } from '../../../bridge/controls/thread-controls.ts';
import { checkMessage } from '../../../bridge/message.ts';
import { ATTACHMENT } from '../../field/attachments.ts';
import type { ChatContext } from '../context.ts';

/** Runs a draft that starts with `!`. It returns to the composer if the engine does not take it. */
export async function runShell({ conversation, composer }: ChatContext, draft: string): Promise<void> {
  try {
    const command = draft.slice(1).trim();
    if (!command) throw new CodexyError('no_command', 'No command follows the !.', 'Write one, such as !ls.');
    if (command.match(ATTACHMENT))
      throw new CodexyError('image_in_command', 'A command cannot take an image.', 'Write its path instead.');
    checkMessage(command);
    await controlsOf(conversation).runShellCommand(command);
  } catch (error) {
    composer.restore(draft);
    throw error;
  }
}
