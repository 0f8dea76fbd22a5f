import { Box } from 'ink';
import type { Input } from '../../terminal/input.ts';
import { paint } from '../../terminal/style.ts';
import { fit } from '../../terminal/width.ts';
import { type Command, type Commands, isKeyOf, keyLabel } from './commands.ts';
import { Rows, useWindow } from './rows.tsx';

const COLUMN_WIDTH = 50;
const KEYS_WIDTH = 16;
const STEPS = { up: -1, down: 1, pageUp: -10, pageDown: 10 };

type Groups = Record<string, Commands>;

/** A page's list of keys. */
export class Help {
  /** The first row in view, while it is open. */
  top: number | undefined;

  get isOpen(): boolean {
    return this.top !== undefined;
  }

  open(): void {
    this.top = 0;
  }

  /** The page's own keys scroll it, and any other closes it. */
  handle(input: Input, page: Record<keyof typeof STEPS, Command>): void {
    const [, step] = Object.entries(STEPS).find(([name]) => isKeyOf(page[name as keyof typeof STEPS], input)) ?? [];
    this.top = step && Math.max(0, (this.top ?? 0) + step);
  }
}

/** Groups of keys under their titles, in two columns where they fit. */
export function HelpView({ help, left, right }: { help: Help; left: Groups; right: Groups }) {
  const isWide = useWindow().columns >= 2 * COLUMN_WIDTH;
  const columns = (isWide ? [left, right] : [{ ...left, ...right }]).map(groupRows);
  const draw =
    (rows: string[] = []) =>
    (_: number, height: number) => {
      help.top = Math.min(help.top ?? 0, Math.max(0, ...columns.map(({ length }) => length - 1 - height)));
      return rows.slice(help.top);
    };
  return (
    <Box flexGrow={1}>
      <Rows draw={draw(columns[0])} {...(isWide && { flexGrow: 0, flexBasis: COLUMN_WIDTH })} />
      {isWide && <Rows draw={draw(columns[1])} />}
    </Box>
  );
}

function groupRows(groups: Groups): string[] {
  const row = ({ keys = [], help }: Command) => `  ${paint.cyan(fit(keys.map(keyLabel).join(' '), KEYS_WIDTH))}${help}`;
  return Object.entries(groups).flatMap(([title, table]) => [
    ` ${paint.bold(title)}`,
    ...Object.values(table).map(row),
    '',
  ]);
}
