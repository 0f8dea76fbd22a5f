import { count } from '../../../base/text.ts';
import type { ChatFeed } from '../../../bridge/host.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { draftOf } from '../../field/attachments.ts';
import { proseRows } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { choose } from '../panels/choose.tsx';

const PROMPTS_LISTED = 5;
const LABEL_LENGTH = 200;
const FILES_STAY = 'Files are not changed.';

/** Takes a prompt and all after it out of the thread, and puts the prompt back in the composer. */
export async function rewind(chat: Needs<'feed' | 'panels' | 'composer' | 'hint' | 'print' | 'leave'>): Promise<void> {
  const { feed } = chat;
  const prompts = await listPrompts(feed);
  if (prompts.length === 0) return chat.hint('There is no earlier prompt');
  const chosen = await choose(chat.panels, {
    title: 'Go back to which prompt?',
    detail: `Codex forgets it and all that followed. ${FILES_STAY}`,
    choices: prompts.map((value) => ({ label: value.label, value, current: value === prompts.at(-1) })),
  });
  if (!chosen) return;
  const { turnId } = chosen;
  const now = await listPrompts(feed);
  const taken = now.slice(now.findIndex((prompt) => prompt.turnId === turnId));
  const draft = draftOf(chosen);
  if (!(await feed.call('revertChat', { turnId }))) {
    const notice = `Codex cannot shorten that thread, so this is a fork that ends before the chosen prompt. ${FILES_STAY}`;
    return chat.leave({ ...(await feed.call('forkChat', { beforeTurnId: turnId })), draft, notice });
  }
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

const listPrompts = async (feed: ChatFeed) =>
  (await feed.call('listPrompts')).map((prompt) => ({
    ...prompt,
    label: prompt.text.slice(0, LABEL_LENGTH) || 'An image',
  }));
