// Styles inline Markdown for the terminal.
import { safeLine } from '../../terminal/safe-text.ts';
import { link, paint, unstyled } from '../../terminal/style.ts';
import { fileTarget, splitPlace } from '../parse/file-target.ts';
import { readInline } from '../parse/inline.ts';
import { type Inline, type Prose, SLOT, type Slot } from '../parse/piece.ts';
import { awaitedMark } from '../parse/references.ts';
import { lowered, raised } from '../unicode/alphabets.ts';
import { type FileLink, LONGEST_TARGET, paintFile, paintLabel, paintLabelled, paintMarkup } from './links.ts';

// Brackets a summary, which gets a row of its own. Safe text never holds it.
const OWN_ROW = '\ufeff';
const AROUND_OWN_ROW = /\s*\ufeff\s*/g;

const styledCache = new WeakMap<Prose, { references: Prose['references']; styled: Prose }>();

interface Painting {
  readonly fileLink: FileLink;
  /** The slots of the text so far, in order. */
  readonly slots: Slot[];
}

/** The same prose with styles in place of its Markdown and its markup. */
export function styleInline(prose: Prose, fileLink: FileLink): Prose {
  const { references } = prose;
  const cached = styledCache.get(prose);
  if (cached && cached.references === references) return cached.styled;
  const slots: Slot[] = [];
  const text = paintAll(readInline(prose), { fileLink, slots });
  const styled = { text: text.includes(OWN_ROW) ? text.replace(AROUND_OWN_ROW, '\n').trim() : text, slots };
  styledCache.set(prose, { references, styled });
  return styled;
}

function paintAll(nodes: readonly Inline[], painting: Painting): string {
  return nodes.map((node) => paintOne(node, painting)).join('');
}

function paintOne(node: Inline, painting: Painting): string {
  const inner = 'children' in node ? paintAll(node.children, painting) : '';
  switch (node.kind) {
    case 'text':
      return node.text;
    case 'slot':
      return paintSlot(node.slot, painting);
    case 'strong':
      return paint.bold(inner);
    case 'em':
      return paint.italic(inner);
    case 'del':
      return paint.strikethrough(inner);
    case 'code':
      return paint.cyan(node.text);
    case 'kbd':
      return paint.bold(paint.cyan(inner));
    case 'sub':
      return script(inner, lowered, '_');
    case 'sup':
      return script(inner, raised, '^');
    case 'summary':
      return `${OWN_ROW}${paint.dim('▾')} ${paint.bold(inner.trim())}${OWN_ROW}`;
    case 'awaited':
      return `${paintLabel(inner)} ${paint.dim(awaitedMark(node.label))}`;
    case 'url':
      return paintFileLink(node.href, '', painting) ?? paintLabel(node.text, openable(safeLine(node.href), painting));
    case 'link':
    case 'image':
      return paintLink(node, inner, painting);
  }
}

function paintSlot(slot: Slot, { fileLink, slots }: Painting): string {
  if (slot.markup) return paintMarkup(slot.markup, fileLink);
  if (slot.note) return paint.cyan(`[${slot.note}]`);
  slots.push(slot);
  return SLOT;
}

/** Small print of several words, or with a link or a formula, stays on the line as it is. */
function script(text: string, convert: (text: string) => string | undefined, mark: string): string {
  if (/[\s[]/.test(text) || text.includes(SLOT)) return text;
  return convert(text.replaceAll('-', '−')) ?? (text.length > 1 ? `${mark}(${text})` : mark + text);
}

/** A file URL with a host would have the terminal fetch from that machine. */
function openable(target: string, { fileLink }: Painting): string | undefined {
  // Where no path is a link, the files are another machine's.
  if (/^file:/i.test(target) && !fileLink('/', {}).url) return undefined;
  return /^(?:https?:|mailto:|file:\/\/\/)/i.test(target) && target.length <= LONGEST_TARGET ? target : undefined;
}

function paintFileLink(href: string, label: string, { fileLink }: Painting): string | undefined {
  const file = fileTarget(href);
  return file && paintFile(file, label, fileLink);
}

function paintLink(
  { kind, href, written }: Extract<Inline, { written: string }>,
  inner: string,
  painting: Painting,
): string {
  const target = safeLine(href);
  // In a label that repeats the file's name, no mark is emphasis.
  const isName = target.includes(splitPlace(written).path) && !inner.includes(SLOT);
  const file = kind === 'link' && paintFileLink(href, isName ? safeLine(written) : inner, painting);
  if (file) return file;
  const url = openable(target, painting);
  const name = target.replace(/^(data:[^,]{0,40},).+/i, '$1…');
  const label = kind === 'image' ? `[image${inner && `: ${inner}`}]` : inner;
  if (target === '' || `mailto:${unstyled(label)}` === target) return paintLabel(label, url);
  if (kind === 'link') return paintLabelled(label, name, url);
  const slot = { source: url ? link(name, url) : name, picture: { source: href } };
  return `${paintLabel(label, url)} ${paintSlot(slot, painting)}`;
}
