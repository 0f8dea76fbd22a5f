import { Text, useAnimation } from 'ink';
import { paint } from '../../terminal/style.ts';
import { runningTurn } from '../../thread/model.ts';
import { formatSeconds } from '../format.ts';
import { KEYS, keyOf } from '../keys.ts';
import { useStore } from '../use-store.ts';
import type { Chat } from './chat.ts';
import { backgroundRows, linkRows, subagentRows, waitingRows } from './status-rows.ts';
import { isReadOnly, readOnlyRows } from './threads/access-rows.ts';
import { noticeRows } from './transcript/item-rows.ts';

const SIGN_IN =
  'Nobody is signed in to Codex. Enter signs in. To look around with no account, quit and run `codexy demo`.';
const NOTICE_ROWS = 8;

/** The rows above the composer: what is going on, and what went wrong. */
export function Status({ chat, width }: { chat: Chat; width: number }) {
  const { failure } = useStore(chat.state);
  const sending = useStore(chat.outbox.sending);
  const { state, queue, sideWork, reconnector } = chat.conversation;
  const entries = useStore(queue.entries);
  const subagents = useStore(sideWork.subagents);
  const commands = useStore(sideWork.backgroundCommands);
  const recovery = useStore(reconnector.recovery);
  const isUp = useStore(state, ({ link }) => link === 'connected');
  const isNew = useStore(state, ({ thread }) => runningTurn(thread)?.items.length === 0);
  const problem = useStore(state, (now) => now.problem);
  const signedOut = useStore(state, (now) => now.signedOut);
  const startedAt = useStore(state, ({ thread }) => runningTurn(thread)?.startedAt);
  const working = useStore(state, ({ thread }) => runningTurn(thread) !== undefined);

  const notices = [
    ...(isReadOnly(problem) ? readOnlyRows(problem, width) : linkRows(problem, recovery, width)),
    ...(signedOut && !problem ? noticeRows('warning', SIGN_IN, width) : []),
    ...(failure ? noticeRows('error', failure, width) : []),
  ].slice(0, NOTICE_ROWS);
  const textsOf = (way: string) => sending.filter((one) => one.way === way).map(({ text }) => text);
  // The queue may list a message before the outbox has let go of it.
  const listed = entries.map(({ text }) => text);
  const queued = [...listed, ...textsOf('enqueue').filter((text) => !listed.includes(text))];
  const rows = [
    ...subagentRows(subagents, width),
    ...backgroundRows(commands, width),
    ...notices,
    ...waitingRows({ sent: textsOf('send'), queued, isSteering: working && !isNew, isIdle: isUp && !working }, width),
  ];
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
