import type { ReactNode } from 'react';
import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { ruleOf } from '../../../thread/form.ts';
import { Dialog } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Rows, useWindow } from '../../kit/rows.tsx';
import { hang, proseRows } from '../../kit/text-rows.ts';
import type { FormStep } from './form-step.ts';

const FIELD_ROWS = 3;

interface Props {
  readonly step: FormStep;
  /** Which of how many it is. */
  readonly place: string;
  readonly problem?: string;
  readonly children: ReactNode;
}

export function FormView({ step, place, problem, children }: Props) {
  const { columns } = useWindow();
  const { field, labels, cursor, entry, isWriting } = step;
  const rule = [!field.required && 'optional', ruleOf(field)].filter(Boolean).join(' · ');
  const remark = problem || rule ? proseRows(problem ?? rule, columns - 2, problem ? paint.red : paint.dim) : [];
  const mark = labels.length === 0 ? '› ' : cursor < field.options.length ? '  Note: ' : '  Answer: ';
  const keptRows = Math.min(labels.length, 4) + remark.length + (isWriting ? FIELD_ROWS : 0) + 1;
  return (
    <Dialog title={place + field.title} detail={field.detail} keptRows={keptRows}>
      <Rows
        height={optionRows(step, columns, Infinity).length}
        flexShrink={1}
        draw={(...size) => optionRows(step, ...size)}
      />
      {isWriting && <Field field={entry} mark={mark} maxRows={FIELD_ROWS} secret={field.secret} />}
      <Rows rows={hang('  ', remark)} />
      {children}
    </Dialog>
  );
}

/** Options are wrapped whole where all fit. Otherwise the list scrolls, and only the one at the cursor is. */
function optionRows({ labels, field, cursor, ticked }: FormStep, width: number, room: number): string[] {
  const blocks = labels.map((label, index) => {
    const box = field.kind === 'several' ? `[${ticked.has(index) ? 'x' : ' '}] ` : '';
    const name = `${index === cursor ? '›' : ' '} ${index < 9 ? `${index + 1}.` : '  '} ${box}${safeLine(label)}`;
    const description = safeLine(field.options[index]?.description ?? '');
    return `${index === cursor ? paint.cyan(name) : name}${description && `  ${paint.dim(description)}`}`;
  });
  const whole = blocks.map((row) => wrapRow(row, width - 5).map((part, at) => (at > 0 ? `     ${part}` : part)));
  if (whole.flat().length <= room) return whole.flat();
  const current = whole[cursor]?.slice(0, Math.max(1, room - 1)) ?? [];
  const others = Math.max(0, room - current.length - 1);
  const top = Math.max(0, Math.min(cursor - (others >> 1), labels.length - others - 1));
  const shown = blocks
    .slice(top, top + others + 1)
    .flatMap((row, at) => (top + at === cursor ? current : truncate(row, width)));
  return [...shown, paint.dim(`  ${cursor + 1} of ${labels.length}`)].slice(0, room);
}
