// Reads inline Markdown, with marked, into the tree that the terminal and the web page both draw.
import { decodeHTMLStrict } from 'entities/decode';
import { getDefaults, Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { safeText } from '../../terminal/safe-text.ts';
import { MAX_DEPTH } from './containers.ts';
import { labelKey, NOTE_MARK } from './definitions.ts';
import { bracketPaths } from './file-target.ts';
import { readTags } from './html-tags.ts';
import { guardMarks, restoreMarks } from './literal-marks.ts';
import { type Inline, type Prose, SLOT, type Slot } from './piece.ts';

// Slots are numbered for marked, which may drop or repeat one. The numbers are neither markers nor safe text.
const FIRST_SLOT = 0x10f000;
const NUMBERED_SLOT = /([\u{10f000}-\u{10ffef}])/gu;
const MAX_SLOTS = 0xff0;
// A space to marked, and nothing on the screen. Safe text never holds it.
const PARTING = '\ufeff';
// Starts the target of a link whose definition has not come.
const AWAITED = '\u{10fff7}';
// A slot, a stand-in or a parting.
const OURS = /[\u{10f000}-\u{10ffff}\ufeff]/u;
const MARKUP = /[\\*_~`[<&@]|:\/\/|www\./;
// Only a table's cell can be longer. The limit bounds marked's searches.
const LONGEST_PROSE = 4096;

export function readInline({ text, slots: given, references }: Prose): Inline[] {
  if (text.length > LONGEST_PROSE || !MARKUP.test(text) || nestsDeeply(text)) {
    return text.split(SLOT).flatMap((part, index): Inline[] => {
      const slot = given[index - 1];
      return [...(slot ? [{ kind: 'slot', slot } as const] : []), { kind: 'text', text: part }];
    });
  }
  const slots: Slot[] = [];
  const number = (slot: Slot = { source: '' }) => String.fromCodePoint(FIRST_SLOT + slots.push(slot) - 1);
  let numbered = text.replaceAll(SLOT, () => partingBefore(given[slots.length]) + number(given[slots.length]));
  const lexer = new Lexer(getDefaults());
  if (references) {
    numbered = numbered.replace(NOTE_MARK, (source, label: string) => {
      const note = references.notes.get(labelKey(label));
      return note && slots.length < MAX_SLOTS ? PARTING + number({ source, note }) : source;
    });
    for (const [label, href] of references.links)
      lexer.tokens.links[guardMarks(label)] = { href: href ?? AWAITED + label };
  }
  return new TokenReader(slots).all(lexer.inlineTokens(guardMarks(bracketPaths(numbered))));
}

class TokenReader {
  readonly #slots: readonly Slot[];

  constructor(slots: readonly Slot[]) {
    this.#slots = slots;
  }

  all(tokens: readonly Token[]): Inline[] {
    return readTags(tokens as MarkedToken[], {
      token: (token) => this.#one(token),
      value: (written) => decodeEntities(this.#asWritten(written)),
    });
  }

  #one(token: MarkedToken): Inline[] {
    switch (token.type) {
      case 'del':
        // A single tilde more often means "about" or a range.
        if (!token.raw.startsWith('~~')) return [...this.#text('~'), ...this.all(token.tokens), ...this.#text('~')];
        return [{ kind: 'del', children: this.all(token.tokens) }];
      case 'strong':
      case 'em':
        return [{ kind: token.type, children: this.all(token.tokens) }];
      case 'codespan':
        return [{ kind: 'code', text: this.#asWritten(token.text) }];
      case 'link':
      case 'image':
        return [this.#link(token)];
      case 'br':
        return this.#text('\n');
      case 'html':
        return this.#text(token.raw);
      case 'escape':
        return this.#text(token.text);
      default:
        // Not `text`, in which marked has decoded references without checking them.
        return this.#text(decodeEntities(token.raw));
    }
  }

  #link(token: Tokens.Link | Tokens.Image): Inline {
    const href = this.#asWritten(token.href);
    const written = this.#asWritten(token.text);
    if (!/^!?\[/.test(token.raw)) return { kind: 'url', href, text: written };
    // A numbered citation would run into the word before it without its brackets.
    const children = /^\[\d+\]$/.test(token.raw) ? this.#text(token.raw) : this.all(token.tokens);
    if (href.startsWith(AWAITED)) return { kind: 'awaited', label: href.slice(AWAITED.length), children };
    // A picture in another's description is only more description.
    const label = children.flatMap((child) =>
      token.type === 'image' && child.kind === 'image' ? child.children : child,
    );
    return { kind: token.type, href: decodeEntities(href), written, children: label };
  }

  #text(text: string): Inline[] {
    if (!OURS.test(text)) return [{ kind: 'text', text }];
    return bare(text)
      .split(NUMBERED_SLOT)
      .map((part, index) => (index % 2 ? { kind: 'slot', slot: this.#slotAt(part) } : { kind: 'text', text: part }));
  }

  #asWritten(text: string): string {
    return bare(text).replace(NUMBERED_SLOT, (mark) => this.#slotAt(mark).source);
  }

  #slotAt(mark: string): Slot {
    return this.#slots[(mark.codePointAt(0) ?? 0) - FIRST_SLOT] ?? { source: '' };
  }
}

const bare = (text: string) => restoreMarks(text).replaceAll(PARTING, '');

/** Markup that shows nothing, or a space first, must end a URL or an emphasis as a space would. */
function partingBefore(slot: Slot | undefined): string {
  const [first = { text: ' ' }] = slot?.markup ?? [];
  return slot?.markup && 'text' in first && first.text === ' ' ? PARTING : '';
}

/** marked recurses for each level, and searches anew for each opener that nothing closes. */
function nestsDeeply(text: string): boolean {
  if (text.length <= MAX_DEPTH) return false;
  let brackets = 0;
  let emphasis = 0;
  for (const { 0: run, index } of text.matchAll(/\\.|`[^`]*`|[[\]]|\*+|_+|~+/g)) {
    if (run === '[') brackets++;
    else if (run === ']') brackets = Math.max(0, brackets - 1);
    else if (!/^[\\`]/.test(run)) {
      const opens = /\S/.test(text.charAt(index + run.length));
      const closes = /\S/.test(text.charAt(index - 1));
      if (closes && emphasis > 0) emphasis = Math.max(0, emphasis - run.length);
      else if (opens) emphasis += run.length;
    }
    if (brackets > MAX_DEPTH || emphasis > 2 * MAX_DEPTH) return true;
  }
  return false;
}

/** Decodes character references. None can bring in what safe text leaves out, or start a row. */
export function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi, (written) =>
    safeText(decodeHTMLStrict(written)).replace(/[\t\n]/, ' '),
  );
}
