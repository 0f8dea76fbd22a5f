import { historiesOf, isCovered, type Span, undo } from './restore-plan.ts';
import type { Entry, Shadow } from './shadow.ts';

/**
 * Two trees that differ by what these spans did: each file after its last change, and without them all. What others
 * changed between the spans is left out unless it conflicts, and so is a file that only began or ceased to be saved.
 */
export async function netChange(shadow: Shadow, spans: readonly Span[]): Promise<[before: string, after: string]> {
  const histories = [...(await historiesOf(shadow, spans))];
  const covered = histories.filter(([, history]) => isCovered(history));
  const [only] = spans;
  if (only && spans.length === 1 && covered.length === histories.length) return [only.before, only.after];
  const originals: [string, Entry | undefined][] = [];
  for (const [path, history] of covered) {
    const ended = history.map((change) => ({ ...change, isLate: false }));
    const { entry } = (await undo(shadow, ended, history.at(-1)?.after)) ?? { entry: history[0]?.before };
    originals.push([path, entry]);
  }
  return Promise.all([
    shadow.treeWith(originals),
    shadow.treeWith(covered.map(([path, history]) => [path, history.at(-1)?.after])),
  ]);
}
