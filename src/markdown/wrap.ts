import { STYLE_OR_LINK } from '../terminal/style.ts';
import { expandTabs } from '../terminal/width.ts';
import { cellRanges, type Range, wordRanges } from './layout/line-breaks.ts';

/** Wraps between words and between CJK characters. A line feed starts a row, and each row closes its styles. */
export function wrapRow(styled: string, width: number): string[] {
  return wrap(styled, width, wordRanges);
}

/** Wraps at the last cell and keeps every space, for code and a tool's output. */
export function hardWrap(styled: string, width: number): string[] {
  return wrap(styled, width, cellRanges);
}

function wrap(styled: string, width: number, rangesOf: (text: string, width: number) => Range[]): string[] {
  const rows: string[] = [];
  const styles = new OpenStyles();
  for (const line of styled.split('\n')) {
    const { text, sequences } = separate(expandTabs(line));
    let next = 0;
    for (const { start, end, overflows } of rangesOf(text, Math.max(1, width))) {
      for (let code = sequences[next]; code && code.at <= start; code = sequences[++next]) styles.apply(code.sequence);
      let row = styles.opening;
      let from = start;
      for (let code = sequences[next]; code && code.at < end; code = sequences[++next]) {
        row += text.slice(from, code.at) + code.sequence;
        from = code.at;
        styles.apply(code.sequence);
      }
      if (overflows) rows.push('…');
      else rows.push(start === end ? '' : row + text.slice(from, end) + styles.closing);
    }
    for (const { sequence } of sequences.slice(next)) styles.apply(sequence);
  }
  return rows;
}

/** Breaks are chosen in the bare text, since a style may change in the middle of a word or a grapheme. */
function separate(line: string): { text: string; sequences: { at: number; sequence: string }[] } {
  const sequences: { at: number; sequence: string }[] = [];
  let removed = 0;
  const text = line.replace(STYLE_OR_LINK, (sequence, index: number) => {
    sequences.push({ at: index - removed, sequence });
    removed += sequence.length;
    return '';
  });
  return { text, sequences };
}

const LINK_END = '\x1b]8;;\x1b\\';

/** Follows a string's SGR and link sequences, so that a row can close what is open and the next reopen it. */
class OpenStyles {
  #open: { readonly sequence: string; readonly closer: string }[] = [];

  get opening(): string {
    return this.#open.map(({ sequence }) => sequence).join('');
  }

  get closing(): string {
    return this.#open.reduce((closers, { closer }) => closer + closers, '');
  }

  apply(sequence: string): void {
    const code = sequence[1] === '[' ? Number.parseInt(sequence.slice(2), 10) || 0 : undefined;
    if (code === 0) {
      this.#open = this.#open.filter(({ closer }) => closer === LINK_END);
      return;
    }
    const closer = code === undefined ? LINK_END : `\x1b[${closingCode(code)}m`;
    // Bold and dim share a closer yet add up. Any other style replaces the one with the same closer.
    const adds = code === 1 || code === 2;
    this.#open = this.#open.filter((style) => (adds ? style.sequence !== sequence : style.closer !== closer));
    if (sequence !== closer) this.#open.push({ sequence, closer });
  }
}

function closingCode(code: number): number {
  if (code < 10) return 20 + Math.max(code, 2);
  if (code < 30) return code;
  return code < 40 || (code >= 90 && code < 100) ? 39 : 49;
}
