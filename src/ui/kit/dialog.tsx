// A question that takes the place of a field.
import { Box } from 'ink';
import type { ReactNode } from 'react';
import { safeLine } from '../../terminal/safe-text.ts';
import { paint } from '../../terminal/style.ts';
import { fit, textWidth } from '../../terminal/width.ts';
import { Rows, useWindow } from './rows.tsx';
import { centredOn } from './scroll.ts';
import { hang, proseRows } from './text-rows.ts';

/** What a dialog asks. Both may be outside text. */
export interface Heading {
  readonly title: string;
  readonly detail?: string;
}

/** The rows that a dialog may take in a window of this height. */
const dialogRoom = (windowRows: number) => Math.min(16, windowRows - 4);

/** The heading leaves `keptRows` for the children, and a menu among them scrolls in what is left. */
export function Dialog({
  title,
  detail,
  keptRows = 5,
  children,
}: Partial<Heading> & { keptRows?: number; children?: ReactNode }) {
  const { columns, rows: height } = useWindow();
  const most = Math.max(2, dialogRoom(height) - keptRows);
  const rows = [
    ...(title ? proseRows(title, columns - 2, paint.bold) : []),
    ...(detail ? proseRows(detail, columns - 2) : []),
  ];
  return (
    <Box flexDirection="column" maxHeight={Math.max(4, dialogRoom(height))}>
      <Rows rows={hang('  ', rows.length > most ? [...rows.slice(0, most - 1), '…'] : rows)} />
      {children}
    </Box>
  );
}

/** Its texts may be outside text. */
export interface MenuItem {
  readonly label: string;
  readonly description?: string;
}

interface MenuProps {
  readonly items: readonly MenuItem[];
  readonly cursor: number;
  readonly maxRows?: number;
  readonly isNumbered?: boolean;
}

/** The items around the cursor. Where they do not all fit, its last row says where that is. */
export function Menu({ items, cursor, maxRows = Infinity, isNumbered }: MenuProps) {
  const draw = (width: number, height: number) => {
    const room = height < items.length ? Math.max(1, height - 1) : height;
    const top = centredOn(cursor, room, items.length);
    const shown = items
      .slice(top, top + room)
      .map(({ label, description = '' }) => [label, description].map((text) => safeLine(text.slice(0, 4 * width))));
    const labelWidth = Math.min(
      width - 7,
      Math.max(...shown.map(([label = '', description]) => (description ? textWidth(label) : 0))),
    );
    const rows = shown.map(([label = '', description], at) => {
      const index = top + at;
      const text =
        (isNumbered ? (index < 9 ? `${index + 1}. ` : '   ') : '') + (description ? fit(label, labelWidth) : label);
      const row = index === cursor ? paint.cyan(`${isNumbered ? '›' : '▸'} ${text}`) : `  ${text}`;
      return description ? `${row}  ${paint.dim(description)}` : row;
    });
    return [...rows, paint.dim(`  ${cursor + 1} of ${items.length}`)];
  };
  return <Rows height={Math.min(items.length, maxRows)} flexShrink={1} draw={draw} />;
}
