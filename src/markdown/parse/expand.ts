import { expandMacros, type Macros } from '../../math/macros.ts';
import type { Block, Piece, Prose, Slot, Table } from './piece.ts';

/** Expands the formulas of a document in order, each with the macros of those before it. */
export class Expander {
  macros: Macros;
  /** The layout knows a table and the rows of its sample by their identity. */
  readonly #tables: WeakMap<Table, Table>;

  constructor(macros: Macros, tables = new WeakMap<Table, Table>()) {
    this.macros = macros;
    this.#tables = tables;
  }

  /** For text that will be read again, whose definitions must not count yet. */
  copy(): Expander {
    return new Expander(this.macros, this.#tables);
  }

  pieces(pieces: readonly Piece[]): Piece[] {
    return pieces.map((piece) => {
      const block = this.#block(piece.block);
      return block === piece.block ? piece : { ...piece, block };
    });
  }

  slot<Given extends Slot>(slot: Given): Given {
    const { formula } = slot;
    if (!formula) return slot;
    const { tex, macros } = expandMacros(formula.tex, this.macros);
    this.macros = macros;
    if (tex === formula.tex) return slot;
    // A formula that only defines shows nothing.
    if (tex === '') return { ...slot, formula: undefined, markup: [] };
    return { ...slot, formula: { ...formula, tex, written: formula.tex } };
  }

  #block(block: Block): Block {
    if ('prose' in block) return block.prose.slots.length > 0 ? { ...block, prose: this.#prose(block.prose) } : block;
    if (block.kind === 'table-row') {
      const [table, cells] = [this.#tables.get(block.table) ?? block.table, this.#cells(block.cells)];
      return { ...block, table, cells: table.sample[block.table.sample.indexOf(block.cells)] ?? cells };
    }
    if (block.kind !== 'table-head') return block;
    const head = this.#cells(block.table.head);
    const ahead = this.copy();
    const table = { ...block.table, head, sample: block.table.sample.map((cells) => ahead.#cells(cells)) };
    this.#tables.set(block.table, table);
    return { ...block, table };
  }

  #cells(cells: readonly Prose[]): Prose[] {
    return cells.map((cell) => this.#prose(cell));
  }

  #prose(prose: Prose): Prose {
    return { ...prose, slots: prose.slots.map((slot) => this.slot(slot)) };
  }
}
