import { paint } from '../../terminal/style.ts';
import type { Turn } from '../../thread/model.ts';
import { formatSeconds } from '../format.ts';
import { keyOf } from '../kit/commands.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import type { Chat } from './chat.ts';
import { CHAT } from './commands/table.ts';
import { workingTurn } from './context.ts';
import { backgroundRows, linkRows, subagentRows, waitingRows } from './status-rows.ts';
import { noticeRows } from './transcript/item-rows.ts';

const NOTICE_ROWS = 8;

/** The rows above the composer: what is going on, and what went wrong. */
export function Status({ chat }: { chat: Chat }) {
  const width = useWindow().columns;
  const state = chat.parts.feed.get();
  const { failure } = chat.notes.get();
  const turn = state.problem ? undefined : workingTurn(state);
  const textsOf = (way: string) => chat.outbox.sending.get().flatMap((one) => (one.way === way ? [one.text] : []));
  // The queue may list a message before the outbox has let go of it.
  const listed = state.queue.map(({ text }) => text);
  const queued = [...listed, ...textsOf('queue').filter((text) => !listed.includes(text))];
  const isSteering = turn !== undefined && turn.items.length > 0;
  const isUnread = state.thread.approvals.length > 0 && !chat.panels.guard.hasPrompt;
  const rows = [
    ...(turn ? [workingRow(turn)] : []),
    ...subagentRows(state.subagents, width),
    ...backgroundRows(state.backgroundCommands, width),
    ...(isUnread
      ? noticeRows('warning', 'Codex has a request. It is asked once all of it has been printed.', width)
      : []),
    ...linkRows(state, width).slice(0, NOTICE_ROWS),
    ...(failure ? noticeRows('error', failure, width).slice(0, NOTICE_ROWS) : []),
    ...waitingRows({ sent: textsOf('send'), queued, isSteering, isIdle: state.link === 'connected' && !turn }, width),
  ];
  return <Rows rows={rows} />;
}

function workingRow({ startedAt }: Turn): string {
  const seconds = startedAt && Math.max(0, Math.floor((Date.now() - startedAt) / 1000));
  const details = [seconds !== undefined && formatSeconds(seconds), `${keyOf(CHAT.interrupt)} to interrupt`];
  return `${paint.cyan(Math.floor(Date.now() / 1000) % 2 ? '◦' : '•')} Working ${paint.dim(`(${details.filter(Boolean).join(' · ')})`)}`;
}
