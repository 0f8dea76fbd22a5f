import { safeText } from '../terminal/safe-text.ts';
import { paint } from '../terminal/style.ts';
import { tintedRow } from '../terminal/tints.ts';
import { expandTabs, truncate } from '../terminal/width.ts';
import type { FileChange } from '../thread/model.ts';
import { markChangedWords } from './changed-words.ts';
import { highlight } from './code.ts';
import { hardWrap } from './wrap.ts';

type Change = Pick<FileChange, 'kind' | 'diff'>;

export interface DiffLine {
  /** `⋮` stands between hunks, and `\` is a remark of the diff itself. */
  readonly sign: '+' | '-' | ' ' | '⋮' | '\\';
  /** A removed line has its old number and any other its new one. */
  readonly number?: number;
  readonly text: string;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const CHANGES = { '+': { tint: 'added', style: paint.green }, '-': { tint: 'removed', style: paint.red } } as const;
const NARROWEST_TEXT = 8;
const LEAD = 24;
/** Colouring more would hold up keys. */
const MOST_COLOURED = 1500;

/** Counts without reading the lines. */
export function sizeOf({ kind, diff }: Change): { added: number; removed: number } {
  const count = (pattern: RegExp) => diff.match(pattern)?.length ?? 0;
  if (kind === 'update') return { added: count(/(?:^|\n)\+/g), removed: count(/(?:^|\n)-/g) };
  const lines = count(/\n|[^\n]$/g);
  return kind === 'add' ? { added: lines, removed: 0 } : { added: 0, removed: lines };
}

export function diffLines({ kind, diff }: Change): DiffLine[] {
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
    } else read.push({ sign: '\\', text: line });
  }
  return read;
}

interface DiffStyle {
  readonly width: number;
  /** The file's name, which tells its language. */
  readonly path?: string;
  readonly rowsPerLine?: number;
  /** The least room for a line's number, so that files can line up. */
  readonly digits?: number;
}

/** The rows of each line: highlighted, tinted where it changed, and with the changed words marked. */
export function diffRows(lines: readonly DiffLine[], style: DiffStyle): string[][] {
  const { width, path = '', rowsPerLine = Infinity } = style;
  const digits = lines.reduce((most, { number = '' }) => Math.max(most, String(number).length), style.digits ?? 0);
  const gutter = digits > 0 && width >= digits + 3 + NARROWEST_TEXT ? digits + 1 : 0;
  const room = width - gutter - 2;
  const texts = lines.map((_, at) => expandTabs(nearChange(lines, at, rowsPerLine * room)));
  const signs = lines.map(({ sign }) => sign);
  const coloured =
    lines.length > MOST_COLOURED ? texts : markChangedWords(signs, texts, highlighted(signs, texts, path));
  return lines.map(({ sign, number }, at) => {
    const change = sign === '+' || sign === '-' ? CHANGES[sign] : undefined;
    const parts = hardWrap(sign === '\\' ? paint.dim(texts[at]) : (coloured[at] ?? ''), room);
    if (parts.length > rowsPerLine)
      parts.splice(rowsPerLine - 1, Infinity, truncate(`${parts[rowsPerLine - 1]}……`, room));
    return parts.map((part, index) => {
      const label = (gutter > 0 && index === 0 && number !== undefined ? `${number} ` : '').padStart(gutter);
      const mark = index > 0 || sign === '\\' ? ' ' : (change?.style ?? paint.dim)(sign);
      const row = truncate(`${paint.dim(label)}${mark} ${part}`, width);
      return change ? tintedRow(change.tint, row, width) : row;
    });
  });
}

/** As much of a line as is worth laying out for `cells`. One that is too long starts just before it differs. */
function nearChange(lines: readonly DiffLine[], at: number, cells: number): string {
  const { sign, text = '' } = lines[at] ?? {};
  if (text.length <= cells) return text;
  const other =
    sign === '-'
      ? lines.slice(at).find((line) => line.sign === '+')
      : lines.slice(0, at).findLast((line) => line.sign === '-');
  let same = 0;
  while (same < text.length && text[same] === other?.text[same]) same++;
  const from = same > cells - LEAD ? Math.max(0, same - LEAD) : 0;
  return (from > 0 ? '…' : '') + safeText(text.slice(from, from + 2 * cells));
}

/** Each side of each hunk is read as code by itself, since together they would open strings and comments twice. */
function highlighted(signs: readonly string[], texts: readonly string[], path: string): string[] {
  const language = /([^./]+)$/.exec(path)?.[1];
  const painted = [...texts];
  for (let start = 0, end = 0; start < signs.length; start = end + 1) {
    end = signs.indexOf('⋮', start);
    if (end < 0) end = signs.length;
    const hunk = Array.from({ length: end - start }, (_, at) => start + at);
    for (const side of hunk.some((at) => signs[at] === '-') ? '-+' : '+') {
      const places = hunk.filter((at) => signs[at] === side || signs[at] === ' ');
      const rows = highlight(places.map((at) => texts[at]).join('\n'), language);
      for (const [index, at] of places.entries()) painted[at] = rows[index] ?? '';
    }
  }
  return painted;
}
