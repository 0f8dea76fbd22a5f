import { paint } from '../../terminal/style.ts';
import { fit } from '../../terminal/width.ts';
import { KEYS, keyLabel } from '../keys.ts';
import { hang, proseRows } from '../text-rows.ts';
import type { View } from './transcript/view.ts';

export interface SlashCommand {
  readonly name: string;
  readonly help: string;
  run(chat: ChatControls, argument: string): void | Promise<void>;
}

/** What a command can do to the chat. */
export interface ChatControls {
  print(draw: (view: View) => string[]): void;
  showWholeHistory(): Promise<void>;
  showSource(): void;
  showAgents(): Promise<void>;
  /** `call` is the number beside a tool call, as the user wrote it, or `latest`. */
  showTrajectory(call?: string): Promise<void>;
  quit(): void;
}

/** Every slash command. Dispatch, help and the manual read this table. */
export const COMMANDS: readonly SlashCommand[] = [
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
    run: (chat) => chat.showSource(),
  },
  { name: 'help', help: 'List the keys and commands', run: (chat) => chat.print(({ width }) => helpRows(width)) },
  { name: 'exit', help: 'Quit, and leave the task running', run: (chat) => chat.quit() },
];

/** The command that a draft calls. A draft that only starts with a slash, such as a path, is a message. */
export function parseCommand(draft: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(draft.trimEnd()) ?? [];
  return name ? { name, argument } : undefined;
}

function helpRows(width: number): string[] {
  const keys = [...Object.values(KEYS.chat), KEYS.field.newline, KEYS.field.undo];
  const lines = [
    ...keys.map(({ keys, help }) => [keyLabel(keys[0]), help] as const),
    ...COMMANDS.map(({ name, help }) => [`/${name}`, help] as const),
  ];
  return lines.flatMap(([label, help]) =>
    hang(`  ${paint.cyan(fit(label, 12))}`, proseRows(help, width - 14), ' '.repeat(14)),
  );
}
