// Finds math and markup in the source of a paragraph or cell, before Markdown can read their backslashes, stars and bars.
import { MAX_FORMULA_BYTES } from '../../math/tokens.ts';
import type { Formula } from '../../terminal/drawing.ts';
import { MARKUP_START, MEMORY, readMarkup } from './markup-spans.ts';
import type { Slot } from './piece.ts';

/**
 * How far an opener waits for its closer. It is past a formula's limit, so that one somewhat too long is still known for
 * a formula and its closer opens nothing.
 */
export const MAX_HELD = 4 * MAX_FORMULA_BYTES;

export interface MathSpan extends Slot {
  readonly start: number;
}

export interface Opener {
  readonly start: number;
  readonly mark: string;
  /** Whether the lines that follow are held for its closer. */
  readonly display: boolean;
  readonly isMarkup?: boolean;
}

export interface MathScan {
  readonly spans: readonly MathSpan[];
  /** Delimiters and backticks that more text could still close. `spans` takes them as literal. */
  readonly open: readonly Opener[];
}

const ENVIRONMENT =
  '(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|aligned|alignedat|gathered|split|cases|array|[pbBvV]?matrix|CD|tikzcd)\\*?';
const LINK_TARGET = String.raw`\]\((?:\\\S|[^\s()\\]|\([^\s()]*\))*(?: "[^"\n]{0,200}")?\)`;
const URL = String.raw`\b(?:https?://|www\.)[^\s<>|\x60\u3000-\u303f\ue200\uff00-\uffef]+`;
const CANDIDATE = new RegExp(
  String.raw`\\begin\{${ENVIRONMENT}\}|\\[^]|\$+|\x60+|${LINK_TARGET}|${URL}|(${MARKUP_START})`,
  'g',
);
const IN_MATH = /\\(?:begin|end)\{[a-zA-Z*]+\}|\\[\s\S]|\$+|[{}`]/g;
// Giving up after so many inner openers keeps a text full of unmatched ones linear.
const MAX_INNER = 32;
// After so many such searches, the text that they crossed is not searched again.
const MAX_CROWDED = 4;

/** The index after the closer, or why there is none. */
type Closing = number | 'literal' | 'open' | 'crowded';

export function closerOf(mark: string): string {
  return mark.replace('(', ')').replace('[', ']').replace('begin', 'end').replace('<', '</');
}

/** Some models fence display math with single dollars, each on a line of its own. */
function isDisplay(text: string, start: number, mark: string): boolean {
  if (mark === '$') return standsAlone(text, start);
  return mark === '$$' || mark === '\\[' || mark.startsWith('\\begin');
}

function standsAlone(text: string, index: number): boolean {
  return (
    /(?:^|\n) *$/.test(text.slice(Math.max(0, index - 8), index)) &&
    /^ *(?:\n|$)/.test(text.slice(index + 1, index + 9))
  );
}

/** With `growing`, more characters may follow directly, so a dollar at the very end does not close. */
export function scanMath(text: string, growing = false): MathScan {
  const spans: MathSpan[] = [];
  const open: Opener[] = [];
  const unmatchedTicks = new Set<string>();
  let crowded = 0;
  CANDIDATE.lastIndex = 0;
  for (let match = CANDIDATE.exec(text); match; match = CANDIDATE.exec(text)) {
    if (match[1]) {
      const start = match.index;
      const found = readMarkup(text, start, growing);
      const display = text.startsWith(MEMORY, start);
      if (found === 'open') open.push({ start, mark: display ? MEMORY : match[1], display, isMarkup: true });
      else if (found) {
        CANDIDATE.lastIndex = start + found.length;
        spans.push({ start, source: text.slice(start, CANDIDATE.lastIndex), markup: found.markup });
      }
      continue;
    }
    const opener = { start: match.index, mark: match[0], display: isDisplay(text, match.index, match[0]) };
    const { mark } = opener;
    const isCode = mark.startsWith('`');
    if (isCode ? unmatchedTicks.has(mark) : !opens(text, opener)) continue;
    const end = isCode ? closeCode(text, opener) : closeMath(text, opener, growing);
    if (end === 'crowded' && ++crowded > MAX_CROWDED) CANDIDATE.lastIndex = IN_MATH.lastIndex;
    if (end === 'open') open.push(opener);
    if (end === 'open' && isCode) unmatchedTicks.add(mark);
    if (typeof end !== 'number') continue;
    const span = isCode ? undefined : spanOf(text, opener, end);
    if (span) spans.push(span);
    if (span || isCode) CANDIDATE.lastIndex = end;
  }
  return { spans, open };
}

function opens(text: string, { start, mark, display }: Opener): boolean {
  return mark === '$' ? !/[A-Za-z\d]/.test(text.charAt(start - 1)) : mark === '\\(' || display;
}

function closeCode(text: string, { start, mark }: Opener): Closing {
  const ticks = /`+/g;
  ticks.lastIndex = start + mark.length;
  for (let match = ticks.exec(text); match; match = ticks.exec(text)) {
    if (match[0] === mark) return ticks.lastIndex;
  }
  return 'open';
}

function closeMath(text: string, { start, mark }: Opener, growing: boolean): Closing {
  const closer = closerOf(mark);
  let braces = 0;
  let nested = 0;
  let inner = 0;
  IN_MATH.lastIndex = start + mark.length;
  for (let match = IN_MATH.exec(text); match; match = IN_MATH.exec(text)) {
    const token = match[0];
    const end = IN_MATH.lastIndex;
    if (token === '{') braces++;
    else if (token === '}') braces = Math.max(0, braces - 1);
    else if (token === '`' && braces === 0) return 'literal';
    else if (mark.startsWith('$') && token.startsWith('$')) {
      if (growing && end === text.length) return 'open';
      if (mark === '$$' && token !== '$') return token.length % 2 === 0 ? match.index + 2 : 'literal';
      if (mark === '$' && braces === 0) return token === '$' ? end : 'literal';
      if (mark === '$') inner++;
    } else if (mark === '$' && braces === 0 && (token === '\\(' || token === '\\[')) return 'literal';
    else if (token === closer && nested-- === 0) return end;
    else if (token === mark) {
      nested++;
      inner++;
    }
    if (inner > MAX_INNER) return 'crowded';
  }
  return 'open';
}

function spanOf(text: string, { start, mark, display }: Opener, end: number): MathSpan | undefined {
  const source = text.slice(start, end);
  const body = mark.startsWith('\\begin') ? source : source.slice(mark.length, -mark.length);
  const tex = body.trim();
  if (/^\\*$/.test(tex)) return undefined;
  if (mark === '$' && !(display ? standsAlone(text, end - 1) : isDollarMath(body, text.slice(end, end + 3))))
    return undefined;
  const midSentence = start > 0 && text[start - 1] !== '\n';
  if (midSentence && mark === '\\[' && /^\d+$/.test(body)) return undefined;
  if (midSentence && mark === '$$' && /^[ ,.][a-z ,.]* $/i.test(body) && /[a-z]{3} [a-z]{3}/i.test(body))
    return undefined;
  return { start, ...formulaSlot(source, { tex, display }) };
}

export function formulaSlot(source: string, formula: Formula): Slot {
  return Buffer.byteLength(formula.tex) > MAX_FORMULA_BYTES ? { source, oversized: formula } : { source, formula };
}

/** Tells math from prices, shell variables and prompts. */
function isDollarMath(body: string, after: string): boolean {
  if (/^[\d{]|^(?!(?:th|st|nd|rd|s)(?![A-Za-z]))[A-Za-z]/.test(after)) return false;
  const padded = /\s/.test(body.charAt(0));
  if (padded !== /\s/.test(body.charAt(body.length - 1))) return false;
  if (padded) return !body.includes('\n') && /\\[A-Za-z]|[\^_=]/.test(body);
  return !/^[),.;:?!]\s.*\($|^\).*\($/s.test(body);
}
