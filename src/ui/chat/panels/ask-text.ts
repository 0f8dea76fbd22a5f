import { paint } from '../../../terminal/style.ts';
import { fieldRows } from '../../field/layout.ts';
import { TextField } from '../../field/text-field.ts';
import { hintRow } from '../../key-rows.ts';
import { actionFor, KEYS } from '../../keys.ts';
import { hang } from '../../text-rows.ts';
import { type Heading, headingRows } from './heading.ts';
import type { PanelOptions, Panels } from './panels.ts';

const FIELD_ROWS = 4;

/** Asks for a text. Esc gives none. A `secret` one shows as dots. */
export function askText(
  panels: Panels,
  question: Heading & PanelOptions & { readonly initial?: string; readonly secret?: boolean },
): Promise<string | undefined> {
  let room = 80;
  const field = new TextField(() => room);
  field.set(question.initial ?? '');
  return panels.show<string>(
    (close) => ({
      handle(input) {
        const action = actionFor('menu', input);
        if (action === 'accept') close(field.text);
        else if (action === 'cancel') close();
        else field.handle(input);
      },
      rows(width, maxRows) {
        room = width - 2;
        const buffer = field.buffer.get();
        const shown = question.secret ? { ...buffer, text: '*'.repeat(buffer.text.length) } : buffer;
        const rows = hang(paint.cyan.bold('› '), fieldRows(shown, room, FIELD_ROWS));
        const hints = hintRow(
          [
            [KEYS.menu.accept, 'done'],
            [KEYS.menu.cancel, 'cancel'],
          ],
          width,
        );
        return [...headingRows(question, width, maxRows - rows.length - 1), ...rows, ` ${hints}`];
      },
    }),
    question,
  );
}
