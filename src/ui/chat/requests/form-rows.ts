import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { ruleOf } from '../../../thread/form.ts';
import { fieldRows } from '../../field/layout.ts';
import { type Hint, hintRow } from '../../key-rows.ts';
import { KEYS } from '../../keys.ts';
import { hang, proseRows } from '../../text-rows.ts';
import { headingRows } from '../panels/heading.ts';
import type { FormStep } from './form-step.ts';

const FIELD_ROWS = 3;

export interface FormScene {
  readonly step: FormStep;
  readonly index: number;
  readonly count: number;
  readonly problem?: string;
  /** Whether a key would answer it yet. */
  readonly armed: boolean;
}

export function formRows(scene: FormScene, width: number, maxRows: number): string[] {
  const { step, index, count, problem, armed } = scene;
  const { title, detail, required } = step.field;
  const rule = [!required && 'optional', ruleOf(step.field)].filter(Boolean).join(' · ');
  const remark = problem ? proseRows(problem, width - 2, paint.red) : rule ? proseRows(rule, width - 2, paint.dim) : [];
  const foot = [...entryRows(step, width), ...hang('  ', remark), armed ? hintRow(hintsOf(scene), width) : ' '];
  const heading = headingRows(
    { title: count > 1 ? `${index + 1}/${count} ${title}` : title, detail },
    width,
    maxRows - foot.length - Math.min(step.labels.length, 4),
  );
  return [...heading, ...optionRows(step, width, Math.max(1, maxRows - heading.length - foot.length)), ...foot];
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

function entryRows({ entry, field, isWriting, labels, cursor }: FormStep, width: number): string[] {
  if (!isWriting) return [];
  const buffer = entry.buffer.get();
  const shown = field.secret ? { ...buffer, text: '*'.repeat(buffer.text.length) } : buffer;
  const mark = labels.length === 0 ? '› ' : cursor < field.options.length ? '  Note: ' : '  Answer: ';
  return hang(paint.cyan.bold(mark), fieldRows(shown, width - mark.length, FIELD_ROWS), ' '.repeat(mark.length));
}

function hintsOf({ step, index, count }: FormScene): Hint[] {
  const { form } = KEYS;
  return [
    [form.accept, index + 1 < count ? 'next' : 'send'],
    step.field.kind === 'several' && [form.tick, 'tick'],
    step.field.kind === 'question' && !step.isWriting && [form.note, 'add a note'],
    index > 0 && [form.back, 'back'],
    [form.decline, 'decline'],
    [form.cancel, 'stop'],
  ];
}
