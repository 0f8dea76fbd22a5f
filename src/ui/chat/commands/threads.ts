import { CodexyError } from '../../../base/errors.ts';
import { oneLine } from '../../../base/text.ts';
import { needIdle } from '../../../thread/model.ts';
import { forkNotice, type Needs, openingIn } from '../context.ts';
import { askText } from '../panels/ask-text.tsx';

const INIT_PROMPT = `Write an AGENTS.md for this folder: a short guide for coding agents that are new to the project.
Read the project first. Cover its layout, the commands that build, test and lint it, its code style, and its habits for \
commits and pull requests. State only what you found, and keep it under 400 words.
If there is an AGENTS.md already, do not change it: tell me what you would add or correct.`;

export function init({ feed, send }: Needs<'feed' | 'send'>, wishes: string): void {
  needIdle(feed.get().thread);
  send({ text: `${INIT_PROMPT}\n${wishes}`.trimEnd() });
}

export async function resume(
  { feed, pickThread, hint, leave }: Needs<'feed' | 'pickThread' | 'hint' | 'leave'>,
  thread: string,
) {
  const threadId = await (thread ? feed.call('findThread', { thread }) : pickThread());
  if (threadId && threadId === feed.get().thread.id) hint('That thread is open here');
  else if (threadId) leave({ threadId });
}

export async function fork({ feed, leave }: Needs<'feed' | 'leave'>): Promise<void> {
  const { id, turns } = feed.get().thread;
  if (!id || turns.length === 0)
    throw new CodexyError('no_turns', 'There is nothing to fork yet.', 'Send a message first.');
  leave({ ...(await feed.call('forkChat', {})), notice: forkNotice(id) });
}

export async function rename({ feed, panels, say }: Needs<'feed' | 'panels' | 'say'>, argument: string): Promise<void> {
  const { id, name: initial } = feed.get().thread;
  const name = oneLine(argument || (await askText(panels, { title: 'Name this thread', initial })) || '');
  if (!name) return;
  await feed.call('renameThread', { threadId: id ?? (await feed.call('connect')), name });
  say('info', `This thread is now named ${name}.`);
}

/** A new thread, since one that has turns cannot take its past to another folder. */
export async function worktree({ feed, leave, hint }: Needs<'feed' | 'leave' | 'hint'>, prompt: string) {
  if (!feed.get().thread.cwd) await feed.call('connect');
  hint('Preparing a worktree…');
  const made = await feed.call('createWorktree', { cwd: feed.get().thread.cwd ?? '', prompt });
  leave({ ...openingIn(made), prompt: prompt || undefined });
}
