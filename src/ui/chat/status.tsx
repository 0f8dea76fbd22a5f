import { count, formatSeconds } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { workOf } from '../../thread/activity.ts';
import { CHECKPOINT_STATUS, type Item, isProse, runningTurn, type Thread, type Turn } from '../../thread/model.ts';
import { changeLabel } from '../kit/change-labels.ts';
import { keyOf } from '../kit/commands.ts';
import { Rows, useWindow } from '../kit/rows.tsx';
import { DOT } from '../kit/text-rows.ts';
import type { Chat } from './chat.ts';
import { CHAT } from './commands/table.ts';
import { type ChatState, isReadOnly, workingTurn } from './context.ts';
import { noticeRows } from './transcript/item-rows.ts';
import { livePlanRows, openPlan } from './transcript/plan-rows.ts';

/** A longer list shows its end and a count, so the composer keeps its place in a small window. */
const LIST_ROWS = 3;

const brief = (text: string, width: number) => safeLine(text.slice(0, 2 * width));

function listRows(lines: readonly string[], width: number): string[] {
  const shown = lines.length > LIST_ROWS ? lines.slice(1 - LIST_ROWS) : lines;
  const more = shown.length < lines.length ? [paint.dim(`  … ${lines.length - shown.length} more`)] : [];
  return [...more, ...shown].map((line) => truncate(line, width));
}

const READING: Record<string, [state: string, sendKey: string]> = {
  thread_held: ['Another program has this thread, and you are following it.', 'offers to queue a message or to fork.'],
  thread_archived: ['This thread is archived or in the bin.', 'offers to restore it.'],
  thread_free: ['The other program has let go of this thread.', 'takes it over.'],
};

/** Why nothing can be sent. */
function linkRows(state: ChatState, width: number): string[] {
  const { problem, recovery, signedOut, thread } = state;
  const warn = (text: string) => noticeRows('warning', text, width);
  const send = keyOf(CHAT.send);
  const signIn = `Nobody is signed in to Codex. ${send} signs in. To look around with no account, quit and run \`codexy demo\`.`;
  const unknown = runningTurn(thread) ? ' How the turn went on is not known yet.' : '';
  if (problem?.code === 'server_silent')
    return warn(`${problem.message}\nYour text is kept. What is on its way goes on when it answers.`);
  if (recovery === 'trying' && problem?.code.startsWith('host_')) return warn(`${problem.message} Reconnecting…`);
  if (recovery === 'trying') return warn(`The link to the Codex server broke. Reconnecting…${unknown}`);
  if (recovery === 'stopped')
    return warn(`The Codex server was shut down. Your draft is kept. ${send} starts it again.`);
  if (!problem) return signedOut ? warn(signIn) : [];
  if (isReadOnly(state)) return warn(READING[problem.code]?.join(` ${send} `) ?? problem.message);
  const gaveUp = recovery === 'gaveUp' ? `The server keeps failing, so codexy has stopped trying.${unknown}\n` : '';
  return noticeRows('error', `${gaveUp}${problem.message}\nYour draft is kept. ${send} tries again.`, width);
}

function subagentRows(subagents: readonly { name?: string; item?: Item }[], width: number): string[] {
  const lines = subagents.map(
    ({ name = 'Subagent', item }) =>
      `  ${paint.cyan('◦')} ${brief(name, width)} ${paint.dim(brief(activityOf(item), width))}`,
  );
  return listRows(lines, width);
}

function activityOf(item: Item | undefined): string {
  const work = item && !isProse(item) && workOf(item);
  return work ? `is ${work.replace(/^./, (first) => first.toLowerCase())}` : 'is working';
}

function backgroundRows(amount: number, width: number): string[] {
  if (amount === 0) return [];
  return [paint.dim(truncate(`• ${count(amount, 'background command')} running · /ps to list · /stop to end`, width))];
}

function historyRows(doing: 'loading' | 'printing' | undefined, width: number): string[] {
  if (!doing) return [];
  const words = `${doing === 'loading' ? 'Loading' : 'Printing'} the history`;
  return [truncate(`${paint.cyan('•')} ${words} ${paint.dim(`(${keyOf(CHAT.interrupt)} to stop)`)}`, width)];
}

function limitRows(until: string | undefined, width: number): string[] {
  if (!until) return [];
  return noticeRows('warning', `Going on when the limit resets, at ${until} · ${keyOf(CHAT.interrupt)} cancels`, width);
}

interface Waiting {
  readonly sent: readonly string[];
  readonly queued: readonly string[];
  readonly isSteering: boolean;
  readonly isIdle: boolean;
  readonly hasDraft: boolean;
}

function waitingRows({ sent, queued, isSteering, isIdle, hasDraft }: Waiting, width: number): string[] {
  const group = (title: string | false, texts: readonly string[]) => {
    if (texts.length === 0) return [];
    const lines = texts.map((text) => paint.dim(`  ↳ ${brief(text, width) || '[Image]'}`));
    return [...(title ? [truncate(title, width)] : []), ...listRows(lines, width)];
  };
  const { interrupt, takeBack, send } = CHAT;
  const start = hasDraft ? 'waits for your message' : `${keyOf(send)} starts the next`;
  const next = isIdle && sent.length === 0 ? `${start} · ` : '';
  return [
    ...group(isSteering && `• Steering ${paint.dim(`(${keyOf(interrupt)} interrupts and brings it back)`)}`, sent),
    ...group(`• Queued ${paint.dim(`(${next}${keyOf(takeBack)} edits the last)`)}`, queued),
  ];
}

const NOTICE_ROWS = 8;
const PLAN_ROWS = 7;

/** The rows above the composer: what is going on, and what went wrong. */
export function Status({ chat }: { chat: Chat }) {
  const { columns: width, rows: height } = useWindow();
  const state = chat.parts.feed.get();
  const { failure } = chat.notes.get();
  const turn = state.problem ? undefined : workingTurn(state);
  const textsOf = (way: string) => chat.outbox.sending.get().flatMap((one) => (one.way === way ? [one.text] : []));
  // The queue may list a message before the outbox has let go of it.
  const listed = state.queue.map(({ text }) => text);
  const queued = [...listed, ...textsOf('queue').filter((text) => !listed.includes(text))];
  const isSteering = turn !== undefined && turn.items.length > 0;
  const isUnread = state.thread.approvals.length > 0 && !chat.panels.guard.hasPrompt;
  const plan = turn && openPlan(turn);
  const history = chat.parts.wholeHistory.doing.get();
  const rows = [
    ...(turn ? [workingRow(state.thread, turn, width, !history)] : []),
    ...historyRows(history, width),
    ...(plan ? livePlanRows(plan, width, Math.max(1, Math.min(PLAN_ROWS, Math.floor(height / 5)))) : []),
    ...subagentRows(state.subagents, width),
    ...backgroundRows(state.backgroundCommands, width),
    ...limitRows(chat.limitWait.until.get(), width),
    ...(isUnread
      ? noticeRows('warning', 'Codex has a request. It is asked once all of it has been printed.', width)
      : []),
    ...linkRows(state, width).slice(0, NOTICE_ROWS),
    ...(failure ? noticeRows('error', failure, width).slice(0, NOTICE_ROWS) : []),
    ...waitingRows(
      {
        sent: textsOf('send'),
        queued,
        isSteering,
        isIdle: state.link === 'connected' && !turn,
        hasDraft: chat.composer.text !== '',
      },
      width,
    ),
  ];
  return <Rows rows={rows} />;
}

/** What holds the turn up, or else the title of the reasoning that led to what it does now. */
export function doingOf({ delays = {} }: Thread, { items }: Turn): string {
  const thought = items.findLast((item) => item.kind === 'user' || (item.kind === 'reasoning' && workOf(item)));
  // After a turn's first request the hook has nothing to do, and its words would only flash.
  const isSaving = items.every(({ kind }) => kind === 'user' || kind === 'context');
  const delay = Object.values(delays).findLast((text) => isSaving || text !== CHECKPOINT_STATUS);
  return delay || (thought && workOf(thought)) || 'Working';
}

function workingRow(thread: Thread, turn: Turn, width: number, hasKey: boolean): string {
  const { startedAt, patched } = turn;
  const seconds = startedAt && Math.max(0, Math.floor((Date.now() - startedAt) / 1000));
  const details = [seconds !== undefined && formatSeconds(seconds), hasKey && `${keyOf(CHAT.interrupt)} to interrupt`];
  const size = patched?.files ? `${DOT}${changeLabel(patched)}` : '';
  const ending = paint.dim(`(${details.filter(Boolean).join(' · ')})`) + size;
  const doing = truncate(brief(doingOf(thread, turn), width), Math.max(12, width - 3 - textWidth(ending)));
  return `${paint.cyan(Math.floor(Date.now() / 1000) % 2 ? '◦' : '•')} ${doing} ${ending}`;
}
