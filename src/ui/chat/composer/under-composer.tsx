import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { FIELD } from '../../field/text-field.ts';
import { type Command, keyOf } from '../../kit/commands.ts';
import { Menu } from '../../kit/dialog.tsx';
import { Rows, useWindow } from '../../kit/rows.tsx';
import { hang, proseRows } from '../../kit/text-rows.ts';
import { COMPOSER, type ComposerInput } from './composer-input.ts';

const LIST_ROWS = 9;

interface Props {
  readonly input: ComposerInput;
  /** The page's own, whose keys are listed before the composer's. */
  readonly commands: readonly Command[];
  /** What a draft may begin with, and what that is for. */
  readonly signs: Readonly<Record<string, string>>;
}

/** What stands under the composer: completions, or the keys. */
export function UnderComposer(props: Props) {
  const { input } = props;
  const { columns, rows } = useWindow();
  const room = Math.max(2, rows - 6);
  const list = input.completions.list.get();
  if (!list) return input.showsKeys.get() && <Rows rows={keyRows(props, columns, room)} />;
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

function keyRows({ commands, signs }: Props, width: number, maxRows: number): string[] {
  const { shortcuts: _, ...composer } = COMPOSER;
  const rows = [...commands, FIELD.newline, ...Object.values(composer)]
    .filter(({ keys }) => keys?.length)
    .flatMap((command) =>
      hang(
        `  ${paint.cyan(fit(keyOf(command), 12))}`,
        proseRows(command.keyHelp ?? command.help, Math.max(10, width - 14)),
        ' '.repeat(14),
      ),
    );
  const last = Object.entries(signs)
    .map(([sign, what]) => `  ${paint.cyan(sign)} ${paint.dim(what)}`)
    .join('');
  return [...rows.slice(0, maxRows - 1), last];
}
