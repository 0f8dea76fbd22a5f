// Plain outside text as rows, and the small parts of a row.

import { hardWrap, wrapRow } from '../../markdown/wrap.ts';
import { safeLine, safeText, visibleText } from '../../terminal/safe-text.ts';
import { paint, type Style } from '../../terminal/style.ts';
import { expandTabs, fit, textWidth, truncate } from '../../terminal/width.ts';

const plain: Style = (text) => text;

/** As one line, of which no more is read than any window can show. */
export const shortLine = (text: string) => safeLine(text.slice(0, 400));

export const modelLabel = ({ model, effort }: { readonly model?: string; readonly effort?: string }) =>
  safeLine([model, effort].filter(Boolean).join(' '));

/** Wrapped at words. */
export function proseRows(text: string, width: number, style = plain): string[] {
  return safeText(text)
    .split('\n')
    .flatMap((line) => wrapRow(expandTabs(line), width))
    .map((row) => row && style(row));
}

/** Every character as it is, controls made visible: for what a person approves. */
export function exactRows(text: string, width: number): string[] {
  return visibleText(text)
    .split('\n')
    .flatMap((line) => hardWrap(expandTabs(line), width));
}

/** Puts `first` before the first row and `rest` before the others. */
export function hang(first: string, rows: readonly string[], rest = '  '): string[] {
  return rows.map((row, index) => (index === 0 ? first + row : row && rest + row));
}

export const DOT = paint.dim(' · ');

export const pageTitle = (name: string) => ` ${paint.cyan('Codex Y')}  ${paint.bold(name)}`;

export const rule = (width: number) => paint.dim('─'.repeat(Math.max(0, width)));

/** `left` gives way to `right`. */
export function spread(left: string, right: string, width: number): string {
  return right ? truncate(`${fit(left, width - textWidth(right) - 2)}  ${right}`, width) : fit(left, width);
}
