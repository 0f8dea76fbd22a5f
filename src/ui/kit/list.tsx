import { paint } from '../../terminal/style.ts';
import { Rows } from './rows.tsx';
import { proseRows } from './text-rows.ts';

interface Props {
  /** `window` is its first entry in view and how many fit, which each frame updates. */
  readonly list: { readonly index: number; window: { top: number; size: number } };
  readonly length: number;
  /** Shown when there is no entry. */
  readonly empty: string;
  entryRows(index: number, width: number, height: number): string[];
}

/** The entries in view, scrolled no further than it takes to hold the cursor. Nothing is laid out for the others. */
export function List({ list, length, empty, entryRows }: Props) {
  const draw = (width: number, height: number) => {
    if (length === 0) return ['', ...proseRows(empty, width - 4, paint.dim).map((row) => `  ${row}`)];
    const { index } = list;
    const drawn: string[][] = [];
    const rowsOf = (at: number) => (drawn[at] ??= entryRows(at, width, height));
    const topToShow = (last: number) => {
      let top = last;
      for (let used = rowsOf(last).length; top > 0 && used + rowsOf(top - 1).length <= height; )
        used += rowsOf(--top).length;
      return top;
    };
    const lowest = length - index > height ? index : topToShow(length - 1);
    const top = Math.min(Math.max(list.window.top, topToShow(index)), index, lowest);
    const rows: string[] = [];
    let end = top;
    while (end < length && rows.length < height) rows.push(...rowsOf(end++));
    list.window = { top, size: Math.max(1, end - top - 1) };
    return rows;
  };
  return <Rows draw={draw} />;
}
