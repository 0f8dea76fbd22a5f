// What a chat asks before its first turn, and what it offers when it cannot go on in its thread as that thread is.

import { follow, type Unsubscribe } from '../../base/store.ts';
import { type ChatState, isReadOnly, type Needs } from './context.ts';
import { askText } from './panels/ask-text.tsx';
import { type Choice, choose } from './panels/choose.tsx';
import type { PanelOptions } from './panels/panels.ts';

type Parts = Needs<'feed' | 'panels' | 'composer' | 'print' | 'say' | 'env' | 'leave' | 'attempt'>;
type Way = Choice<(() => unknown) | undefined>;

const READ: Way = { label: 'Only read it', value: undefined };

export function followQuestions(chat: Parts): Unsubscribe {
  const closing = new AbortController();
  let asked: ChatState['question'];
  const unsubscribe = follow(chat.feed, ({ question }) => {
    if (question && question !== asked) chat.attempt(ask(chat, question, closing.signal));
    asked = question;
  });
  return () => {
    unsubscribe();
    closing.abort();
  };
}

async function ask(chat: Parts, question: NonNullable<ChatState['question']>, signal: AbortSignal): Promise<void> {
  if (question.kind === 'signIn') {
    await (await import('./ask-sign-in.tsx')).askSignIn(chat, signal);
    return chat.feed.call('answerQuestion', {});
  }
  const answer = await choose(chat.panels, {
    title: `Do you trust ${question.folder}?`,
    detail:
      "Trust lets the folder's own Codex settings, hooks and rules take effect, and they can run commands. " +
      'Codex remembers your answer.',
    choices: [
      { label: 'Yes, trust it', value: true },
      { label: 'No, but go on', description: 'Its own settings are ignored', value: false },
      { label: 'Quit', description: 'Nothing is stored', value: undefined },
    ],
    signal,
    unasked: true,
    atStart: true,
  });
  if (answer === undefined) chat.leave('quit');
  await chat.feed.call('answerQuestion', { answer });
}

/** Makes an offer each time that a stored thread was opened or refused, where there is one to make. */
export function followAccess(chat: Parts, resumedId: string | undefined): Unsubscribe {
  let last: unknown = 'connecting';
  let wasRefused = false;
  let current: AbortController | undefined;
  const unsubscribe = follow(chat.feed, (state) => {
    const { link, problem, thread } = state;
    if ((problem ?? link) === last) return;
    last = problem ?? link;
    current?.abort();
    const threadId = resumedId ?? (problem ? thread.id : undefined);
    if (!threadId || (!problem && link !== 'connected')) return;
    current = new AbortController();
    // Nothing tries a refused thread again but the user.
    chat.attempt(offerWayOn(chat, threadId, { signal: current.signal, unasked: !wasRefused }));
    wasRefused = isReadOnly(state);
  });
  return () => {
    unsubscribe();
    current?.abort();
  };
}

async function offerWayOn(chat: Parts, threadId: string, options: PanelOptions) {
  const { feed } = chat;
  const {
    problem,
    thread: { cwd },
  } = feed.get();
  const offer = async (title: string, detail: string, choices: (Way | false)[]) =>
    (await choose(chat.panels, { title, detail, choices: choices.filter((way) => way !== false), ...options }))?.();
  const fork = async () => (await import('./commands/threads.ts')).fork(chat);

  if (problem?.code === 'thread_held') {
    await offer('Another program has this thread open', 'Only one can write to it at a time.', [
      { label: 'Follow', description: 'Read along, and take over once it is free', value: undefined },
      !feed.missing.queue && {
        label: 'Queue',
        description: 'Leave a message for its next turn',
        value: () => queue(chat, threadId),
      },
      { label: 'Fork', description: 'Go on in a copy', value: fork },
    ]);
  } else if (problem?.code === 'thread_archived') {
    const restore = () => feed.call('restoreThread', { threadId }).then(() => feed.call('connect'));
    await offer('This thread is archived or in the bin', '', [{ label: 'Restore it', value: restore }, READ]);
  } else if (problem?.code === 'provider_missing') {
    const way = { label: 'Fork it', description: 'Go on in a copy, with your current provider', value: fork };
    await offer("This thread's provider is gone", problem.message, [way, READ]);
  } else if (!problem && cwd && !feed.missing.findFile && (await feed.call('findFile', { path: cwd })) !== 'folder') {
    const here = feed.far?.folder ?? process.cwd();
    chat.say(
      'warning',
      `The folder ${cwd} is gone, so commands will fail. Put it back, or run \`codexy resume ${threadId} -C FOLDER\`.`,
    );
    const way = { label: 'Go on here', description: here, value: () => chat.leave({ threadId, cwd: here }) };
    await offer("This thread's folder is gone", '', [way, READ]);
  }
}

/** The message stays in the composer, and so on disk, until the queue has it. */
async function queue({ feed, panels, composer, say }: Parts, thread: string): Promise<void> {
  const message = await askText(panels, { title: 'Queue which message?', initial: composer.text });
  if (!message?.trim()) return;
  composer.set(message);
  await feed.call('queue', { thread, message, waitMs: 0 });
  if (composer.text === message) composer.set('');
  say('info', `Queued for the program that has this thread: ${message}`);
}
