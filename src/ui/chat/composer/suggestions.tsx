import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { FIELD } from '../../field/text-field.ts';
import { keyOf } from '../../kit/commands.ts';
import { Menu } from '../../kit/dialog.tsx';
import { Rows, useWindow } from '../../kit/rows.tsx';
import { hang, proseRows } from '../../kit/text-rows.ts';
import { CHAT } from '../commands/table.ts';
import { COMPOSER, type ComposerInput } from './composer-input.ts';

const LIST_ROWS = 9;

/** What stands under the composer: completions, or the keys. */
export function Suggestions({ input }: { input: ComposerInput }) {
  const { columns, rows } = useWindow();
  const room = Math.max(2, rows - 6);
  const list = input.completions.list.get();
  if (!list) return input.showsKeys.get() && <Rows rows={keyRows(columns, room)} />;
  const { word, items, cursor, searching, failure } = list;
  const none = searching ? 'Searching…' : 'No file or skill matches.';
  const note = failure ?? (word === '@' ? 'Type to find a file.' : items.length === 0 && none);
  return (
    <>
      <Menu items={items} cursor={cursor} maxRows={Math.min(LIST_ROWS, note ? room - 1 : room)} />
      {note && <Rows rows={[paint.dim(`  ${safeLine(note)}`)]} />}
    </>
  );
}

function keyRows(width: number, maxRows: number): string[] {
  const { shortcuts: _, ...composer } = COMPOSER;
  const { lessEffort, moreEffort, ...chat } = CHAT;
  const rows = [...Object.values(chat), FIELD.newline, ...Object.values(composer)]
    .filter(({ keys }) => keys?.length)
    .flatMap((command) =>
      hang(
        `  ${paint.cyan(fit(keyOf(command), 12))}`,
        proseRows(command.keyHelp ?? command.help, Math.max(10, width - 14)),
        ' '.repeat(14),
      ),
    );
  const signs = Object.entries({ '/': 'commands', '@': 'files and skills', '!': 'shell', '/help': 'all keys' });
  const last = signs.map(([sign, what]) => `  ${paint.cyan(sign)} ${paint.dim(what)}`).join('');
  return [...rows.slice(0, maxRows - 1), last];
}
