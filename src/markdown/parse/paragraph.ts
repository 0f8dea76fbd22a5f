import { DEFINITION_START, takeDefinitions } from './definitions.ts';
import { leavesTagOpen } from './html-tags.ts';
import { MAX_HELD, scanMath } from './math-spans.ts';
import type { Block, Prose } from './piece.ts';
import { atRest, mask, splitProse, toProse, toUnfinishedProse, unmask } from './prose.ts';

// How far emphasis or inline math may reach across line ends.
const MAX_HELD_LINES = 8;
// A paragraph's start is held up to this size, since an underline would make all of it a heading.
const HEADING = { lines: 4, characters: 240 };
// How often a text is read again before its start is handed on, whether or not emphasis is open there.
const MAX_SCANS = 8;
// Of a long formula that is still arriving, only the last lines can be on the screen.
const MAX_PEEKED = 2048;

/** Display math that a paragraph has opened and not closed. */
export interface OpenDisplay {
  readonly mark: string;
  /** Whether it may hold blank lines. */
  readonly isBlock: boolean;
  /** The characters from the opener on. */
  readonly length: number;
}

/**
 * The part of a paragraph that is not handed on yet. A line end is a line break, so lines are finished once nothing in
 * them is open. The last one always stays, since the next may make it a heading or the head of a table.
 */
export class Paragraph {
  #text = '';
  #lines = 0;
  /** Display openers before this index are known to be literal. */
  #literalUntil = 0;
  /** Whether the text begins in the middle of a line whose start is handed on. */
  #resumed = false;
  /** While an opener holds a growing line back, the line is read again only at this length, which keeps the cost linear. */
  #nextScan = 0;
  #scans = 0;
  /** Whether none of its prose is handed on. */
  #whole = true;
  /** The finished lines before the text, while they may yet be a heading. They are read once, for every preview. */
  #start: readonly Block[] = [];
  #startText = '';

  clone(): Paragraph {
    const copy = new Paragraph();
    copy.#text = this.#text;
    copy.#lines = this.#lines;
    copy.#literalUntil = this.#literalUntil;
    copy.#resumed = this.#resumed;
    copy.#nextScan = this.#nextScan;
    copy.#scans = this.#scans;
    copy.#whole = this.#whole;
    copy.#start = this.#start;
    copy.#startText = this.#startText;
    return copy;
  }

  /** The last line, unless its start is handed on. */
  get lastLine(): string | undefined {
    const start = this.#text.lastIndexOf('\n') + 1;
    return start === 0 && this.#resumed ? undefined : this.#text.slice(start);
  }

  addLine(line: string): Block[] {
    const ends = this.#lines >= MAX_HELD_LINES || (this.#lines > 0 && this.#endsBefore(line));
    // A backslash before a line end is a hard break.
    if (ends && this.#text.endsWith('\\')) this.#text = this.#text.replace(/\\(\\|$)/g, (pair, next) => next && pair);
    const blocks = ends ? this.#finishLines() : [];
    this.#text += this.#lines++ > 0 ? `\n${line}` : line;
    return blocks;
  }

  /** Adds to the last line, and hands on the start of a text that has grown long. */
  extend(more: string, growing: boolean): Block[] {
    this.#text += more;
    if (growing && this.#text.length < this.#nextScan) return [];
    const { spans, open } = scanMath(this.#text, growing);
    const overdue = ++this.#scans >= MAX_SCANS;
    const onlyDisplays = overdue && more.startsWith('\n');
    const waiting = open.find(
      ({ start, display }) =>
        this.#text.length - start <= MAX_HELD && (!onlyDisplays || (display && start >= this.#literalUntil)),
    );
    const limit = waiting?.start ?? this.#text.length;
    this.#nextScan = 1.5 * (this.#text.length - limit);
    // A formula counts as one character of prose, so a run of them would be long in growing to a part.
    const cut = overdue ? (waiting ?? spans.at(-1))?.start : undefined;
    const end = cut || limit;
    const closed = spans.filter(({ start }) => start < end);
    const parts = splitProse(mask(this.#text.slice(0, end), closed));
    const rest = cut ? undefined : parts.pop();
    if (parts.length === 0) return [];
    const text = (rest ? unmask(rest) : '') + this.#text.slice(end);
    this.#scans = 0;
    this.#literalUntil = Math.max(0, this.#literalUntil - (this.#text.length - text.length));
    this.#text = text;
    this.#resumed = true;
    this.#whole = false;
    return [...this.#takeStart(), ...parts.map((prose): Block => ({ kind: 'prose', prose, continues: true }))];
  }

  openDisplay(): OpenDisplay | undefined {
    const { open } = scanMath(this.#text);
    const opener = open.find(({ start, display }) => display && start >= this.#literalUntil);
    if (!opener) return undefined;
    const { start, mark } = opener;
    const isBlock = mark !== '$' && (start === 0 || this.#text[start - 1] === '\n');
    return { mark, isBlock, length: this.#text.length - start };
  }

  /** Says that no display math that is open now will be closed. */
  abandonDisplay(): void {
    this.#literalUntil = this.#text.length;
  }

  /** Closes the paragraph without its last line. */
  closeBeforeLastLine(): Block[] {
    this.#text = this.#text.slice(0, Math.max(0, this.#text.lastIndexOf('\n')));
    return this.close();
  }

  /** Nothing, if there are only definitions to underline. Of a long paragraph, the last line is the heading. */
  closeAsHeading(level: number): Block[] | undefined {
    const { blocks, rest } = this.#definitions(this.#text);
    if (rest === '') return undefined;
    const prose = toProse(this.#startText + rest);
    if (this.#whole && rest.length <= 2 * HEADING.characters && !prose.slots.some(({ formula }) => formula?.display))
      return [...this.#start.filter(({ kind }) => kind === 'definition'), ...blocks, { kind: 'heading', level, prose }];
    const last = toProse(this.lastLine ?? '');
    return [...this.closeBeforeLastLine(), { kind: 'heading', level, prose: last }];
  }

  close(): Block[] {
    const { blocks, rest } = this.#definitions(this.#text);
    if (rest !== '') blocks.push(...toBlocks(toProse(rest)));
    this.#whole &&= rest === '' && this.#start.length === 0;
    this.#text = '';
    this.#lines = this.#literalUntil = this.#nextScan = this.#scans = 0;
    this.#resumed = false;
    return [...this.#takeStart(), ...blocks];
  }

  /** How the paragraph reads so far. With `growing`, its last line is not finished either. */
  peek(growing: boolean, more = ''): Block[] {
    const all = this.#text + more.slice(Math.max(0, more.lastIndexOf('\n', more.length - MAX_PEEKED)));
    const text = this.#definitions(all).rest;
    return [...this.#start, ...(text === '' ? [] : toBlocks(toUnfinishedProse(text, scanMath(text, growing))))];
  }

  #finishLines(): Block[] {
    const text = `${this.#startText}${this.#definitions(this.#text).rest}\n`;
    const fits = this.#whole && text.length <= HEADING.characters && text.split('\n').length <= HEADING.lines;
    const blocks = this.close();
    if (!fits || text === '\n') return blocks;
    this.#whole = true;
    this.#start = blocks;
    this.#startText = text;
    return [];
  }

  #takeStart(): readonly Block[] {
    const blocks = this.#start;
    this.#start = [];
    this.#startText = '';
    return blocks;
  }

  /** Only a paragraph's start can hold definitions. */
  get #mayDefine(): boolean {
    return this.#whole && this.#start.length === 0;
  }

  #definitions(text: string): { blocks: Block[]; rest: string } {
    return this.#mayDefine ? takeDefinitions(text) : { blocks: [], rest: text };
  }

  /** Whether what is held reads the same whatever follows from this line on. */
  #endsBefore(line: string): boolean {
    const text = this.#text;
    if (this.#mayDefine && DEFINITION_START.test(text))
      return line.startsWith('[') && takeDefinitions(text).rest === '';
    const { spans, open } = scanMath(text);
    return open.length === 0 && atRest(mask(text, spans).text) && !leavesTagOpen(text) && !/\]\([^)]*$/.test(text);
  }
}

function toBlocks(whole: Prose): Block[] {
  return splitProse(whole).map((prose, index, all) => ({ kind: 'prose', prose, continues: index < all.length - 1 }));
}
