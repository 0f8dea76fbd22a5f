// The key table as the footer and the help of a full-screen page.
import { paint } from '../terminal/style.ts';
import { fit, textWidth } from '../terminal/width.ts';
import { type Binding, keyLabel, keyOf } from './keys.ts';

const COLUMN_WIDTH = 50;
const KEYS_WIDTH = 16;

export type Hint = readonly [Binding, string] | false | undefined;
type KeyGroups = Record<string, Record<string, Binding>>;

/** As many hints as fit, and always the last. */
export function hintRow(hints: readonly Hint[], width: number): string {
  const shown = hints.flatMap((hint) => (hint ? [`${paint.cyan(keyOf(hint[0]))} ${paint.dim(hint[1])}`] : []));
  while (shown.length > 2 && textWidth(shown.join('  ')) > width - 2) shown.splice(-2, 1);
  return ` ${shown.join('  ')}`;
}

/** Groups of keys under their titles, in two columns where they fit. */
export function keyHelpRows(leftGroups: KeyGroups, rightGroups: KeyGroups, width: number): string[] {
  const [left, right] = [groupRows(leftGroups), groupRows(rightGroups)];
  if (width < 2 * COLUMN_WIDTH) return [...left, ...right].slice(0, -1);
  const length = Math.max(left.length, right.length) - 1;
  return Array.from({ length }, (_, index) => fit(left[index] ?? '', COLUMN_WIDTH) + (right[index] ?? ''));
}

function groupRows(groups: KeyGroups): string[] {
  const row = ({ keys, help }: Binding) => `  ${paint.cyan(fit(keys.map(keyLabel).join(' '), KEYS_WIDTH))}${help}`;
  return Object.entries(groups).flatMap(([title, keys]) => [
    ` ${paint.bold(title)}`,
    ...Object.values(keys).map(row),
    '',
  ]);
}
