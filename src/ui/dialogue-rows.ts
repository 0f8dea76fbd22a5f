// What a full-screen page tells the user, and the field in which they answer.
import { caret } from '../terminal/screen.ts';
import { paint } from '../terminal/style.ts';
import type { Notice } from './dialogue.ts';
import { fieldRows } from './field/layout.ts';
import type { TextField } from './field/text-field.ts';
import { hang, proseRows } from './text-rows.ts';

/** The cells of a row that a field does not get. */
export const FIELD_MARGIN = 4;

export const NOTICES = {
  info: { mark: paint.cyan('•'), style: String },
  done: { mark: paint.green('✓'), style: String },
  error: { mark: paint.red('■'), style: paint.red },
};

/** The first three rows of a notice. */
export function briefNoticeRows({ level, text }: Notice, width: number): string[] {
  const { mark, style } = NOTICES[level];
  return hang(` ${mark} `, proseRows(text.slice(0, 2000), width - FIELD_MARGIN, style).slice(0, 3), '   ');
}

/** A field that has the keys. */
export function promptRows(field: TextField, placeholder: string, width: number, maxRows = 1): string[] {
  const rows = field.text
    ? fieldRows(field.buffer.get(), width - FIELD_MARGIN, maxRows)
    : [paint.dim(caret(placeholder.slice(0, 1)) + placeholder.slice(1))];
  return hang(paint.cyan.bold(' › '), rows, '   ');
}
