import { Text } from 'ink';
import { caret } from '../../terminal/screen.ts';
import { paint } from '../../terminal/style.ts';
import { truncate } from '../../terminal/width.ts';
import { hang } from '../text-rows.ts';
import { useStore } from '../use-store.ts';
import { fieldRows } from './layout.ts';
import type { TextField } from './text-field.ts';

/** The cells that the prompt mark takes in front of a field. */
export const PROMPT_WIDTH = 2;

interface Props {
  readonly field: TextField;
  readonly placeholder: string;
  readonly width: number;
  readonly maxRows: number;
}

export function FieldView({ field, placeholder, width, maxRows }: Props) {
  const buffer = useStore(field.buffer);
  const room = width - PROMPT_WIDTH;
  const rows = buffer.text
    ? fieldRows(buffer, room, maxRows)
    : [truncate(paint.dim(caret(placeholder.slice(0, 1)) + placeholder.slice(1)), room)];
  return <Text wrap="truncate">{hang(paint.cyan.bold('› '), rows).join('\n')}</Text>;
}
