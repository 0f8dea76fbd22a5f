// Chooses where unstyled text breaks into rows.
import { LRUCache } from 'lru-cache';
import { textWidth } from '../../terminal/width.ts';

/** The part of the text that makes one row. `overflows` marks a single grapheme that is wider than the row. */
export interface Range {
  readonly start: number;
  readonly end: number;
  readonly overflows?: boolean;
}

const NO_ROW_START =
  /^[!%),.:;?\]}’”…‥、。〉》」』】〕〗〙〞々ゝゞ・ーヽヾぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮ！％），．：；？］｝～]/;
const NO_ROW_END = /[$([{‘“〈《「『【〔〖〘〝（［｛￥]$/;

/** Breaks one line between words and between wide characters. A word that no row can hold is cut. */
export function wordRanges(text: string, width: number): Range[] {
  const rows = new Rows(width);
  let word: Atom[] = [];
  let wordStart = 0;
  let wordWidth = 0;
  let spaces = 0;
  const place = () => {
    if (word.length === 0) return;
    const moves = wordWidth <= width || rows.used + spaces >= width;
    if (moves && rows.used + spaces + wordWidth > width) rows.breakBefore(wordStart);
    else rows.used += spaces;
    let index = wordStart;
    for (const atom of word) {
      rows.add(atom, index);
      index += atom.text.length;
    }
    word = [];
    wordWidth = spaces = 0;
  };
  for (let index = 0; index < text.length; ) {
    const atom = atomAt(text, index);
    const previous = word.at(-1);
    if (atom.kind === 'space' || (previous && breaksBetween(previous, atom))) place();
    if (atom.kind === 'space') spaces += atom.width;
    else {
      if (word.length === 0) wordStart = index;
      word.push(atom);
      wordWidth += atom.width;
    }
    index += atom.text.length;
  }
  place();
  return rows.finish();
}

/** Breaks one line wherever the row is full. */
export function cellRanges(text: string, width: number): Range[] {
  const rows = new Rows(width);
  for (let index = 0; index < text.length; ) {
    const atom = atomAt(text, index);
    rows.add(atom, index);
    index += atom.text.length;
  }
  return rows.finish();
}

function breaksBetween(before: Atom, after: Atom): boolean {
  return (isWide(before) || isWide(after)) && !NO_ROW_END.test(before.text) && !NO_ROW_START.test(after.text);
}

function isWide({ kind, width }: Atom): boolean {
  return kind === 'grapheme' && width > 1;
}

class Rows {
  used = 0;
  readonly #width: number;
  readonly #ranges: Range[] = [];
  #start = 0;
  #end = 0;

  constructor(width: number) {
    this.#width = width;
  }

  breakBefore(index: number): void {
    if (this.#end > this.#start) {
      this.#ranges.push({ start: this.#start, end: this.#end, overflows: this.used > this.#width });
    }
    this.#start = this.#end = index;
    this.used = 0;
  }

  add({ kind, text, width }: Atom, index: number): void {
    const whole = kind === 'grapheme' || (kind === 'markers' && width <= this.#width);
    if (whole || this.used + width <= this.#width) {
      if (this.used + width > this.#width) this.breakBefore(index);
      this.used += width;
      this.#end = index + text.length;
      return;
    }
    const step = text.length / width;
    for (let at = index; at < index + text.length; at += step) {
      if (this.used >= this.#width) this.breakBefore(at);
      this.used++;
      this.#end = at + step;
    }
  }

  finish(): Range[] {
    this.breakBefore(this.#end);
    return this.#ranges.length > 0 ? this.#ranges : [{ start: 0, end: 0 }];
  }
}

/** What wrapping keeps whole: a run of spaces, of one-cell characters or of markers, or else one grapheme. */
interface Atom {
  readonly kind: 'space' | 'narrow' | 'markers' | 'grapheme';
  readonly text: string;
  readonly width: number;
}

const NOT_JOINED = String.raw`(?![\p{Grapheme_Extend}\p{Mc}\p{Emoji_Modifier}\u200d\u0e33\u0eb3])`;
const NARROW = String.raw`[!-~\u00a0-\u00ac\u00ae-\u02ff\u0391-\u03c9\u0410-\u044f\u2010-\u2027\u2190-\u22ff]`;
const WIDE = String.raw`[\u3001-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uff01-\uff60]`;
// The common cases, which need no segmenter.
const SIMPLE = new RegExp(String.raw`(?:( +)|(${NARROW}+)|${WIDE})${NOT_JOINED}|([\u{100000}-\u{10edff}]+)`, 'uy');
// The segmenter's cost grows with the length of its input.
const LONGEST_GRAPHEME = 64;

const widths = new LRUCache<string, number>({ max: 2048, memoMethod: (grapheme) => textWidth(grapheme) });
let segmenter: Intl.Segmenter | undefined;

function atomAt(text: string, index: number): Atom {
  SIMPLE.lastIndex = index;
  const match = SIMPLE.exec(text);
  if (match) {
    const [found, spaces, narrow, markers] = match;
    if (markers) return { kind: 'markers', text: found, width: found.length / 2 };
    if (spaces || narrow) return { kind: spaces ? 'space' : 'narrow', text: found, width: found.length };
    return { kind: 'grapheme', text: found, width: 2 };
  }
  segmenter ??= new Intl.Segmenter();
  const window = text.slice(index, index + LONGEST_GRAPHEME).replace(/[\u{100000}-\u{10ffff}].*/su, '');
  const grapheme =
    segmenter.segment(window).containing(0)?.segment ?? String.fromCodePoint(text.codePointAt(index) ?? 32);
  return { kind: 'grapheme', text: grapheme, width: widths.memo(grapheme) };
}
