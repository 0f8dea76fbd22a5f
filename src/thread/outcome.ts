// What an exit code means to a reader.
import { looksOf } from './exploring.ts';
import type { Item, ItemOf, Turn } from './model.ts';

const LAST_IS_SEARCH = /(?:^|[|;&\n])\s*(?:rg|[ef]?grep|git grep)\s(?:'[^']*'|"[^"]*"|[^|;&\n'"])*$/;
const COMPLAINT = /^\w+: .*(?:No such file|Permission denied|[Ii]s a directory|can't read)/m;

const SIGNALLED = 129;

/** A search exits with 1 when nothing matches, and says nothing. Reads before it in a chain may have printed. */
export function foundNothing({ command, exitCode, output }: ItemOf<'command'>): boolean {
  if (exitCode !== 1 || command.length > 2000 || !LAST_IS_SEARCH.test(command.trim())) return false;
  return output.trim() === '' || ((looksOf(command)?.length ?? 0) > 1 && !COMPLAINT.test(output));
}

/** What an item looked at, if that is all it did and it went well. The engine names it where it can. */
export function looksAt(item: Item) {
  if (item.kind !== 'command' || item.byUser || item.decision || item.inputs?.some(Boolean)) return undefined;
  const proven =
    item.state === 'running' || item.state === 'completed' || foundNothing(item) ? looksOf(item.command) : undefined;
  // The engine names one path for each look, and takes `cat a | tee b` for a read.
  return proven && (proven.some(({ paths }) => paths.length > 1) ? proven : (item.looks ?? proven));
}

/**
 * The commands that failed and did not pass later, as the same command or a wider one: `pytest` after `pytest a.py`.
 * A look that found no file says nothing about the work.
 */
export function standingFailures({ items, state }: Turn): ItemOf<'command'>[] {
  const failing = new Map<string, ItemOf<'command'>>();
  for (const item of items) {
    // An interrupt kills the commands that run, which leaves them a signal's code or none.
    if (item.kind !== 'command' || (state === 'interrupted' && (item.exitCode ?? SIGNALLED) >= SIGNALLED)) continue;
    const key = `${item.cwd} ${item.command
      .trim()
      .replace(/\s+/g, ' ')
      .replace(/ 2>&1$/, '')} `;
    if (item.exitCode === 0) {
      for (const earlier of failing.keys()) if (earlier.startsWith(key)) failing.delete(earlier);
    } else if (item.state === 'failed' && (item.exitCode ?? 1) > 0 && !foundNothing(item) && !looksOf(item.command))
      failing.set(key, item);
  }
  return [...failing.values()];
}
