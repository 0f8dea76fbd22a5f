// What an exit code means to a reader.
import { type Look, looksOf } from './exploring.ts';
import type { Item, ItemOf, Turn } from './model.ts';

type Command = ItemOf<'command'>;

const SIGNALLED = 129;
const QUOTED = /'[^']*'|"[^"]*"/g;
/** One pipeline, whose exit code is that of the search at its end. */
const ENDS_IN_SEARCH = /^(?:[^|;&\n]+\|)*\s*(?:rg|[ef]?grep|git grep)\s[^|;&\n]*$/;
const COMPLAINT = /^\w+: .{0,500}(?:No such file|Permission denied|[Ii]s a directory|can't read)/m;
/** What narrows a run of tests down: options, and what names a file or a test in one. */
const NARROWING = /^(?:-\S*|\S*(?:[/.]|::)\S*)(?: [^|;&]*)?$/;

const isSearch = ({ kind }: Look) => kind === 'search';

/** The model went on while it ran, and nothing says how it ended. */
export const isLeftRunning = ({ state, exitCode }: Command) => state === 'completed' && exitCode === undefined;

/** A search exits with 1 when nothing matches, and says nothing. Reads beside it in a chain may have printed. */
export function foundNothing({ command, exitCode, output }: Command): boolean {
  if (exitCode !== 1 || command.length > 2000) return false;
  const looks = looksOf(command);
  if (looks && looks.length > 1) return looks.some(isSearch) && !COMPLAINT.test(output);
  return output.trim() === '' && ENDS_IN_SEARCH.test(command.trim().replace(QUOTED, 'x').replaceAll('2>&1', ''));
}

/** What an item looked at, if that is all it did and every look is known to have been made. */
export function looksAt(item: Item): readonly Look[] | undefined {
  if (item.kind !== 'command' || item.byUser || item.decision || item.inputs?.some(Boolean)) return undefined;
  const proven = looksOf(item.command);
  if (!proven || (proven.length > 1 && COMPLAINT.test(item.output))) return undefined;
  const endsInVain = foundNothing(item) && proven.findIndex(isSearch) === proven.length - 1;
  if (item.state !== 'running' && item.state !== 'completed' && !endsInVain) return undefined;
  // The engine names one path for each look, and takes `cat a | tee b` for a read.
  return proven.some(({ paths }) => paths.length > 1) ? proven : (item.looks ?? proven);
}

/** Equal for two runs of one command. */
export const commandKey = ({ cwd, command }: Command) =>
  `${cwd} ${command
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ 2>&1$/, '')}`;

/** Whether the command with this key does all that the earlier one did. */
export const coversCommand = (key: string, earlier: string) =>
  earlier === key || (earlier.startsWith(`${key} `) && NARROWING.test(earlier.slice(key.length + 1)));

/**
 * The commands that failed and did not pass later, as the same command or a wider one: `pytest` after `pytest a.py`.
 * A look that found no file says nothing about the work.
 */
export function standingFailures({ items, state }: Turn): Command[] {
  const failing = new Map<string, Command>();
  for (const item of items) {
    // An interrupt kills the commands that run, which leaves them a signal's code or none.
    if (item.kind !== 'command' || (state === 'interrupted' && (item.exitCode ?? SIGNALLED) >= SIGNALLED)) continue;
    const key = commandKey(item);
    if (item.exitCode === 0) {
      for (const earlier of failing.keys()) if (coversCommand(key, earlier)) failing.delete(earlier);
    } else if (item.state === 'failed' && (item.exitCode ?? 1) > 0 && !foundNothing(item) && !looksOf(item.command)) {
      failing.set(key, item);
    }
  }
  return [...failing.values()];
}
