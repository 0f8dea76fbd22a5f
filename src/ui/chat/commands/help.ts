import { type Binding, KEYS, keyOf } from '../../keys.ts';
import type { ChatContext } from '../context.ts';
import type { SlashCommand } from './command.ts';
import { type Field, reportRows } from './report-rows.ts';

const keyFields = (...scopes: Record<string, Binding>[]) =>
  scopes.flatMap((scope) => Object.values(scope)).map((binding): Field => [keyOf(binding), binding.help]);

/** The commands come last, where they stay in view. */
export function showHelp({ print }: ChatContext, commands: readonly SlashCommand[]): void {
  print(({ width }) => reportRows('Editing', keyFields(KEYS.field, KEYS.composer), width));
  print(({ width }) => reportRows('Keys', keyFields(KEYS.chat, KEYS.settings, KEYS.window), width));
  print(({ width }) =>
    reportRows(
      'Commands',
      commands.map(({ name, help }) => [`/${name}`, help]),
      width,
    ),
  );
}
