import type { OutputOf } from '../../../bridge/host.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit, textWidth } from '../../../terminal/width.ts';
import { hang, proseRows } from '../../kit/text-rows.ts';

/** A label and its text, both of which may be outside text. One with no text is left out. */
export type Field = readonly [label: string, text: string | undefined];

export function reportRows(title: string, fields: readonly Field[], width: number): string[] {
  const shown = fields.flatMap(([label, text]) => (text ? [{ label: safeLine(label), text }] : []));
  const labelWidth = Math.min(width >> 1, Math.max(0, ...shown.map(({ label }) => textWidth(label))));
  const indent = ' '.repeat(labelWidth + 4);
  return [
    ...hang('• ', proseRows(title, width - 2, paint.bold)),
    ...shown.flatMap(({ label, text }) =>
      hang(`  ${paint.cyan(fit(label, labelWidth))}  `, proseRows(text, width - indent.length), indent),
    ),
  ];
}

/** The end of a sentence that reports a new setting. */
export const fromWhen = (effect: OutputOf<'setModel'>) => (effect === 'now' ? '.' : ', from the next turn on.');
