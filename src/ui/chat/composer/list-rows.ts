import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../../terminal/width.ts';
import { centredOn } from '../../scroll.ts';

/** Its texts may be outside text. */
interface Listed {
  readonly label: string;
  readonly detail?: string;
}

export interface Completion extends Listed {
  /** Replaces the word. */
  readonly text: string;
}

/** The part of a list around its cursor. */
export function listRows(items: readonly Listed[], cursor: number, width: number, maxRows: number): string[] {
  const top = centredOn(cursor, maxRows, items.length);
  const shown = items.slice(top, top + maxRows);
  const labelWidth = Math.max(0, ...items.map(({ label, detail }) => (detail ? textWidth(safeLine(label)) : 0)));
  return shown.map(({ label, detail }, index) => {
    const text = detail ? fit(safeLine(label), labelWidth) : safeLine(label);
    const row = top + index === cursor ? paint.cyan(`▸ ${text}`) : `  ${text}`;
    return truncate(detail ? `${row}  ${paint.dim(safeLine(detail))}` : row, width);
  });
}
