import { openBrowser } from '../../base/browser.ts';
import { messageOf } from '../../base/errors.ts';
import { link, paint } from '../../terminal/style.ts';
import { isKeyOf } from '../kit/commands.ts';
import { Dialog, type Heading } from '../kit/dialog.tsx';
import { Hints } from '../kit/page.tsx';
import { exactRows } from '../kit/text-rows.ts';
import type { Needs } from './context.ts';
import { askText } from './panels/ask-text.tsx';
import { choose, MENU } from './panels/choose.tsx';

type Parts = Needs<'feed' | 'panels' | 'print' | 'say' | 'env'>;

const WAYS = [
  { label: 'ChatGPT, in the browser', description: 'Uses your plan', value: 'signInWithBrowser' },
  { label: 'ChatGPT, with a code', description: 'For a browser on another device', value: 'signInWithCode' },
  { label: 'API key', description: 'Billed by use', value: 'signInWithKey' },
] as const;

/** Offers the ways to sign in until one works or the user cancels. `signal` comes with an offer that nobody asked for. */
export async function askSignIn(chat: Parts, signal?: AbortSignal): Promise<void> {
  for (let unasked = Boolean(signal); ; unasked = false) {
    const way = await choose(chat.panels, {
      title: 'Sign in to Codex',
      detail: signal
        ? 'To look around with no account, quit and run `codexy demo`.'
        : 'Every task on this server will use the new sign-in. One that is waiting for the model just then fails.',
      choices: WAYS.filter(({ value }) => !chat.feed.missing[value]),
      signal,
      unasked,
      atStart: Boolean(signal),
    });
    if (!way) return;
    try {
      if (await (way === 'signInWithKey' ? withKey(chat, signal) : withChatGpt(chat, way, signal)))
        return chat.say('info', 'Signed in.');
    } catch (error) {
      chat.say('error', messageOf(error));
    }
  }
}

async function withKey({ panels, feed }: Needs<'feed' | 'panels'>, signal?: AbortSignal): Promise<boolean> {
  const question = { title: 'Paste your OpenAI API key', detail: 'Codex stores it; codexy does not.', secret: true };
  const apiKey = (await askText(panels, { ...question, signal }))?.trim();
  if (apiKey) await feed.call('signInWithKey', { apiKey });
  return Boolean(apiKey);
}

async function withChatGpt(chat: Parts, way: 'signInWithBrowser' | 'signInWithCode', closing?: AbortSignal) {
  const waiting = new AbortController();
  const stop = () => waiting.abort();
  closing?.addEventListener('abort', stop);
  let heading: Heading = { title: 'Starting the sign-in…' };
  void chat.panels.show(
    () => ({
      handle: (input) => isKeyOf(MENU.cancel, input) && stop(),
      view: () => (
        <Dialog {...heading}>
          <Hints indent={2} hints={[MENU.cancel]} />
        </Dialog>
      ),
    }),
    { signal: waiting.signal },
  );
  function progress(line: string): void {
    const [url = '', code] = line.split(' ');
    chat.print(({ width }) => exactRows(url, width).map((row) => link(paint.cyan(row), url)));
    heading = code
      ? { title: `Open the link above and enter ${code}`, detail: 'Never give this code to anyone else.' }
      : { title: 'Finish signing in in your browser', detail: 'If none has opened, open the link above.' };
    chat.panels.redraw();
    if (!code && /^https?:/.test(url)) openBrowser(url, chat.env);
  }
  try {
    await chat.feed.call(way, {}, { signal: waiting.signal, progress });
    return !waiting.signal.aborted;
  } finally {
    closing?.removeEventListener('abort', stop);
    stop();
  }
}
