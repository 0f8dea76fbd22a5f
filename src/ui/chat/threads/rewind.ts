import { CodexyError } from '../../../base/errors.ts';
import { count } from '../../../base/text.ts';
import { forkThread, revertThread } from '../../../bridge/threads/actions.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { runningTurn, type Turn } from '../../../thread/model.ts';
import { draftOf } from '../../field/attachments.ts';
import { proseRows } from '../../text-rows.ts';
import type { ChatContext } from '../context.ts';
import { choose } from '../panels/choose.ts';

const PROMPTS_LISTED = 5;
const LABEL_LENGTH = 200;
const FILES_STAY = 'Files are not changed.';

/** Takes a prompt and all after it out of the thread, and puts the prompt back in the composer. */
export async function rewind(chat: ChatContext): Promise<void> {
  const { conversation, history } = chat;
  const thread = () => conversation.state.get().thread;
  const prompts = promptsOf(thread().turns);
  if (prompts.length === 0) return chat.hint('There is no earlier prompt');
  const chosen = await choose(chat.panels, {
    title: 'Go back to which prompt?',
    detail: `Codex forgets it and all that followed. ${FILES_STAY}`,
    choices: prompts.map((value) => ({ label: value.label, value, current: value === prompts.at(-1) })),
  });
  if (!chosen) return;
  if (runningTurn(thread()))
    throw new CodexyError('turn_running', 'A turn has started.', 'Interrupt it, then go back.');

  const { id = '', turns, model } = thread();
  const taken = promptsOf(turns.slice(turns.findIndex((turn) => turn.id === chosen.turnId)));
  const draft = draftOf(chosen);
  if (!(await revertThread(conversation, chosen.turnId))) {
    const open = await forkThread(conversation.installation, { threadId: id, beforeTurnId: chosen.turnId, model });
    const notice = `Codex cannot shorten that thread, so this is a fork that ends before the chosen prompt. ${FILES_STAY}`;
    return chat.leave({ open, draft, notice, original: conversation });
  }
  history.forget(chosen.turnId);
  chat.print(({ width }) => [
    ...proseRows(
      `↶ Took back ${count(taken.length, 'turn')}, which Codex no longer sees. ${FILES_STAY}`,
      width,
      paint.yellow,
    ),
    ...taken.slice(0, PROMPTS_LISTED).map(({ label }) => paint.dim(truncate(`  ✗ ${safeLine(label)}`, width))),
    ...(taken.length > PROMPTS_LISTED ? [paint.dim(`  and ${taken.length - PROMPTS_LISTED} more`)] : []),
  ]);
  chat.composer.restore(draft);
}

/** The engine goes back by whole turns, so a message that steered one is no place to go to. */
function promptsOf(turns: readonly Turn[]) {
  return turns.flatMap(({ id, items }) => {
    const prompt = items.find((item) => item.kind === 'user');
    if (prompt?.kind !== 'user') return [];
    const images = prompt.images.filter((image) => image.startsWith('/'));
    return [{ turnId: id, text: prompt.text, images, label: prompt.text.slice(0, LABEL_LENGTH) || 'An image' }];
  });
}
