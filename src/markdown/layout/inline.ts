// Styles inline Markdown, which marked reads.

import { getDefaults, Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { safeLine, safeText } from '../../terminal/safe-text.ts';
import { link, paint, unstyled } from '../../terminal/style.ts';
import { MAX_DEPTH } from '../parse/containers.ts';
import { bracketPaths, fileTarget, splitPlace } from '../parse/file-target.ts';
import { type Prose, SLOT, type Slot } from '../parse/piece.ts';
import { type FileLink, LONGEST_TARGET, paintFile, paintLabel, paintLabelled, paintMarkup } from './links.ts';

// Slots are numbered for marked, which may drop or repeat one. Like the joiner, they are neither markers nor safe text.
const FIRST_SLOT = 0x10f000;
const NUMBERED_SLOT = /[\u{10f000}-\u{10ffef}]/gu;
const JOINER = '\u{10fffd}';
// A space to marked, and nothing on the screen. Safe text never holds it.
const PARTING = '\ufeff';
const CJK = /[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]/;
const PUNCTUATION = /[\p{P}\p{S}]/u;
const MARKUP = /[\\*_~`[<&@]|:\/\/|www\./;
// Only a table's cell can be longer. The limit bounds marked's searches and the number of slots.
const LONGEST_PROSE = 4096;

const styledCache = new WeakMap<Prose, Prose>();

/** The same prose with styles in place of its Markdown and its markup. */
export function styleInline(prose: Prose, fileLink: FileLink): Prose {
  let styled = styledCache.get(prose);
  if (!styled) {
    const isPlain = prose.text.length > LONGEST_PROSE || !MARKUP.test(prose.text) || nestsDeeply(prose.text);
    styled = isPlain ? styleMarkup(prose, fileLink) : style(prose, fileLink);
    styledCache.set(prose, styled);
  }
  return styled;
}

function styleMarkup({ text, slots }: Prose, fileLink: FileLink): Prose {
  let next = 0;
  const styled = text.replaceAll(SLOT, () => {
    const markup = slots[next++]?.markup;
    return markup ? paintMarkup(markup, fileLink) : SLOT;
  });
  return { text: styled, slots: slots.filter(({ markup }) => !markup) };
}

function style({ text, slots: given }: Prose, fileLink: FileLink): Prose {
  const slots = [...given];
  let next = 0;
  const numbered = text.replaceAll(SLOT, () => partingBefore(given[next]) + String.fromCodePoint(FIRST_SLOT + next++));
  const slotAt = (mark: string) => slots[(mark.codePointAt(0) ?? 0) - FIRST_SLOT] ?? { source: '' };
  const bare = (part: string) => part.replaceAll(JOINER, '').replaceAll(PARTING, '');
  const asWritten = (part: string) => bare(part).replace(NUMBERED_SLOT, (mark) => slotAt(mark).source);
  const withMarkup = (part: string) =>
    part.replace(NUMBERED_SLOT, (mark) => {
      const { markup } = slotAt(mark);
      return markup ? paintMarkup(markup, fileLink) : mark;
    });
  const tokens = new Lexer(getDefaults()).inlineTokens(joinEmphasis(bracketPaths(numbered)));
  const addSlot = (slot: Slot) => String.fromCodePoint(FIRST_SLOT + slots.push(slot) - 1);
  const styled = bare(paintTokens(tokens, { asWritten, withMarkup, addSlot, fileLink }));
  return { text: styled.replace(NUMBERED_SLOT, SLOT), slots: (styled.match(NUMBERED_SLOT) ?? []).map(slotAt) };
}

/** Markup that shows nothing, or a space first, must end a URL or an emphasis as a space would. */
function partingBefore(slot: Slot | undefined): string {
  const [first = { text: ' ' }] = slot?.markup ?? [];
  return slot?.markup && 'text' in first && first.text === ' ' ? PARTING : '';
}

/** CommonMark ends no emphasis between punctuation and a letter, where CJK has no space. A joiner counts as a letter. */
function joinEmphasis(text: string): string {
  if (!CJK.test(text)) return text;
  return text.replace(/\\.|\*+|~~/g, (run, index: number) => {
    const before = text.charAt(index - 1);
    const after = text.charAt(index + run.length);
    if (run.startsWith('\\') || !CJK.test(before + after) || !/^\S\S$/.test(before + after)) return run;
    if (PUNCTUATION.test(before) === PUNCTUATION.test(after)) return run;
    return PUNCTUATION.test(before) ? JOINER + run : run + JOINER;
  });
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

interface Slots {
  asWritten(text: string): string;
  withMarkup(text: string): string;
  readonly fileLink: FileLink;
  /** Gives the mark that stands for a new slot. */
  addSlot(slot: Slot): string;
}

function paintTokens(tokens: readonly Token[], slots: Slots): string {
  return slots.withMarkup(tokens.map((token) => paintToken(token as MarkedToken, slots)).join(''));
}

function paintToken(token: MarkedToken, slots: Slots): string {
  switch (token.type) {
    case 'strong':
      return paint.bold(paintTokens(token.tokens, slots));
    case 'em':
      return paint.italic(paintTokens(token.tokens, slots));
    case 'del': {
      // A single tilde more often means "about" or a range.
      const inner = paintTokens(token.tokens, slots);
      return token.raw.startsWith('~~') ? paint.strikethrough(inner) : `~${inner}~`;
    }
    case 'codespan':
      return paint.cyan(slots.asWritten(token.text));
    case 'link':
    case 'image':
      return paintLink(token, slots);
    case 'br':
      return '\n';
    case 'html':
      return /^<br\s*\/?>$/i.test(token.raw) ? '\n' : token.raw;
    case 'escape':
      return token.text;
    default:
      // Not `text`, in which marked has decoded references without checking them.
      return decodeEntities(token.raw);
  }
}

function paintLink(token: Tokens.Link | Tokens.Image, slots: Slots): string {
  const source = decodeEntities(slots.asWritten(token.href));
  const target = safeLine(source);
  const isBare = !/^!?\[/.test(token.raw);
  const written = isBare ? '' : paintTokens(token.tokens, slots);
  const file = token.type === 'link' && fileTarget(source);
  // In a label such as `__init__.py`, the underscores are not emphasis.
  if (file)
    return paintFile(
      file,
      target.includes(splitPlace(token.text).path) && !isBare ? safeLine(token.text) : written,
      slots.fileLink,
    );
  // A file URL with a host would have the terminal fetch from that machine.
  const url = /^(?:https?:|mailto:|file:\/\/\/)/i.test(target) && target.length <= LONGEST_TARGET ? target : undefined;
  if (isBare) return paintLabel(slots.asWritten(token.text), url);
  const name = target.replace(/^(data:[^,]{0,40},).+/i, '$1…');
  const label = token.type === 'image' ? `[image${written && `: ${written}`}]` : written;
  if (target === '' || `mailto:${unstyled(label)}` === target) return paintLabel(label, url);
  if (token.type === 'link') return paintLabelled(label, name, url);
  return `${paintLabel(label, url)} ${slots.addSlot({ source: url ? link(name, url) : name, picture: { source } })}`;
}

// The names that turn up in answers. Any other is shown as written.
const NAMED = new Map(
  'amp& lt< gt> quot" apos\' nbsp\u00a0 ensp\u2002 emsp\u2003 thinsp\u2009 copy© reg® trade™ deg° plusmn± times× divide÷ minus− middot· bull• hellip… ndash– mdash— lsquo‘ rsquo’ ldquo“ rdquo” laquo« raquo» larr← rarr→ uarr↑ darr↓ harr↔ le≤ ge≥ ne≠ asymp≈ infin∞ micro\u00b5 sect§ para¶ euro€ pound£ yen¥ cent¢ check✓ vert|'
    .split(' ')
    .map((entry) => [entry.slice(0, -1), entry.slice(-1)]),
);

/** Decodes character references. A number cannot bring in what safe text leaves out. */
function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#(\d{1,7}|[xX][\da-fA-F]{1,6})|([a-z]+));/g, (written, digits?: string, name?: string) => {
    if (!digits) return NAMED.get(name ?? '') ?? written;
    const code = Number(`0${digits}`);
    return code > 0x10ffff ? '\ufffd' : safeText(String.fromCodePoint(code)).replace(/[\t\n]/, ' ');
  });
}
