import type { OutputOf } from '../../bridge/host.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { STATUS_LETTERS, sizeLabel } from '../kit/change-labels.ts';
import { spread } from '../kit/text-rows.ts';

const WIDEST = 100;

export function changedFileRow(
  { path, from, status, added, removed }: OutputOf<'land'>['files'][number],
  width: number,
  note = '',
): string {
  const size = added === null || removed === null ? paint.dim('binary') : sizeLabel({ added, removed });
  return spread(
    ` ${STATUS_LETTERS[status]} ${safeLine(from ? `${from} → ${path}` : path)}`,
    `${note}  ${size}`,
    Math.min(WIDEST, width - 1),
  );
}
