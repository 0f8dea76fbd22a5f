import { Text } from 'ink';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit, truncate } from '../../../terminal/width.ts';
import { KEYS, keyOf } from '../../keys.ts';
import { hang, proseRows } from '../../text-rows.ts';
import { useStore } from '../../use-store.ts';
import type { CompletionList } from './completions.ts';
import type { ComposerKeys } from './composer-keys.ts';
import { listRows } from './list-rows.ts';

const LIST_ROWS = 8;

function completionRows({ word, items, cursor, searching, failure }: CompletionList, width: number, maxRows: number) {
  const rows = listRows(items, cursor, width, Math.min(LIST_ROWS, maxRows - 1));
  const note = (text: string) => paint.dim(`  ${text}`);
  if (failure) return [note(safeLine(failure))];
  if (word === '@') return [...rows, note('Type to find a file.')];
  if (items.length === 0) return [note(searching ? 'Searching…' : 'No file or skill matches.')];
  return rows.length < items.length ? [...rows, note(`${cursor + 1} of ${items.length}`)] : rows;
}

function keyRows(width: number, maxRows: number): string[] {
  const { shortcuts: _, ...composer } = KEYS.composer;
  const rows = [...Object.values(KEYS.chat), KEYS.field.newline, ...Object.values(composer)].flatMap((binding) =>
    hang(`  ${paint.cyan(fit(keyOf(binding), 12))}`, proseRows(binding.help, Math.max(10, width - 14)), ' '.repeat(14)),
  );
  const signs = Object.entries({ '/': 'commands', '@': 'files and skills', '!': 'shell', '/help': 'all keys' });
  const last = signs.map(([sign, what]) => `  ${paint.cyan(sign)} ${paint.dim(what)}`).join('');
  return [...rows.slice(0, maxRows - 1), last];
}

/** What stands under the composer: completions, or the keys. */
export function Suggestions({ keys, width, maxRows }: { keys: ComposerKeys; width: number; maxRows: number }) {
  const list = useStore(keys.completions.list);
  const showsKeys = useStore(keys.showsKeys);
  if (!list && !showsKeys) return null;
  const room = Math.max(2, maxRows);
  const rows = list ? completionRows(list, width, room) : keyRows(width, room);
  return <Text wrap="truncate">{rows.map((row) => truncate(row, width)).join('\n')}</Text>;
}
