import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { truncate } from '../../terminal/width.ts';
import { type Item, runningTurn } from '../../thread/model.ts';
import { keyOf } from '../kit/commands.ts';
import { CHAT } from './commands/table.ts';
import { type ChatState, isReadOnly } from './context.ts';
import { noticeRows } from './transcript/item-rows.ts';

/** A longer list shows its end and a count, so the composer keeps its place in a small window. */
const LIST_ROWS = 3;

const brief = (text: string, width: number) => safeLine(text.slice(0, 2 * width));

function listRows(lines: readonly string[], width: number): string[] {
  const shown = lines.length > LIST_ROWS ? lines.slice(1 - LIST_ROWS) : lines;
  const more = shown.length < lines.length ? [paint.dim(`  … ${lines.length - shown.length} more`)] : [];
  return [...more, ...shown].map((line) => truncate(line, width));
}

const SIGN_IN =
  'Nobody is signed in to Codex. Enter signs in. To look around with no account, quit and run `codexy demo`.';
const READING: Record<string, string> = {
  thread_held: 'Another program has this thread, and you are following it. Enter offers to queue a message or to fork.',
  thread_archived: 'This thread is archived or in the bin. Enter offers to restore it.',
};

/** Why nothing can be sent. */
export function linkRows(state: ChatState, width: number): string[] {
  const { problem, recovery, signedOut, thread } = state;
  const warn = (text: string) => noticeRows('warning', text, width);
  const unknown = runningTurn(thread) ? ' How the turn went on is not known yet.' : '';
  if (problem?.code === 'server_silent')
    return warn(`${problem.message}\nYour text is kept, and codexy goes on when it answers.`);
  if (recovery === 'trying') return warn(`The link to the Codex server broke. Reconnecting…${unknown}`);
  if (recovery === 'stopped') return warn('The Codex server was shut down. Your draft is kept. Enter starts it again.');
  if (!problem) return signedOut ? warn(SIGN_IN) : [];
  if (isReadOnly(state)) return warn(READING[problem.code] ?? problem.message);
  const gaveUp = recovery === 'gaveUp' ? `The server keeps failing, so codexy has stopped trying.${unknown}\n` : '';
  return noticeRows('error', `${gaveUp}${problem.message}\nYour draft is kept. Enter tries again.`, width);
}

export function subagentRows(subagents: readonly { name?: string; item?: Item }[], width: number): string[] {
  const lines = subagents.map(
    ({ name = 'Subagent', item }) =>
      `  ${paint.cyan('◦')} ${brief(name, width)} ${paint.dim(brief(activityOf(item), width))}`,
  );
  return listRows(lines, width);
}

function activityOf(item: Item | undefined): string {
  switch (item?.kind) {
    case 'command':
      return `is running ${item.command}`;
    case 'patch':
      return `is editing ${item.changes.map(({ path }) => path.split('/').at(-1)).join(', ')}`;
    case 'tool':
      return `is calling ${item.name}`;
    case 'search':
      return `is searching ${item.query}`;
    case 'subagent':
      return 'is working with subagents';
    case 'reasoning':
      return 'is thinking';
    case 'assistant':
      return 'is writing';
    default:
      return 'is working';
  }
}

export function backgroundRows(count: number, width: number): string[] {
  if (count === 0) return [];
  const commands = count === 1 ? '1 background command' : `${count} background commands`;
  return [paint.dim(truncate(`• ${commands} running · /ps to list · /stop to end`, width))];
}

export interface Waiting {
  readonly sent: readonly string[];
  readonly queued: readonly string[];
  readonly isSteering: boolean;
  readonly isIdle: boolean;
}

export function waitingRows({ sent, queued, isSteering, isIdle }: Waiting, width: number): string[] {
  const group = (title: string | false, texts: readonly string[]) => {
    if (texts.length === 0) return [];
    const lines = texts.map((text) => paint.dim(`  ↳ ${brief(text, width) || '[Image]'}`));
    return [...(title ? [truncate(title, width)] : []), ...listRows(lines, width)];
  };
  const { interrupt, takeBack, send } = CHAT;
  const next = isIdle && sent.length === 0 ? `${keyOf(send)} starts the next · ` : '';
  return [
    ...group(isSteering && `• Steering ${paint.dim(`(${keyOf(interrupt)} interrupts and brings it back)`)}`, sent),
    ...group(`• Queued ${paint.dim(`(${next}${keyOf(takeBack)} edits the last)`)}`, queued),
  ];
}
