import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../../terminal/width.ts';
import { hintRow } from '../../key-rows.ts';
import { actionFor, KEYS } from '../../keys.ts';
import { centredOn } from '../../scroll.ts';
import { type Heading, headingRows } from './heading.ts';
import type { PanelOptions, Panels } from './panels.ts';

/** Its texts may be outside text. */
export interface Choice<Value> {
  readonly label: string;
  readonly description?: string;
  readonly value: Value;
  /** Where the cursor starts. */
  readonly current?: boolean;
}

/** Asks for one of some values. Esc gives none. */
export function choose<Value>(
  panels: Panels,
  menu: Heading & PanelOptions & { readonly choices: readonly Choice<Value>[] },
): Promise<Value | undefined> {
  const { choices } = menu;
  let cursor = Math.max(
    0,
    choices.findIndex(({ current }) => current),
  );
  return panels.show<Value>(
    (close) => ({
      handle(input) {
        const action = actionFor('menu', input);
        const numbered = input.kind === 'key' ? choices[Number(input.text) - 1] : undefined;
        if (action === 'up' || action === 'down')
          cursor = (cursor + (action === 'up' ? -1 : 1) + choices.length) % choices.length;
        else if (action === 'cancel') close();
        else if (action === 'accept' || numbered) close((numbered ?? choices[cursor])?.value);
      },
      rows(width, maxRows) {
        const heading = headingRows(menu, width, maxRows - Math.min(choices.length, 4) - 1);
        const room = Math.max(1, maxRows - heading.length - 1);
        const top = centredOn(cursor, room, choices.length);
        const shown = choices.slice(top, top + room);
        const labelWidth = Math.min(width - 7, Math.max(...shown.map(({ label }) => textWidth(safeLine(label)))));
        const rows = shown.map(({ label, description = '' }, index) => {
          const number = top + index < 9 ? `${top + index + 1}.` : '  ';
          const text = `${number} ${fit(safeLine(label), labelWidth)}`;
          const row = top + index === cursor ? paint.cyan(`› ${text}`) : `  ${text}`;
          return truncate(`${row}  ${paint.dim(safeLine(description))}`, width);
        });
        const place = shown.length < choices.length ? paint.dim(`  ${cursor + 1} of ${choices.length}`) : '';
        const hints = hintRow(
          [
            [KEYS.menu.accept, 'choose'],
            [KEYS.menu.cancel, 'cancel'],
          ],
          width,
        );
        return [...heading, ...rows, ` ${hints}${place}`];
      },
    }),
    menu,
  );
}
