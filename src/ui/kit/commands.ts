import type { Input } from '../../terminal/input.ts';
import { SUSPEND_KEY } from '../../terminal/key-names.ts';

/** One thing that a user can ask for. Keys, `/`, help, footers and the manual all read these rows. */
export interface Command<Context = never> {
  /** `[keys]` in the settings replaces them. */
  keys?: readonly string[];
  readonly slash?: string;
  readonly help: string;
  /** Where its keys do less than its slash name. */
  readonly keyHelp?: string;
  /** Its word in a footer. */
  readonly hint?: string | ((context: Context) => string | false | undefined);
  /** Whether its keys apply now. If not, they go on to whatever comes next, and no footer shows it. */
  readonly when?: (context: Context) => unknown;
  /** `argument` is what follows the slash name, and `nth` says which of its keys was pressed. */
  readonly run: (context: Context, argument: string, nth: number) => unknown;
}

export type Commands<Context = never> = Record<string, Command<Context>>;

/** Declares the commands of one place. */
export const commands =
  <Context>() =>
  <Name extends string>(rows: Record<Name, Command<Context>>) =>
    rows;

export const isKeyOf = ({ keys }: Pick<Command, 'keys'>, input: Input) =>
  input.kind === 'key' && keys?.includes(input.name) === true;

/** Runs the first command that applies and has this key. Gives its work, or else whether there was one. */
export function press<Context>(
  context: Context,
  input: Input,
  ...tables: Commands<Context>[]
): Promise<unknown> | boolean {
  const command = tables
    .flatMap((table) => Object.values(table))
    .find((each) => isKeyOf(each, input) && (!each.when || each.when(context)));
  const work = command?.run(context, '', command.keys?.findIndex((key) => isKeyOf({ keys: [key] }, input)) ?? 0);
  return work instanceof Promise ? work : command !== undefined;
}

/** A draft that is `/name` and perhaps an argument. `command` is missing where the table has no such name. */
export function parseSlash<Context>(
  draft: string,
  table: Commands<Context>,
): { name: string; argument: string; command?: Command<Context> } | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(draft.trimEnd()) ?? [];
  return name ? { name, argument, command: Object.values(table).find(({ slash }) => slash === name) } : undefined;
}

const LABELS: Record<string, string> = { escape: 'Esc', pageup: 'PgUp', pagedown: 'PgDn', ' ': 'Space' };

/** A key as people write it: `Ctrl+J`, `Esc`, `y`. */
export function keyLabel(name: string): string {
  if (name.length === 1) return LABELS[name] ?? name;
  return name.replace(/[a-z]+/g, (word) => LABELS[word] ?? word.replace(/./, (first) => first.toUpperCase()));
}

/** The label of a command's first key. */
export const keyOf = ({ keys }: Pick<Command, 'keys'>) => (keys?.[0] ? keyLabel(keys[0]) : '(no key)');

/** The terminal takes this key before any page, so it cannot be rebound. */
export const WINDOW = { suspend: { keys: [SUSPEND_KEY], help: 'Suspend codexy, on any page; `fg` brings it back' } };

/** A key this soon after the screen changed may have been on its way before anyone saw the change. */
export const REACTION_MS = 500;
