import { messageOf } from '../../base/errors.ts';
import type { Recovery } from '../../bridge/live/reconnector.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { truncate } from '../../terminal/width.ts';
import type { Item } from '../../thread/model.ts';
import { KEYS, keyOf } from '../keys.ts';
import { noticeRows } from './transcript/item-rows.ts';

/** A longer list shows its end and a count, so the composer keeps its place in a small window. */
const LIST_ROWS = 3;

const brief = (text: string, width: number) => safeLine(text.slice(0, 2 * width));

function listRows(lines: readonly string[], width: number): string[] {
  const shown = lines.length > LIST_ROWS ? lines.slice(1 - LIST_ROWS) : lines;
  const more = shown.length < lines.length ? [paint.dim(`  … ${lines.length - shown.length} more`)] : [];
  return [...more, ...shown].map((line) => truncate(line, width));
}

export function linkRows(problem: unknown, recovery: Recovery, width: number): string[] {
  if (recovery === 'trying') return noticeRows('warning', 'The Codex server stopped. Reconnecting…', width);
  if (recovery === 'stopped')
    return noticeRows('warning', 'The Codex server was shut down. Your draft is kept. Enter starts it again.', width);
  if (!problem) return [];
  const gaveUp = recovery === 'gaveUp' ? 'The server keeps failing, so codexy has stopped trying.\n' : '';
  return noticeRows('error', `${gaveUp}${messageOf(problem)}\nYour draft is kept. Enter tries again.`, width);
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
  const { interrupt, takeBack, send } = KEYS.chat;
  const next = isIdle && sent.length === 0 ? `${keyOf(send)} starts the next · ` : '';
  return [
    ...group(isSteering && `• Steering ${paint.dim(`(${keyOf(interrupt)} interrupts and brings it back)`)}`, sent),
    ...group(`• Queued ${paint.dim(`(${next}${keyOf(takeBack)} edits the last)`)}`, queued),
  ];
}
