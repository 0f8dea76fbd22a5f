// What a chat offers when it cannot go on in its thread as that thread is.
import { codeOf, messageOf } from '../../../base/errors.ts';
import { isFolder } from '../../../base/files.ts';
import { restoreThread, untilFree } from '../../../bridge/threads/actions.ts';
import type { ChatContext } from '../context.ts';
import { askText } from '../panels/ask-text.ts';
import { type Choice, choose } from '../panels/choose.ts';
import { fork } from './commands.ts';

type Way = Choice<(() => unknown) | undefined>;

const READ: Way = { label: 'Only read it', value: undefined };

/** `signal` ends the offer, once the state that it answers has passed. */
export async function offerWayOn(
  chat: ChatContext,
  threadId: string,
  problem: unknown,
  { signal, unasked }: { signal: AbortSignal; unasked: boolean },
) {
  const { conversation } = chat;
  const offer = async (title: string, detail: string, choices: Way[]) =>
    (await choose(chat.panels, { title, detail, choices, unasked, signal }))?.();
  const code = codeOf(problem);

  if (code === 'thread_held') {
    void untilFree(conversation, threadId, signal);
    const ways = [
      { label: 'Follow', description: 'Read along, and take over once it is free', value: undefined },
      { label: 'Queue', description: 'Leave a message for its next turn', value: () => queue(chat, threadId) },
      { label: 'Fork', description: 'Go on in a copy', value: () => fork(chat) },
    ];
    await offer('Another program has this thread open', 'Only one can write to it at a time.', ways);
  } else if (code === 'thread_archived') {
    const restore = () => restoreThread(conversation.installation, threadId).then(() => conversation.connect());
    await offer('This thread is archived or in the bin', '', [{ label: 'Restore it', value: restore }, READ]);
  } else if (code === 'provider_missing') {
    const way = {
      label: 'Fork it',
      description: 'Go on in a copy, with your current provider',
      value: () => fork(chat),
    };
    await offer("This thread's provider is gone", messageOf(problem), [way, READ]);
  } else if (!problem) {
    const { cwd } = conversation.state.get().thread;
    if (!cwd || isFolder(cwd) || conversation.isRemote) return;
    const here = process.cwd();
    chat.say(
      'warning',
      `The folder ${cwd} is gone, so commands will fail. Put it back, or run \`codexy resume ${threadId} -C FOLDER\`.`,
    );
    const way = { label: 'Go on here', description: here, value: () => chat.leave({ open: threadId, cwd: here }) };
    await offer("This thread's folder is gone", '', [way, READ]);
  }
}

/** The message stays in the composer, and so on disk, until the queue has it. */
async function queue(chat: ChatContext, threadId: string): Promise<void> {
  const text = await askText(chat.panels, { title: 'Queue which message?', initial: chat.composer.text });
  if (!text?.trim()) return;
  chat.composer.set(text);
  const { queueMessage } = await import('../../../bridge/queue/queue-message.ts');
  await queueMessage(chat.conversation.installation, { thread: threadId, message: text, waitMs: 0 }, {});
  if (chat.composer.text === text) chat.composer.set('');
  chat.say('info', `Queued for the program that has this thread: ${text}`);
}
