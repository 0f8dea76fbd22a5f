import { type Macros, NO_MACROS } from '../../math/macros.ts';
import { BlockParser } from './block-parser.ts';
import { Expander } from './expand.ts';
import { LineReader } from './lines.ts';
import type { Piece } from './piece.ts';
import { References } from './references.ts';

const SLICE = 16_384;

/** A document that arrives in chunks and is parsed on demand, so a large one is never held as pieces all at once. */
export class DocumentReader {
  readonly #lines = new LineReader();
  readonly #parser = new BlockParser();
  readonly #references = new References();
  #unread = '';
  #started = false;
  #state: 'open' | 'ended' | 'read' = 'open';

  readonly #expander: Expander;

  constructor(macros: Macros = NO_MACROS) {
    this.#expander = new Expander(macros);
  }

  /** For a document that is whole. */
  static of(text: string, macros?: Macros): DocumentReader {
    const reader = new DocumentReader(macros);
    reader.push(text);
    reader.end();
    return reader;
  }

  /** Those that hold after what has been read. */
  get macros(): Macros {
    return this.#expander.macros;
  }

  get exhausted(): boolean {
    return this.#state === 'read';
  }

  get tooDeep(): boolean {
    return this.#parser.tooDeep;
  }

  push(chunk: string): void {
    if (this.#state === 'open') this.#unread += chunk;
  }

  /** A document that ends before any of it is read knows all its definitions from the start. */
  end(): void {
    if (this.#state !== 'open') return;
    this.#state = 'ended';
    if (this.#started) return;
    if (this.#unread.includes(']:')) {
      const ahead = new DocumentReader();
      ahead.#unread = this.#unread;
      ahead.#state = 'ended';
      for (let pieces = ahead.#parse(); pieces; pieces = ahead.#parse())
        for (const piece of pieces) this.#references.learn(piece);
    }
    this.#references.complete();
  }

  /** The pieces that the next slice of input completes, or nothing when all input so far is read. */
  read(): Piece[] | undefined {
    const parsed = this.#parse();
    const pieces = parsed && this.#references.pass(parsed);
    return pieces && this.exhausted ? [...pieces, ...this.#references.end()] : pieces;
  }

  /** The complete pieces of all input so far, parsed as they are taken. */
  *pieces(): Generator<Piece> {
    for (let pieces = this.read(); pieces; pieces = this.read()) yield* pieces;
  }

  #parse(): Piece[] | undefined {
    if (this.#unread !== '') {
      this.#started = true;
      const slice = this.#unread.slice(0, SLICE);
      this.#unread = this.#unread.slice(SLICE);
      return this.#expander.pieces([...this.#lines.read(slice)].flatMap((line) => this.#parser.feed(line)));
    }
    if (this.#state !== 'ended') return undefined;
    this.#state = 'read';
    const last = this.#lines.end();
    // What follows the final line feed is no line, unless it has text.
    const pieces = last.text === '' && !this.#parser.midLine ? [] : this.#parser.feed(last);
    return this.#expander.pieces([...pieces, ...this.#parser.end()]);
  }

  /** The pieces that are not complete, once all input so far is read. */
  peek(): Piece[] {
    return this.exhausted
      ? []
      : this.#references.peek(this.#expander.copy().pieces(this.#parser.peek(this.#lines.unfinished)));
  }
}

/** All the pieces of a whole document. */
export const piecesOf = (text: string, macros?: Macros) => [...DocumentReader.of(text, macros).pieces()];
