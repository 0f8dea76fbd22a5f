import { BlockParser } from './block-parser.ts';
import { LineReader } from './lines.ts';
import type { Piece } from './piece.ts';

const SLICE = 16_384;

/** A document that arrives in chunks and is parsed on demand, so a large one is never held as pieces all at once. */
export class DocumentReader {
  readonly #lines = new LineReader();
  readonly #parser = new BlockParser();
  #unread = '';
  #state: 'open' | 'ended' | 'read' = 'open';

  get exhausted(): boolean {
    return this.#state === 'read';
  }

  get tooDeep(): boolean {
    return this.#parser.tooDeep;
  }

  push(chunk: string): void {
    if (this.#state === 'open') this.#unread += chunk;
  }

  end(): void {
    if (this.#state === 'open') this.#state = 'ended';
  }

  /** The pieces that the next slice of input completes, or nothing when all input so far is read. */
  read(): Piece[] | undefined {
    if (this.#unread !== '') {
      const slice = this.#unread.slice(0, SLICE);
      this.#unread = this.#unread.slice(SLICE);
      return [...this.#lines.read(slice)].flatMap((line) => this.#parser.feed(line));
    }
    if (this.#state !== 'ended') return undefined;
    this.#state = 'read';
    const last = this.#lines.end();
    // What follows the final line feed is no line, unless it has text.
    const pieces = last.text === '' && !this.#parser.midLine ? [] : this.#parser.feed(last);
    return [...pieces, ...this.#parser.end()];
  }

  /** The pieces that are not complete, once all input so far is read. */
  peek(): Piece[] {
    return this.exhausted ? [] : this.#parser.peek(this.#lines.unfinished);
  }
}
