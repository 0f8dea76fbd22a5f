import { labelKey } from './definitions.ts';
import { decodeEntities } from './inline.ts';
import { type Block, type Piece, type Prose, proseOf, SLOT } from './piece.ts';
import { toProse } from './prose.ts';

// How much text may pass a reference before it settles without its definition. It is about half a screen.
const WAIT = { characters: 1500, pieces: 16 };
// Most other words in brackets are no reference at all.
const SHORT_WAIT = { characters: 400, pieces: 8 };
// An escape or code, which is passed over, or a label in brackets.
const LABEL = /\\[\s\S]|(?<!`)(`+)(?!`)[^`]*\1|\[((?:\\[\s\S]|[^[\]\\]){1,300})\]/g;
// Words in brackets directly before a label. After a name or another bracket they are an index.
const LINK_TEXT = /(?:(?<![\w\])])|(?<=\[\^\w+\]))\[(?=[^[\]]*\p{L}{2})[^[\]]+\]$/u;
const TARGET = /^(?:\((?:<|[^\s)]+(?:\)|$| +["'(]))|\[[^[\]^]+\](?![[(]))/;
// `[INFO]: started` has the form of a definition, and is a line of text.
const WORD = /^(?!.*\w\.\w)[^\s/#_]+$/;

type Definition = Extract<Block, { kind: 'definition' }>;

interface Use {
  readonly label: string;
  /** Whether it can hardly be anything but a link or a footnote. */
  readonly sure: boolean;
  /** False for a link's text and for an index, which hold nothing up. */
  readonly waits: boolean;
}

interface Held {
  readonly piece: Piece;
  readonly uses: ReadonlyMap<Prose, readonly Use[]>;
  /** The characters that came before the next piece. */
  readonly end: number;
}

/**
 * Joins reference links and footnotes to their definitions. A piece with a label that is not defined yet is held for a
 * while. After that it settles, and the definition is shown where it comes.
 */
export class References {
  readonly #links = new Map<string, Definition>();
  readonly #definedNotes = new Set<string>();
  readonly #numbers = new Map<string, number>();
  readonly #taken = new Set<number>();
  #nextNumber = 1;
  readonly #used = new Set<string>();
  /** The labels that settled without a definition, each as the reader saw it. */
  readonly #missed = new Map<string, string>();
  readonly #held: Held[] = [];
  #characters = 0;
  #gapOwed = false;
  #knowsAll = false;

  /** Takes note of the definitions in a piece. */
  learn({ block, containers }: Piece): void {
    if (block.kind === 'definition' && !this.#links.has(block.label)) this.#links.set(block.label, block);
    for (const item of containers) if (item.kind === 'item' && item.note) this.#definedNotes.add(item.note.label);
  }

  /** Says that no other definition will come. */
  complete(): void {
    this.#knowsAll = true;
  }

  /** The pieces that can settle, now that these have come. */
  pass(pieces: readonly Piece[]): Piece[] {
    const settled: Piece[] = [];
    for (const piece of pieces) {
      this.learn(piece);
      const { block } = piece;
      this.#characters += block.kind === 'code' ? block.text.length : (proseOf(block)[0]?.text.length ?? 0);
      this.#held.push({ piece, uses: usesIn(block), end: this.#characters });
      this.#release(settled);
    }
    return settled;
  }

  /** What was held, and the web addresses that nothing referred to, which would otherwise be lost. */
  end(): Piece[] {
    const settled: Piece[] = [];
    this.complete();
    this.#release(settled);
    const unused = [...this.#links.values()].filter(
      ({ label, href }) => !this.#used.has(label) && /^https?:/i.test(href),
    );
    const listed = unused.map((link, index) => ({ block: shown(link, `${link.label}:`), containers: [], gap: !index }));
    return [...settled, ...listed];
  }

  /** What is held and then these unfinished pieces, as they read so far. */
  peek(pieces: readonly Piece[]): Piece[] {
    for (const { block } of pieces) for (const [prose, uses] of usesIn(block)) this.#bind(prose, uses, false);
    return [...this.#held.map(({ piece }) => piece), ...pieces];
  }

  #release(settled: Piece[]): void {
    for (let held = this.#held[0]; held && !this.#waits(held); held = this.#held[0]) {
      this.#held.shift();
      const { piece, uses } = held;
      for (const item of piece.containers)
        if (item.kind === 'item' && item.note) item.note.number = this.#numberOf(item.note.label);
      for (const [prose, found] of uses) this.#bind(prose, found, true);
      const block = piece.block.kind === 'definition' ? this.#inPlace(piece.block) : piece.block;
      const gap = piece.gap || this.#gapOwed;
      this.#gapOwed = gap && !block;
      if (block) settled.push(block === piece.block && gap === piece.gap ? piece : { ...piece, block, gap });
    }
  }

  #waits({ uses, end }: Held): boolean {
    if (this.#knowsAll || uses.size === 0) return false;
    const open = [...uses.values()].flat().filter(({ label, waits }) => waits && !this.#defines(label));
    if (open.length === 0) return false;
    const sure = open.some((use) => use.sure);
    // Held code would be highlighted again for every preview.
    if (!sure && this.#held.at(-1)?.piece.block.kind === 'code-start') return false;
    const wait = sure ? WAIT : SHORT_WAIT;
    return this.#held.length <= wait.pieces && this.#characters - end <= wait.characters;
  }

  #defines(label: string): boolean {
    return label.startsWith('^') ? this.#definedNotes.has(label.slice(1)) : this.#links.has(label);
  }

  /** What a definition shows in its place, which is usually nothing. */
  #inPlace(definition: Definition): Block | undefined {
    const { label, href, title, source } = definition;
    if (!this.#used.has(label) && !title && WORD.test(href)) return { kind: 'prose', prose: toProse(source) };
    const mark = this.#missed.get(label);
    if (!mark) return undefined;
    this.#missed.delete(label);
    return shown(definition, mark);
  }

  /** Only a piece that `settles` leaves a trace, so the result does not depend on what was previewed. */
  #bind(prose: Prose, uses: readonly Use[], settles: boolean): void {
    const links = new Map<string, string | undefined>();
    const notes = new Map<string, number>();
    for (const { label, sure } of uses) {
      const defined = this.#defines(label);
      const expected = defined || (sure && settles && !this.#knowsAll);
      if (label.startsWith('^')) {
        const name = label.slice(1);
        const number = settles && expected ? this.#numberOf(name) : this.#numbers.get(name);
        if (number) notes.set(name, number);
        continue;
      }
      if (expected) links.set(label, this.#links.get(label)?.href);
      if (settles) this.#used.add(label);
      if (settles && !defined && !this.#knowsAll && (sure || !this.#missed.has(label)))
        this.#missed.set(label, sure ? awaitedMark(label) : `[${label}]`);
    }
    prose.references = links.size + notes.size > 0 ? { links, notes } : undefined;
  }

  /** A footnote that is named by a number keeps it, if that is free. */
  #numberOf(label: string): number {
    let number = this.#numbers.get(label);
    if (number) return number;
    while (this.#taken.has(this.#nextNumber)) this.#nextNumber++;
    number = /^[1-9]\d{0,3}$/.test(label) && !this.#taken.has(Number(label)) ? Number(label) : this.#nextNumber;
    this.#numbers.set(label, number);
    this.#taken.add(number);
    return number;
  }
}

/** Ties a link that settled early to the definition that is shown later. */
export const awaitedMark = (label: string) => `‹${label}›`;

function shown({ href, title }: Definition, mark: string): Block {
  const markup = [{ text: mark, style: 'dim' } as const];
  const after = [{ text: title && ` ${decodeEntities(title).replaceAll('\n', ' ')}` }];
  const isPicture = /\.(?:png|jpe?g|webp|gif|svg|pdf)$/i.test(href);
  const text = `${SLOT} ${isPicture ? '!' : ''}[][target]${SLOT}`;
  const slots = [markup, after].map((markup) => ({ source: '', markup }));
  return {
    kind: 'prose',
    prose: { text, slots, references: { links: new Map([['target', href]]), notes: new Map() } },
  };
}

/** A table's first rows go with its head, since they decide its widths. */
function usesIn(block: Block): Map<Prose, Use[]> {
  const uses = new Map<Prose, Use[]>();
  if (block.kind === 'table-row' && block.table.sample.includes(block.cells)) return uses;
  for (const prose of block.kind === 'table-head' ? [block.table.head, ...block.table.sample].flat() : proseOf(block)) {
    if (prose.text.includes(']')) uses.set(prose, labelsIn(prose.text));
  }
  return uses;
}

function labelsIn(text: string): Use[] {
  const uses: Use[] = [];
  for (const { 0: whole, 2: written, index } of text.matchAll(LABEL)) {
    if (!written?.trim()) continue;
    const end = index + whole.length;
    const label = labelKey(written);
    const before = text.slice(Math.max(0, index - 300), index);
    const isNote = label.startsWith('^');
    // `[^a-z]` is a regular expression.
    const sure = isNote
      ? /^\^(?:\d+|(?!\w-\w\b|.*\w-\w\w-\w)[\p{L}\d_-]+)$/u.test(label) && /\S$/.test(before)
      : (before.endsWith(']') && LINK_TEXT.test(before)) ||
        (text.startsWith('[]', end) && LINK_TEXT.test(before + whole));
    const isText = !before.endsWith(']') && TARGET.test(text.slice(end, end + 300));
    const isIndex = /[\w)](?:\[[^[\]]*\])*$/.test(before.slice(-40)) && !/^[1-9]\d*$/.test(label);
    uses.push({ label, sure, waits: sure || isNote || !(isText || isIndex) });
  }
  return uses;
}
