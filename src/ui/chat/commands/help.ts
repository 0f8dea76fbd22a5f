import { FIELD } from '../../field/text-field.ts';
import { type Command, type Commands, keyOf, WINDOW } from '../../kit/commands.ts';
import { COMPOSER } from '../composer/composer-input.ts';
import type { Needs } from '../context.ts';
import { type Field, reportRows } from './report-rows.ts';

const keyFields = (...tables: Record<string, Pick<Command, 'keys' | 'help'>>[]) =>
  tables
    .flatMap((table) => Object.values(table))
    .flatMap((command): Field[] => (command.keys?.length ? [[keyOf(command), command.help]] : []));

/** The commands come last, where they stay in view. */
export function showHelp({ print }: Needs<'print'>, chat: Commands): void {
  const named = Object.values(chat).flatMap(({ slash, help }): Field[] => (slash ? [[`/${slash}`, help]] : []));
  print(({ width }) => reportRows('Editing', keyFields(FIELD, COMPOSER), width));
  print(({ width }) => reportRows('Keys', keyFields(chat, WINDOW), width));
  print(({ width }) => reportRows('Commands', named, width));
}
