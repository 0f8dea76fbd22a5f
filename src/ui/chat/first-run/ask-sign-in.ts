import { openBrowser } from '../../../base/browser.ts';
import { messageOf } from '../../../base/errors.ts';
import { link, paint } from '../../../terminal/style.ts';
import { hintRow } from '../../key-rows.ts';
import { actionFor, KEYS } from '../../keys.ts';
import { exactRows } from '../../text-rows.ts';
import type { ChatContext } from '../context.ts';
import { askText } from '../panels/ask-text.ts';
import { choose } from '../panels/choose.ts';
import { type Heading, headingRows } from '../panels/heading.ts';

const WAYS = [
  { label: 'ChatGPT, in the browser', description: 'Uses your plan', value: 'chatgpt' },
  { label: 'ChatGPT, with a code', description: 'For a browser on another device', value: 'chatgptDeviceCode' },
  { label: 'API key', description: 'Billed by use', value: 'apiKey' },
] as const;

/** Offers the ways to sign in until one works or the user cancels. */
export async function askSignIn(chat: ChatContext, signal: AbortSignal): Promise<void> {
  for (let unasked = true; ; unasked = false) {
    const way = await choose(chat.panels, {
      title: 'Sign in to Codex',
      detail: 'To look around with no account, quit and run `codexy demo`.',
      // The browser hands its answer to a port on its own machine, where a remote server is not listening.
      choices: WAYS.filter(({ value }) => value !== 'chatgpt' || !chat.conversation.isRemote),
      signal,
      unasked,
      wary: true,
    });
    if (!way) return;
    try {
      if (await (way === 'apiKey' ? withKey(chat, signal) : withChatGpt(chat, way, signal)))
        return chat.say('info', 'Signed in.');
    } catch (error) {
      chat.say('error', messageOf(error));
    }
  }
}

async function withKey({ panels, conversation }: ChatContext, signal: AbortSignal): Promise<boolean> {
  const question = { title: 'Paste your OpenAI API key', detail: 'Codex stores it; codexy does not.', secret: true };
  const apiKey = (await askText(panels, { ...question, signal }))?.trim();
  if (apiKey) await conversation.firstRun.signIn({ type: 'apiKey', apiKey });
  return Boolean(apiKey);
}

async function withChatGpt(chat: ChatContext, type: 'chatgpt' | 'chatgptDeviceCode', closing: AbortSignal) {
  const waiting = new AbortController();
  const stop = () => waiting.abort();
  closing.addEventListener('abort', stop);
  let heading: Heading = { title: 'Starting the sign-in…' };
  void chat.panels.show(
    () => ({
      handle: (input) => actionFor('menu', input) === 'cancel' && stop(),
      rows: (width, maxRows) => [
        ...headingRows(heading, width, maxRows - 1),
        ` ${hintRow([[KEYS.menu.cancel, 'cancel']], width)}`,
      ],
    }),
    { signal: waiting.signal },
  );
  function visit(url: string, code?: string): void {
    chat.print(({ width }) => exactRows(url, width).map((row) => link(paint.cyan(row), url)));
    heading = code
      ? { title: `Open the link above and enter ${code}`, detail: 'Never give this code to anyone else.' }
      : { title: 'Finish signing in in your browser', detail: 'If none has opened, open the link above.' };
    chat.panels.redraw();
    if (!code && /^https?:/.test(url)) openBrowser(url, chat.env);
  }
  try {
    await chat.conversation.firstRun.signIn({ type }, { signal: waiting.signal, visit });
    return !waiting.signal.aborted;
  } finally {
    closing.removeEventListener('abort', stop);
    stop();
  }
}
