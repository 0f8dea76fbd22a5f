import { LRUCache } from 'lru-cache';
import { textWidth } from '../../terminal/width.ts';

/** What wrapping keeps whole: a run of spaces, of one-cell characters or of markers, or else one grapheme. */
export interface Atom {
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

export function atomAt(text: string, index: number): Atom {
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
