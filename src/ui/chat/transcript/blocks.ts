import { firstTextRow } from '../../../markdown/layout/flow.ts';
import { MarkdownStream } from '../../../markdown/stream.ts';
import type { Macros } from '../../../math/macros.ts';
import type { Drawings } from '../../../terminal/drawing.ts';
import { paint } from '../../../terminal/style.ts';
import type { ItemOf, ProseKind } from '../../../thread/model.ts';
import { proseRows } from '../../kit/text-rows.ts';
import type { View } from './view.ts';

/** One paragraph of the transcript on its way to the scrollback. */
export interface Block {
  /** The next rows that will never change. `force` stops waiting for images. */
  settle(force: boolean): string[];
  /** The last rows of what is not settled yet. */
  preview(maxRows: number): string[];
  /** Asks for its formulas before its turn has come, and gives their number. */
  askAhead(): number;
  /** It could settle more, but for an image. */
  readonly waiting: boolean;
  readonly done: boolean;
  /** Blocks of one run have no blank row between them. */
  readonly run?: string;
}

export class StillBlock implements Block {
  readonly #draw: (view: View) => string[];
  readonly #view: View;
  readonly #since = performance.now();
  waiting = false;
  done = false;
  readonly run: string | undefined;

  constructor(draw: (view: View) => string[], view: View, run?: string) {
    this.run = run;
    this.#draw = draw;
    this.#view = view;
  }

  settle(force: boolean): string[] {
    const { rows, pending } = this.#layOut();
    this.waiting = pending && !force;
    this.done = !this.waiting;
    return this.done ? rows : [];
  }

  preview(maxRows: number): string[] {
    return this.#layOut().rows.slice(-maxRows);
  }

  askAhead(): number {
    let formulas = 0;
    const formula: Drawings['formula'] = (wanted, maxColumns) => {
      formulas++;
      return this.#view.drawings.formula(wanted, maxColumns);
    };
    this.#draw({ ...this.#view, drawings: { formula } });
    return formulas;
  }

  #layOut(): { rows: string[]; pending: boolean } {
    const given = this.#view.drawings;
    let pending = false;
    const drawings: Drawings = {
      formula: (formula, maxColumns) => given.formula(formula, maxColumns),
      picture(picture, place) {
        const shown = given.picture?.(picture, place) ?? {};
        pending ||= shown === 'pending';
        return shown;
      },
      diagram(diagram, maxColumns) {
        const shown = given.diagram?.(diagram, maxColumns) ?? {};
        pending ||= shown === 'pending';
        return shown;
      },
    };
    const rows = this.#draw({ ...this.#view, drawings, since: this.#since });
    return { rows, pending };
  }
}

const PROSE = {
  assistant: { mark: '•', style: (row: string) => row },
  commentary: { mark: paint.dim('•'), style: (row: string) => row },
  reasoning: { mark: paint.dim('•'), style: paint.dim.italic },
  proposal: { mark: paint.cyan('▸'), style: (row: string) => row },
};

export function markProse({ kind, isCommentary }: ItemOf<ProseKind>, rows: string[], hasStarted = false): string[] {
  const { mark, style } = PROSE[isCommentary ? 'commentary' : kind];
  const marked = hasStarted ? -1 : firstTextRow(rows);
  return rows.map((row, index) => (index === marked ? `${mark} ${style(row)}` : row && `  ${style(row)}`));
}

/** Streams an item's text through Markdown. `source.item` is the item as it is now. */
export class ProseBlock implements Block {
  readonly #source: { readonly item: ItemOf<ProseKind> };
  readonly #view: View;
  readonly #macros: Macros | undefined;
  #stream: MarkdownStream;
  #fed = '';
  #ended = false;
  #started = false;

  constructor(source: { readonly item: ItemOf<ProseKind> }, view: View, macros?: Macros) {
    this.#macros = macros;
    this.#source = source;
    this.#view = view;
    this.#stream = this.#newStream();
  }

  get waiting(): boolean {
    return this.#stream.waiting;
  }

  get done(): boolean {
    return this.#stream.done;
  }

  settle(force: boolean): string[] {
    this.#feed();
    // Text that lacks its start is only previewed. The whole of it comes when the item completes.
    if (this.#source.item.joinedLate && !this.#ended) return [];
    const rows = markProse(this.#source.item, this.#stream.settle({ force }), this.#started);
    this.#started ||= rows.length > 0;
    return rows;
  }

  preview(maxRows: number): string[] {
    this.#feed();
    const { item } = this.#source;
    const width = this.#view.width - 2;
    const since = item.afterGap ? ['', ...proseRows(`…${item.afterGap.slice(-maxRows * width)}`, width)] : [];
    return markProse(item, [...this.#stream.preview(maxRows), ...since].slice(-maxRows), this.#started);
  }

  askAhead(): number {
    this.#feed();
    return this.#stream.askAhead();
  }

  #feed(): void {
    this.#stream.resize(this.#view.width - 2);
    if (this.#ended) return;
    const { text, state } = this.#source.item;
    this.#ended = state !== 'running';
    // The finished text is the record. Where it is not what was streamed, it is shown whole.
    if (this.#ended && !text.startsWith(this.#fed) && text.trim() !== this.#fed.trim()) {
      this.#stream = this.#newStream();
      this.#fed = '';
      this.#started = false;
    }
    if (!this.#ended || text.startsWith(this.#fed)) this.#stream.push(text.slice(this.#fed.length));
    this.#fed = text;
    if (this.#ended) this.#stream.end();
  }

  #newStream(): MarkdownStream {
    const width = this.#view.width - 2;
    return new MarkdownStream({ ...this.#view, width, macros: this.#macros, since: performance.now() });
  }
}
