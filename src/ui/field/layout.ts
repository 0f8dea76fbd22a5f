import { formatNumber } from '../../base/text.ts';
import { visibleText } from '../../terminal/safe-text.ts';
import { caret } from '../../terminal/screen.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { centredOn } from '../kit/scroll.ts';
import { imageLabel, isAttachmentAt } from './attachments.ts';
import { characters, type TextBuffer } from './buffer.ts';

/** One place for the cursor: a character, a fold, or the end of a line. */
interface Cell {
  readonly at: number;
  readonly shown: string;
  readonly width: number;
  readonly endsLine?: boolean;
}

function* cellsOf({ text, folds }: TextBuffer, width: number): Generator<Cell> {
  let at = 0;
  let images = 0;
  for (const fold of [...folds, undefined]) {
    for (const character of characters(text.slice(at, fold?.start))) {
      const shown = character === '\t' ? '    ' : visibleText(character);
      yield character.endsWith('\n')
        ? { at, shown: ' ', width: 1, endsLine: true }
        : { at, shown, width: textWidth(shown) };
      at += character.length;
    }
    if (!fold) break;
    const pasted = `[Pasted ${formatNumber(fold.end - fold.start)} characters]`;
    const label = truncate(isAttachmentAt(text, at) ? imageLabel(++images) : pasted, width);
    yield { at, shown: paint.cyan(label), width: label.length };
    at = fold.end;
  }
  yield { at, shown: ' ', width: 1, endsLine: true };
}

const widthOf = (cells: readonly Cell[]) => cells.reduce((sum, cell) => sum + cell.width, 0);

/** Wraps at spaces where it can. Every cell stays, so each place in the text has a place on screen. */
function wrap(buffer: TextBuffer, width: number): Cell[][] {
  const rows: Cell[][] = [];
  let row: Cell[] = [];
  let used = 0;
  for (const cell of cellsOf(buffer, width)) {
    if (used + cell.width > width && row.length > 0) {
      const word = row.slice(row.findLastIndex(({ shown, width }) => shown === ' ' || width > 1) + 1);
      const carried = word.length < row.length && widthOf(word) + cell.width <= width ? word : [];
      rows.push(row.slice(0, row.length - carried.length));
      row = carried;
      used = widthOf(row);
    }
    row.push(cell);
    used += cell.width;
    if (cell.endsLine) {
      rows.push(row);
      row = [];
      used = 0;
    }
  }
  return rows;
}

function locate(rows: Cell[][], cursor: number): { row: number; cell: number } {
  const row = rows.findLastIndex(([first]) => first && first.at <= cursor);
  return { row, cell: rows[row]?.findLastIndex(({ at }) => at <= cursor) ?? 0 };
}

/** At most `maxRows` rows, which hold the cursor. */
export function fieldRows(buffer: TextBuffer, width: number, maxRows: number): string[] {
  const rows = wrap(buffer, width);
  const place = locate(rows, buffer.cursor);
  const current = rows[place.row]?.[place.cell];
  const top = centredOn(place.row, maxRows, rows.length);
  return rows
    .slice(top, top + maxRows)
    .map((row) => row.map((cell) => (cell === current ? caret(cell.shown) : cell.shown)).join(''));
}

/** The place one row up or down on screen, or nothing at the field's edge. */
export function placeInNextRow(buffer: TextBuffer, width: number, direction: 1 | -1): number | undefined {
  const rows = wrap(buffer, width);
  const place = locate(rows, buffer.cursor);
  let column = widthOf(rows[place.row]?.slice(0, place.cell) ?? []);
  const target = rows[place.row + direction];
  for (const cell of target ?? []) {
    column -= cell.width;
    if (column < 0) return cell.at;
  }
  return target?.at(-1)?.at;
}
