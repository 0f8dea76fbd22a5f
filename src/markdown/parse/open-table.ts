import { scanMath } from './math-spans.ts';
import { type Alignment, type Block, type Prose, SLOT, type Table } from './piece.ts';
import { toProse, toUnfinishedProse, unmask } from './prose.ts';

const SAMPLE_ROWS = 32;
const MAX_COLUMNS = 256;

/** The alignments that a line such as `|:--|--:|` declares. */
export function readDivider(line: string): Alignment[] | undefined {
  if (!/^[-:| \t]+$/.test(line) || !line.includes('|')) return undefined;
  const cells = splitAt(line, /\|/g);
  if (cells.length > MAX_COLUMNS || !cells.every((cell) => /^:?-+:?$/.test(cell))) return undefined;
  return cells.map((cell) => (!cell.endsWith(':') ? 'left' : cell.startsWith(':') ? 'centre' : 'right'));
}

/** A table that is still open. It holds its first rows back, and hands on each later one as it comes. */
export class OpenTable {
  #table: Table;

  private constructor(table: Table) {
    this.#table = table;
  }

  static open(head: string, divider: string): OpenTable | undefined {
    const alignments = readDivider(divider);
    const cells = alignments && splitRow(head, alignments.length);
    if (!cells || cells.length !== alignments.length) return undefined;
    return new OpenTable({ alignments, head: cells.map((cell) => inCell(toProse(cell))), sample: [], long: false });
  }

  clone(): OpenTable {
    return new OpenTable(this.#table);
  }

  /** With `growing`, the row is not finished. */
  add(line: string, growing: boolean): Block[] {
    const table = this.#table;
    const columns = table.head.length;
    const written = splitRow(line, columns, growing);
    const cells = table.head.map((_, column): Prose => {
      // Surplus cells join the last one, so no text is lost.
      const text = column < columns - 1 ? (written[column] ?? '') : written.slice(column).join(' | ');
      if (!growing || column < written.length - 1) return inCell(toProse(text));
      // A cell is trimmed, and whatever followed a dollar at its end lets that dollar close.
      return inCell(toUnfinishedProse(text, scanMath(line.endsWith(text) ? text : `${text} `, true)));
    });
    if (table.long) return [{ kind: 'table-row', table, cells }];
    this.#table = { ...table, sample: [...table.sample, cells], long: table.sample.length + 1 === SAMPLE_ROWS };
    return this.#table.long ? blocksOf(this.#table) : [];
  }

  close(): Block[] {
    return this.#table.long ? [] : blocksOf(this.#table);
  }
}

// The bar of a ket, of a bra, and of a conditional probability.
const SINGLE_BARS = [
  /\\\|(?=(?![\^_])(?:(?!\\langle)[^|]){1,80}?\\rangle)/g,
  /\\\|(?<=\\langle\s*(?!\s)(?:(?!\\rangle)[^|]){1,80}\\?\|)(?<!\\langle\s*\\\|)(?![\^_])/g,
  /\\\|(?<=(?:\b[PpE]|\\Pr|\{[PE]\})[([][^|()[\]]{1,80}\\\|)(?=[^|()[\]]{1,80}[)\]])/g,
];
// An inner product is a number, so it has a modulus and no norm.
const AMPLITUDE = /\\\|(\s*\\langle(?:(?!\\[lr]angle|\\\|).){1,160}\\rangle\s*)\\\|/g;

/** A bar is escaped to keep it in its cell, even in code. In TeX that makes it double, which not every formula means. */
function inCell(prose: Prose): Prose {
  const slots = prose.slots.map((slot) => {
    if (!slot.formula?.tex.includes('\\|')) return slot;
    return { ...slot, formula: { ...slot.formula, tex: withBarsAsMeant(slot.formula.tex) } };
  });
  return { text: prose.text.replaceAll('\\|', '|'), slots };
}

function withBarsAsMeant(tex: string): string {
  // A norm that was typed as two bars, each of them escaped.
  if (!tex.replaceAll('\\|\\|', '').includes('|')) return tex.replaceAll('\\|\\|', '\\|');
  return SINGLE_BARS.reduce((done, bar) => done.replace(bar, '|'), tex).replace(AMPLITUDE, '|$1|');
}

function blocksOf(table: Table): Block[] {
  return [{ kind: 'table-head', table }, ...table.sample.map((cells): Block => ({ kind: 'table-row', table, cells }))];
}

/** Every bar divides cells if that gives no more than the table has. Otherwise bars in math and code do not. */
function splitRow(line: string, columns: number, growing = false): string[] {
  const plain = splitAt(line, /\\.|\|/g);
  if (plain.length <= columns && !growing) return plain;
  const { text, slots } = growing ? toUnfinishedProse(line, scanMath(`${line} `, true)) : toProse(line);
  let used = 0;
  return splitAt(text, /\\.|`[^`]+`|\|/g).map((cell) => {
    const from = used;
    used += cell.split(SLOT).length - 1;
    return unmask({ text: cell, slots: slots.slice(from, used) });
  });
}

/** Splits at those matches of `tokens` that are a bar. */
function splitAt(line: string, tokens: RegExp): string[] {
  const cells: string[] = [];
  let from = 0;
  for (const { 0: token, index } of line.matchAll(tokens)) {
    if (token !== '|') continue;
    cells.push(line.slice(from, index).trim());
    from = index + 1;
  }
  cells.push(line.slice(from).trim());
  if (cells.length > 1 && cells[0] === '') cells.shift();
  if (cells.length > 1 && cells.at(-1) === '') cells.pop();
  return cells;
}
