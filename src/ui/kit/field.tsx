import { caret } from '../../terminal/screen.ts';
import { paint } from '../../terminal/style.ts';
import { fieldRows } from '../field/layout.ts';
import type { TextField } from '../field/text-field.ts';
import { commands } from './commands.ts';
import { Rows, useWindow } from './rows.tsx';
import { hang } from './text-rows.ts';

/** The keys of a field that is opened over a list. */
export const ENTRY = commands<{ close(isAccepted: boolean): unknown }>()({
  accept: {
    keys: ['enter'],
    help: 'Send the message, set the name, or keep the search',
    run: (entry) => entry.close(true),
  },
  leave: {
    keys: ['escape', 'ctrl+c'],
    help: 'Back to the list; a message stays as a draft',
    run: (entry) => entry.close(false),
  },
});

interface Props {
  readonly field: TextField;
  readonly mark?: string;
  readonly placeholder?: string;
  readonly maxRows?: number;
  /** It shows as dots. */
  readonly secret?: boolean;
}

/** A field that has the keys. */
export function Field({ field, mark = '› ', placeholder, maxRows = 1, secret }: Props) {
  field.width = Math.max(1, useWindow().columns - mark.length);
  const buffer = field.buffer.get();
  const rows =
    placeholder && !buffer.text
      ? [paint.dim(caret(placeholder.slice(0, 1)) + placeholder.slice(1))]
      : fieldRows(secret ? { ...buffer, text: '*'.repeat(buffer.text.length) } : buffer, field.width, maxRows);
  return <Rows rows={hang(paint.cyan.bold(mark), rows, ' '.repeat(mark.length))} />;
}
