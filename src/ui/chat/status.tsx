import { Text, useAnimation } from 'ink';
import { messageOf } from '../../base/errors.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { truncate } from '../../terminal/width.ts';
import { runningTurn } from '../../thread/model.ts';
import { formatSeconds } from '../format.ts';
import { KEYS, keyOf } from '../keys.ts';
import { useStore } from '../use-store.ts';
import type { Chat } from './chat.ts';
import { noticeRows } from './transcript/item-rows.ts';

const SIGN_IN =
  'Nobody is signed in to Codex. Run `codexy login` in another window, then press Enter here. ' +
  'To look around with no account, quit and run `codexy demo`.';
const NOTICE_ROWS = 8;
const SENDING_SHOWN = 3;

/** The rows above the composer: what is going on, and what went wrong. */
export function Status({ chat, width }: { chat: Chat; width: number }) {
  const { failure } = useStore(chat.state);
  const sending = useStore(chat.outbox.sending);
  const { state } = chat.conversation;
  const problem = useStore(state, (now) => now.problem);
  const signedOut = useStore(state, (now) => now.signedOut);
  const startedAt = useStore(state, ({ thread }) => runningTurn(thread)?.startedAt);
  const working = useStore(state, ({ thread }) => runningTurn(thread) !== undefined);

  const rows = [
    ...(problem ? noticeRows('error', `${messageOf(problem)}\nYour draft is kept. Enter tries again.`, width) : []),
    ...(signedOut && !problem ? noticeRows('warning', SIGN_IN, width) : []),
    ...(failure ? noticeRows('error', failure, width) : []),
  ].slice(0, NOTICE_ROWS);
  for (const { text } of sending.slice(-SENDING_SHOWN)) {
    rows.push(paint.dim(truncate(`  ↳ ${safeLine(text.slice(0, 2 * width))}`, width)));
  }
  return (
    <>
      {working && <Working startedAt={startedAt} />}
      {rows.length > 0 && <Text>{rows.join('\n')}</Text>}
    </>
  );
}

function Working({ startedAt }: { startedAt: number | undefined }) {
  const { frame } = useAnimation({ interval: 1000 });
  const seconds = startedAt && Math.max(0, Math.floor((Date.now() - startedAt) / 1000));
  const details = [seconds !== undefined && formatSeconds(seconds), `${keyOf(KEYS.chat.interrupt)} to interrupt`];
  return (
    <Text wrap="truncate">
      {paint.cyan(frame % 2 ? '◦' : '•')} Working {paint.dim(`(${details.filter(Boolean).join(' · ')})`)}
    </Text>
  );
}
