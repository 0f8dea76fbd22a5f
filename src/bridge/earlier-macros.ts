import { type EarlierMessage, messagesBefore } from '../codex/rollouts/earlier-messages.ts';
import type { Reading } from '../codex/rollouts/read.ts';
import { DEFINING_WORDS, type Macros, mayDefine } from '../math/macros.ts';
import type { Item } from '../thread/model.ts';

const found = new WeakMap<Reading, Promise<EarlierMessage[]>>();

/**
 * The macros of the part of a thread that `reading` has not loaded, and then of `skipped`. That part is read once.
 * Where it cannot be, formulas show their macros by name.
 */
export async function earlierMacros(
  reading: Reading | undefined,
  skipped: readonly Item[] = [],
  signal?: AbortSignal,
): Promise<Macros | undefined> {
  const cursor = reading?.earlier;
  if (cursor && !found.has(reading))
    found.set(
      reading,
      messagesBefore(cursor, DEFINING_WORDS, signal).catch(() => []),
    );
  const isLoaded = ({ path, offset }: EarlierMessage) => {
    for (let later = cursor?.segment.next; later; later = later.next) if (later.path === path) return true;
    return path === cursor?.segment.path && offset >= (cursor.end ?? Infinity);
  };
  const messages = ((cursor && (await found.get(reading))) ?? []).filter((message) => !isLoaded(message));
  if (messages.length === 0 && !skipped.some((item) => 'text' in item && mayDefine(item.text))) return undefined;
  const { macrosAfter, macrosAfterText } = await import('../markdown/thread-macros.ts');
  return macrosAfter(
    skipped,
    messages.reduce<Macros>((macros, { text }) => macrosAfterText(text, macros), {}),
  );
}
