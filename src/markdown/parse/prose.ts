import { type MathScan, type MathSpan, scanMath } from './math-spans.ts';
import { type Prose, SLOT } from './piece.ts';

/** Takes the math out of finished text. */
export function toProse(text: string): Prose {
  return mask(text, scanMath(text).spans);
}

/** Takes the math out of text that is still arriving. Unclosed math stays as it was written, and half of markup is hidden. */
export function toUnfinishedProse(text: string, { spans: closed, open }: MathScan): Prose {
  const half = open.find(({ isMarkup }) => isMarkup)?.start ?? text.length;
  const spans = closed.filter(({ start }) => start < half);
  if (half < text.length) spans.push({ start: half, source: text.slice(half), markup: [] });
  // A lone dollar is more often a price than math, and must not undo the styles of the rest of its line.
  const waiting = open.find(
    ({ start, mark, display }) => display || mark !== '$' || /^\$\S[^\n]*?[\\^_{]/.test(text.slice(start, start + 80)),
  );
  if (!waiting || waiting.start >= half) return mask(text, spans);
  const { start } = waiting;
  const end = spans.find((span) => span.markup && span.start > start)?.start ?? text.length;
  const [before, after] = [spans.filter((span) => span.start < start), spans.filter((span) => span.start >= end)];
  return mask(text, [...before, { start, source: text.slice(start, end) }, ...after]);
}

export function mask(text: string, spans: readonly MathSpan[]): Prose {
  let masked = '';
  let from = 0;
  for (const { start, source } of spans) {
    masked += text.slice(from, start) + SLOT;
    from = start + source.length;
  }
  return { text: masked + text.slice(from), slots: spans };
}

export function unmask({ text, slots }: Prose): string {
  let next = 0;
  return text.replaceAll(SLOT, () => slots[next++]?.source ?? '');
}

const SHORTEST_PART = 512;
const LONGEST_PART = 1536;

/** Splits long prose into parts that Markdown can read one at a time. The last part is what is left over. */
export function splitProse({ text, slots }: Prose): Prose[] {
  const parts: Prose[] = [];
  let from = 0;
  let used = 0;
  while (text.length - from > LONGEST_PART) {
    const window = text.slice(from, from + LONGEST_PART);
    const part = window.slice(0, cutPoint(window));
    const count = part.split(SLOT).length - 1;
    parts.push({ text: part, slots: slots.slice(used, used + count) });
    from += part.length;
    used += count;
  }
  return [...parts, { text: text.slice(from), slots: slots.slice(used) }];
}

function cutPoint(text: string): number {
  for (const point of restPoints(text)) if (point >= SHORTEST_PART && point < text.length) return point;
  const tail = text.slice(SHORTEST_PART);
  for (const place of [/\s/, /[\p{L}\p{N}]/u, /[^\udc00-\udfff]/]) {
    const index = tail.search(place);
    if (index >= 0) return SHORTEST_PART + index;
  }
  return text.length;
}

/** Whether no emphasis, link or code span is left open at the end. */
export function atRest(text: string): boolean {
  return !/[*_~[`]/.test(text) || [...restPoints(text)].at(-1) === text.length;
}

/** The gaps between words, and the end, where no emphasis, link or code span is open. */
function* restPoints(text: string): Generator<number> {
  let emphasis = 0;
  let brackets = 0;
  let code = '';
  for (const { 0: token, index } of text.matchAll(/\\\S|`+|\*+|_+|~~|[[\]]|\s+|(?<=[。，；])(?=\p{L})|$/gu)) {
    if (token.startsWith('`')) code = code === token ? '' : code || token;
    else if (code || token.startsWith('\\')) continue;
    else if (token === '[') brackets++;
    else if (token === ']') brackets = Math.max(0, brackets - 1);
    else if (token.trim() === '') {
      if (emphasis === 0 && brackets === 0) yield index;
    } else {
      const before = text.charAt(index - 1);
      const after = text.charAt(index + token.length);
      if (token.startsWith('_') && /\w\w/.test(before + after)) continue;
      const onlyOpens = /^[("'[][A-Za-z\d]$/.test(before + after);
      if (emphasis > 0 && /\S/.test(before) && !onlyOpens) emphasis = Math.max(0, emphasis - token.length);
      else if (/\S/.test(after)) emphasis += token.length;
    }
  }
}
