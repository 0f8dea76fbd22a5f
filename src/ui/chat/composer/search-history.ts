import { paint } from '../../../terminal/style.ts';
import { unpack } from '../../field/attachments.ts';
import { fieldRows } from '../../field/layout.ts';
import { TextField } from '../../field/text-field.ts';
import { hintRow } from '../../key-rows.ts';
import { actionFor, KEYS } from '../../keys.ts';
import { nearestIndex } from '../../scroll.ts';
import type { ChatContext } from '../context.ts';
import type { History } from './history.ts';
import { listRows } from './list-rows.ts';

const TITLE = 'Search history: ';
const ROWS = 8;

/** Puts the chosen entry into the composer. The draft that it replaces joins the history. */
export async function searchHistory({ panels, composer }: ChatContext, history: History): Promise<void> {
  const entries = history.entries().map((draft) => {
    const { text } = unpack(draft);
    return { draft, text, lowered: text.toLowerCase() };
  });
  let room = 80;
  const query = new TextField(() => room);
  let matches = entries;
  let cursor = 0;
  const excerpt = ({ text, lowered }: (typeof entries)[number]) => {
    const at = lowered.indexOf(query.text.toLowerCase());
    const start = at + query.text.length > room ? Math.max(0, at - 20) : 0;
    return { label: (start > 0 ? '…' : '') + text.slice(start, start + 4 * room) };
  };
  const chosen = await panels.show<string>((close) => ({
    handle(input) {
      const action = actionFor('history', input);
      if (action === 'older') cursor = nearestIndex(cursor + 1, matches.length);
      else if (action === 'newer') cursor = Math.max(cursor - 1, 0);
      else if (action === 'cancel') close();
      else if (action === 'accept') close(matches[cursor]?.draft);
      else if (query.handle(input)) {
        const wanted = query.text.toLowerCase();
        matches = entries.filter(({ lowered }) => lowered.includes(wanted));
        cursor = 0;
      }
    },
    rows(width, maxRows) {
      room = Math.max(1, width - TITLE.length);
      const height = Math.max(1, Math.min(ROWS, maxRows - 2));
      const top = Math.max(0, cursor - height + 1);
      const list = listRows(matches.slice(top, top + height).map(excerpt), cursor - top, width, height);
      const { accept, older, cancel } = KEYS.history;
      const hints = hintRow(
        [
          [accept, 'edit'],
          [older, 'older'],
          [cancel, 'cancel'],
        ],
        width,
      );
      return [
        paint.bold(TITLE) + fieldRows(query.buffer.get(), room, 1).join(''),
        ...(list.length > 0 ? list : [paint.dim('  Nothing matches.')]),
        ` ${hints}`,
      ];
    },
  }));
  if (chosen === undefined) return;
  history.add(composer.text);
  composer.set(chosen);
}
