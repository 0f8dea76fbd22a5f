import { CodexyError } from '../../../base/errors.ts';
import { oneLine } from '../../../base/text.ts';
import { renameThread } from '../../../bridge/threads/actions.ts';
import { resolveId } from '../../../bridge/threads/resolve-id.ts';
import type { ChatContext } from '../context.ts';
import { askText } from '../panels/ask-text.ts';
import { openFork } from './open-fork.ts';

export async function resume(chat: ChatContext, reference: string): Promise<void> {
  const id = reference ? await resolveId(chat.conversation.installation, reference) : await chat.pickThread();
  if (id === chat.history.state.get().thread.id && id) chat.hint('That thread is open here');
  else if (id) chat.leave({ open: id });
}

export async function fork(chat: ChatContext): Promise<void> {
  const { id, turns, model } = chat.history.state.get().thread;
  if (!id || turns.length === 0)
    throw new CodexyError('no_turns', 'There is nothing to fork yet.', 'Send a message first.');
  const opening = await openFork(chat.conversation.installation, { threadId: id, model });
  chat.leave({ ...opening, original: chat.conversation });
}

export async function rename(chat: ChatContext, argument: string): Promise<void> {
  const { id, name: initial } = chat.history.state.get().thread;
  const answer = argument || (await askText(chat.panels, { title: 'Name this thread', initial }));
  const name = oneLine(answer ?? '');
  if (!name) return;
  await renameThread(chat.conversation.installation, id ?? (await chat.conversation.link()).threadId, name);
  chat.say('info', `This thread is now named ${name}.`);
}
