import { safeText } from '../terminal/safe-text.ts';
import { paint } from '../terminal/style.ts';
import { expandTabs, truncate } from '../terminal/width.ts';
import { hardWrap } from './wrap.ts';

export interface FileChange {
  readonly kind: 'add' | 'delete' | 'update';
  /** The file's content for `add` and `delete`, and unified hunks for `update`. */
  readonly diff: string;
}

interface DiffLine {
  readonly sign: '+' | '-' | ' ' | '⋮';
  readonly number?: number;
  readonly text: string;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const STYLES = { '+': paint.green, '-': paint.red, ' ': (text: string) => text, '⋮': paint.dim };
const NARROWEST_TEXT = 8;

/** A coloured diff. A removed line has its old number and any other its new one. */
export function diffRows(change: FileChange, width: number): { rows: string[]; added: number; removed: number } {
  const lines = readChange(change);
  const digits = String(lines.reduce((most, { number = 0 }) => Math.max(most, number), 0)).length;
  const gutter = width >= digits + 3 + NARROWEST_TEXT ? digits + 1 : 0;
  const rows = lines.flatMap(({ sign, number, text }) =>
    hardWrap(expandTabs(text), width - gutter - 2).map((part, index) => {
      const label = gutter > 0 && index === 0 && number !== undefined ? `${number} ` : '';
      const body = `${index === 0 ? sign : ' '} ${part}`;
      return truncate(' '.repeat(gutter - label.length) + paint.dim(label) + STYLES[sign](body), width);
    }),
  );
  const count = (sign: string) => lines.filter((line) => line.sign === sign).length;
  return { rows, added: count('+'), removed: count('-') };
}

function readChange({ kind, diff }: FileChange): DiffLine[] {
  const lines = safeText(diff).split('\n');
  if (lines.at(-1) === '') lines.pop();
  if (kind === 'update') return readHunks(lines);
  return lines.map((text, index) => ({ sign: kind === 'add' ? '+' : '-', number: index + 1, text }));
}

/** Takes whatever it is given, since a patch that is up for approval must be shown even if its counts are wrong. */
function readHunks(lines: readonly string[]): DiffLine[] {
  const read: DiffLine[] = [];
  // The hunks of an old patch have no numbers, and none is made up.
  let next: { before: number; after: number } | undefined;
  for (const line of lines) {
    const hunk = HUNK.exec(line);
    if (hunk || line.trim() === '@@') {
      if (read.length > 0) read.push({ sign: '⋮', text: '' });
      next = hunk ? { before: Number(hunk[1]), after: Number(hunk[2]) } : undefined;
    } else if (line.startsWith('+')) read.push({ sign: '+', number: next && next.after++, text: line.slice(1) });
    else if (line.startsWith('-')) read.push({ sign: '-', number: next && next.before++, text: line.slice(1) });
    else if (line.startsWith(' ')) {
      read.push({ sign: ' ', number: next && next.after++, text: line.slice(1) });
      if (next) next.before++;
    } else read.push({ sign: ' ', text: paint.dim(line) });
  }
  return read;
}
