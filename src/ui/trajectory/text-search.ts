import { escapeRegExp, firstCharacters } from '../../base/text.ts';
import { paint, STYLE_OR_LINK } from '../../terminal/style.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { indexOrFirst } from '../kit/scroll.ts';

/** What a block shows, known without laying it out. */
export interface Searchable {
  /** It has no styles. A line feed stands where a row may have ended in the middle of a word. */
  text?(): string;
  /** Its text goes on from the block before, as the pieces of a long line do. */
  readonly continues?: boolean;
}

/** As much of the `nth` match as lies in one block's text. */
interface Span {
  readonly nth: number;
  readonly start: number;
  readonly end: number;
}

interface Matches {
  /** The block in which each match starts. */
  readonly blocks: readonly number[];
  readonly spans: ReadonlyMap<number, readonly Span[]>;
}

/** A search in the inspector's text. Keys only say what is wanted, and the next frame, which has the text, finds it. */
export class TextSearch {
  #query = '';
  #from = 0;
  #nth: number | undefined;
  /** How many matches to move on by. While it is set, the current match has yet to be brought into view. */
  #steps: number | undefined;
  readonly #remember = rememberLast<Matches>();

  get query(): string {
    return this.#query;
  }

  /** Clears it. The next query's first match is sought from this block on. */
  reset(from = 0): void {
    this.#from = from;
    this.setQuery('');
  }

  setQuery(text: string): void {
    if (text.trim() !== this.#query) [this.#query, this.#nth, this.#steps] = [text.trim(), undefined, 0];
  }

  step(distance: number): void {
    this.#steps = (this.#steps ?? 0) + distance;
  }

  /** `hasMoved` is true once for each move. */
  find(blocks: readonly Searchable[]): { matches: Matches; nth: number; hasMoved: boolean } {
    const matches = this.#remember([blocks, this.#query], () => matchesOf(this.#query, blocks));
    const total = matches.blocks.length;
    // The move stays due, since the rest of a clipped text may still be on its way.
    if (total === 0) return { matches, nth: 0, hasMoved: false };
    const from = this.#nth ?? indexOrFirst(matches.blocks, (block) => block >= this.#from);
    const hasMoved = this.#steps !== undefined;
    this.#nth = (((from + (this.#steps ?? 0)) % total) + total) % total;
    this.#steps = undefined;
    return { matches, nth: this.#nth, hasMoved };
  }
}

/** A pasted page would make a pattern too large to compile. */
const LONGEST_QUERY = 200;
const IN_WORD = String.raw`(?:\n[ │]*)?`;
const BETWEEN_WORDS = String.raw`[\s│]+`;

function patternOf(query: string): RegExp {
  const words = firstCharacters(query, LONGEST_QUERY).trim().split(/\s+/);
  return new RegExp(words.map((word) => [...word].map(escapeRegExp).join(IN_WORD)).join(BETWEEN_WORDS), 'giu');
}

function matchesOf(query: string, searched: readonly Searchable[]): Matches {
  const blocks: number[] = [];
  const spans = new Map<number, Span[]>();
  const pattern = patternOf(query);
  for (let next = 0; query && next < searched.length; ) {
    const first = next;
    const texts: string[] = [];
    do texts.push(searched[next++]?.text?.() ?? '');
    while (searched[next]?.continues);
    let [piece, offset] = [0, 0];
    const length = () => texts[piece]?.length ?? 0;
    const line = texts.join('');
    for (let match = pattern.exec(line); match; match = pattern.exec(line)) {
      for (let at = match.index; at < pattern.lastIndex; at = offset + length()) {
        for (; at >= offset + length(); piece++) offset += length();
        if (at === match.index) blocks.push(first + piece);
        const own = spans.get(first + piece) ?? [];
        own.push({ nth: blocks.length - 1, start: at - offset, end: pattern.lastIndex - offset });
        spans.set(first + piece, own);
      }
    }
  }
  return { blocks, spans };
}

/** The underline tells the current match from the others where there is no colour. */
const current = paint.inverse.yellow.underline;
const CURRENT_OPENING = current('|').split('|')[0] as string;
const STYLES = new RegExp(`(${STYLE_OR_LINK.source})`);

export const holdsCurrentMatch = (row: string) => row.includes(CURRENT_OPENING);

/** Highlights spans, which count only the characters of `styled`, and keeps its own styles. */
export function markSpans(styled: string, spans: readonly Span[], nth: number, skipped = 0): string {
  let [marked, colour, offset, next] = ['', '', skipped, spans.findIndex(({ end }) => end > skipped)];
  for (const [index, run] of styled.split(STYLES).entries()) {
    if (index % 2 === 1) {
      if (/^\x1b\[[39]\d/.test(run)) colour = run;
      marked += run;
      continue;
    }
    let done = 0;
    for (let span = spans[next]; span && span.start < offset + run.length; span = spans[++next]) {
      const start = Math.max(0, span.start - offset);
      const text = run.slice(start, span.end - offset);
      marked += run.slice(done, start) + (span.nth === nth ? current(text) + colour : paint.inverse(text));
      done = start + text.length;
      if (span.end > offset + run.length) break;
    }
    marked += run.slice(done);
    offset += run.length;
  }
  return marked;
}
