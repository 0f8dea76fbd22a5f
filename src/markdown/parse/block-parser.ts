// Block structure is read here, a line at a time, because marked can only read a whole block again from its start.
import { continueContainers, expandIndent, ITEM, indentOf, MAX_DEPTH, openContainer, RULE } from './containers.ts';
import { DisplayHold } from './display-hold.ts';
import { FENCE, Fence } from './fence.ts';
import type { Line } from './lines.ts';
import { scanMath } from './math-spans.ts';
import { OpenTable } from './open-table.ts';
import { Paragraph } from './paragraph.ts';
import type { Block, Container, Piece } from './piece.ts';
import { toProse, toUnfinishedProse } from './prose.ts';

const HEADING = /^ *(#{1,6})(?:[ \t]+|$)/;
const UNDERLINE = /^ {0,3}(?:={2,}|-{2,})[ \t]*$/;
const DISPLAY_START = /^ *(?:\$\$|\\\[|\\begin\{)/;
// An unfinished line of nothing but marks may yet become a rule, a bullet, a fence or a table's divider.
const ONLY_MARKS = /^[-\s>=*_`~#+|:]*$/;

/** Turns lines into pieces. It holds a bounded amount of text, and a piece that it has given out is final. */
export class BlockParser {
  /** Whether some line opened more containers than are allowed. */
  tooDeep = false;
  #pieces: Piece[] = [];
  #containers: readonly Container[] = [];
  #leaf: Paragraph | Fence | OpenTable | undefined;
  #hold: DisplayHold | undefined;
  #gap = false;
  #midLine = false;
  /** Set only in the copy that reads an unfinished line. */
  #growing = false;

  /** Whether the last line fed was cut. */
  get midLine(): boolean {
    return this.#midLine;
  }

  get inFence(): boolean {
    return this.#leaf instanceof Fence;
  }

  feed(line: Line): Piece[] {
    this.#read(line);
    return this.#pieces.splice(0);
  }

  end(): Piece[] {
    while (this.#hold) this.#abandon(this.#hold);
    this.#close();
    return this.#pieces.splice(0);
  }

  /** What is held, followed by an unfinished line, as it reads so far. The parser is left as it was. */
  peek(unfinished: string): Piece[] {
    const copy = new BlockParser();
    copy.#containers = this.#containers;
    copy.#leaf = this.#leaf?.clone();
    copy.#hold = this.#hold?.clone();
    copy.#gap = this.#gap;
    copy.#midLine = this.#midLine;
    copy.#growing = this.#midLine || !ONLY_MARKS.test(unfinished);
    if (copy.#growing) copy.#read({ text: unfinished, cut: false });
    const leaf = copy.#leaf;
    if (leaf instanceof Paragraph) copy.#emit(leaf.peek(copy.#growing, copy.#hold?.text));
    else if (leaf) copy.#emit(leaf instanceof Fence ? leaf.peek() : leaf.close());
    return copy.#pieces;
  }

  #read(line: Line): void {
    const resumed = this.#midLine;
    this.#midLine = line.cut;
    const leaf = this.#leaf;
    if (this.#hold && leaf instanceof Paragraph) {
      const outcome = this.#hold.add(line, this.#containers);
      if (outcome === 'abandoned') this.#abandon(this.#hold);
      if (outcome !== 'closed') return;
      this.#emit(leaf.extend(this.#hold.text, this.#growing));
    } else if (!resumed) this.#startLine(line);
    else if (leaf instanceof Paragraph) this.#emit(leaf.extend(line.text, line.cut || this.#growing));
    else if (leaf instanceof Fence) this.#emit(leaf.add(line, true));
    else this.#emit([{ kind: 'code', text: line.text, continues: line.cut }]);
    const display = !line.cut && this.#leaf instanceof Paragraph ? this.#leaf.openDisplay() : undefined;
    this.#hold = display && new DisplayHold(display);
  }

  #abandon(hold: DisplayHold): void {
    this.#hold = undefined;
    this.#midLine = false;
    if (this.#leaf instanceof Paragraph) this.#leaf.abandonDisplay();
    for (const line of hold.lines) this.#read(line);
  }

  #startLine({ text, cut }: Line): void {
    const { depth, rest } = continueContainers(expandIndent(text), this.#containers);
    const inside = depth === this.#containers.length;
    const leaf = this.#leaf;
    if (leaf instanceof Fence && inside) {
      if (cut || !leaf.closedBy(rest)) this.#emit(leaf.add({ text: rest, cut }, false));
      else this.#close(true);
      return;
    }
    if (leaf instanceof Paragraph && inside && !cut && this.#reread(leaf, rest)) return;
    const blank = !cut && rest.trim() === '';
    const indented = indentOf(rest) >= 4 && !(this.#containers[depth - 1]?.kind === 'item' && hasStructure(rest));
    // An item with no text cannot interrupt a paragraph.
    const loneMark = inside && leaf instanceof Paragraph && /^ *(?:[+*]|\d+[.)]) *$/.test(rest);
    const plain = !blank && (indented || loneMark || !(openContainer(rest) || startsBlock(rest)));
    if (plain && leaf instanceof Paragraph && (inside || continuesLazily(rest, this.#containers[depth]))) {
      this.#emit(leaf.addLine(rest.trimStart()));
    } else if (plain && leaf instanceof OpenTable && inside && !cut && rest.includes('|')) {
      this.#emit(leaf.add(rest, this.#growing));
    } else {
      this.#close();
      const sibling = this.#containers[depth];
      if (!inside) this.#containers = this.#containers.slice(0, depth);
      if (blank) this.#gap = true;
      else if (indented) this.#emit([{ kind: 'code', text: rest.slice(4), continues: cut }]);
      else this.#open({ text: rest, cut }, sibling);
    }
  }

  /** Lets a divider or an underline turn the paragraph's last line into the head of a table, or its last lines into a heading. */
  #reread(paragraph: Paragraph, line: string): boolean {
    const last = /^[-=:|\s]+$/.test(line) ? paragraph.lastLine : undefined;
    if (!last) return false;
    const table = OpenTable.open(last, line);
    // One equals sign underlines only words, since it also stands between the lines of a formula.
    const underlines = UNDERLINE.test(line) || (/^ {0,3}=\s*$/.test(line) && /^\p{L}{3}[\p{L}\d ]*$/u.test(last));
    // A rule directly under display math is a rule.
    if (!table && (!underlines || /(?:\$\$|\\\]|\\end\{\S+\})$/.test(last.trimEnd()))) return false;
    const blocks = table ? paragraph.closeBeforeLastLine() : paragraph.closeAsHeading(line.includes('=') ? 1 : 2);
    if (!blocks) return false;
    this.#emit(blocks);
    this.#leaf = table;
    return true;
  }

  #open({ text, cut }: Line, sibling: Container | undefined): void {
    let rest = text;
    let opened = openContainer(rest, sibling);
    for (; opened && this.#containers.length < MAX_DEPTH; opened = openContainer(rest)) {
      this.#containers = [...this.#containers, opened.container];
      rest = opened.rest;
      if (opened.container.kind === 'quote' && opened.container.alert)
        this.#emit([{ kind: 'alert-title', alert: opened.container.alert }]);
      if (indentOf(rest) >= 4 && rest.trim() !== '') {
        this.#emit([{ kind: 'code', text: rest.slice(4), continues: cut }]);
        return;
      }
    }
    if (opened) this.tooDeep = true;
    const heading = cut ? null : HEADING.exec(rest);
    if (opened) this.#emit([{ kind: 'code', text: rest, continues: cut }]);
    else if (heading) this.#emit([this.#heading(heading[1]?.length ?? 1, rest.slice(heading[0].length))]);
    else if (!cut && RULE.test(rest)) this.#emit([{ kind: 'rule' }]);
    else if (!cut && FENCE.test(rest)) this.#leaf = Fence.open(rest);
    else if (cut || rest.trim() !== '') {
      this.#leaf = new Paragraph();
      this.#leaf.addLine(rest.trimStart());
    } else if (ITEM.test(text)) this.#emit([{ kind: 'empty-item' }]);
  }

  #heading(level: number, written: string): Block {
    const text = written.trimEnd().replace(/(?:^|[ \t])#+$/, '');
    return {
      kind: 'heading',
      level,
      prose: this.#growing ? toUnfinishedProse(text, scanMath(text, true)) : toProse(text),
    };
  }

  #close(byMark = false): void {
    const leaf = this.#leaf;
    if (leaf) this.#emit(leaf instanceof Fence ? leaf.close(byMark) : leaf.close());
    if (leaf instanceof OpenTable) this.#gap = true;
    this.#leaf = undefined;
  }

  #emit(blocks: readonly Block[]): void {
    for (const block of blocks) {
      this.#pieces.push({ block, containers: this.#containers, gap: this.#gap });
      this.#gap = false;
    }
  }
}

/** Whether a line carries on a paragraph without the marks of its `container`. Definitions stand among footnotes. */
function continuesLazily(line: string, container: Container | undefined): boolean {
  return !DISPLAY_START.test(line) && !(container?.kind === 'item' && container.note && /^\[[^\]]+\]:/.test(line));
}

/** Models indent what belongs to an item further than CommonMark allows, and do not mean code by it. */
function hasStructure(line: string): boolean {
  return ITEM.test(line) || startsBlock(line) || DISPLAY_START.test(line) || /^ *[|>]/.test(line);
}

function startsBlock(line: string): boolean {
  return HEADING.test(line) || RULE.test(line) || FENCE.test(line);
}
