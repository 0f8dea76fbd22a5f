import { paint } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { KEYS, keyLabel } from '../../keys.ts';
import { hang, proseRows } from '../../text-rows.ts';
import type { SlashCommand } from './command.ts';
import { showSource } from './source.ts';

/** Every slash command. Dispatch, help and the manual read this table. */
export const COMMANDS: readonly SlashCommand[] = [
  { name: 'new', help: 'Start a new thread', run: (chat) => chat.leave('new') },
  {
    name: 'clear',
    help: 'Clear the screen and the scrollback, and start a new thread',
    run: (chat) => chat.leave('clear'),
  },
  {
    name: 'resume',
    help: 'Open another thread, by name or from a list',
    run: async (chat, thread) => (await import('../threads/commands.ts')).resume(chat, thread),
  },
  {
    name: 'fork',
    help: 'Go on in a copy of this thread',
    run: async (chat) => (await import('../threads/commands.ts')).fork(chat),
  },
  {
    name: 'rename',
    help: 'Name this thread',
    run: async (chat, name) => (await import('../threads/commands.ts')).rename(chat, name),
  },
  { name: 'agents', help: 'Open the agents page', run: (chat) => chat.showAgents() },
  {
    name: 'trajectory',
    help: 'Open the trajectory; with a number, at that tool call',
    run: (chat, call) => chat.showTrajectory(call || undefined),
  },
  { name: 'history', help: 'Print the whole thread, from its first turn', run: (chat) => chat.showWholeHistory() },
  {
    name: 'source',
    help: 'Print the last answer as the model wrote it, with its TeX',
    run: showSource,
  },
  { name: 'help', help: 'List the keys and commands', run: (chat) => chat.print(({ width }) => helpRows(width)) },
  { name: 'exit', help: 'Quit, and leave the task running', run: (chat) => chat.leave('quit') },
];

function helpRows(width: number): string[] {
  const keys = [...Object.values(KEYS.chat), ...Object.values(KEYS.composer), KEYS.field.newline, KEYS.field.undo];
  const lines = [
    ...keys.map(({ keys, help }) => [keyLabel(keys[0]), help] as const),
    ...COMMANDS.map(({ name, help }) => [`/${name}`, help] as const),
  ];
  return lines.flatMap(([label, help]) =>
    hang(`  ${paint.cyan(fit(label, 12))}`, proseRows(help, width - 14), ' '.repeat(14)),
  );
}
