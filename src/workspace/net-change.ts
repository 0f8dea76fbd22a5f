import { historiesOf, type Span } from './restore-plan.ts';
import type { Shadow } from './shadow.ts';

/**
 * Two trees that differ by what these spans did: each file as it was before its first change and after its last. What
 * others changed between the spans is left out, and so is a file that only began or ceased to be saved.
 */
export async function netChange(shadow: Shadow, spans: readonly Span[]): Promise<[before: string, after: string]> {
  const histories = [...(await historiesOf(shadow, spans))];
  const covered = histories.filter(([, history]) => !history.some(({ isUncovered }) => isUncovered));
  const [only] = spans;
  if (only && spans.length === 1 && covered.length === histories.length) return [only.before, only.after];
  return Promise.all([
    shadow.treeWith(covered.map(([path, history]) => [path, history[0]?.before])),
    shadow.treeWith(covered.map(([path, history]) => [path, history.at(-1)?.after])),
  ]);
}
