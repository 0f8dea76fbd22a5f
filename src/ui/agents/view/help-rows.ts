import { paint } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { type Binding, KEYS, keyLabel } from '../../keys.ts';

const COLUMN_WIDTH = 50;
const KEYS_WIDTH = 16;

function section(title: string, bindings: Record<string, Binding>): string[] {
  const rows = Object.values(bindings).map(
    ({ keys, help }) => `  ${paint.cyan(fit(keys.map(keyLabel).join(' '), KEYS_WIDTH))}${help}`,
  );
  return [` ${paint.bold(title)}`, ...rows, ''];
}

/** Every key of the page, in two columns where they fit. */
export function helpRows(width: number): string[] {
  const left = [...section('Tasks', KEYS.tasks), ...section('In the bin', KEYS.bin)];
  const right = [...section('Every list', KEYS.list), ...section('In the archive', KEYS.archive)];
  if (width < 2 * COLUMN_WIDTH) return [...left, ...right].slice(0, -1);
  const length = Math.max(left.length, right.length) - 1;
  return Array.from({ length }, (_, index) => fit(left[index] ?? '', COLUMN_WIDTH) + (right[index] ?? ''));
}
