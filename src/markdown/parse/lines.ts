import { safeText } from '../../terminal/safe-text.ts';

/** A source line as safe text. A long one comes in parts, each but the last marked `cut`. */
export interface Line {
  readonly text: string;
  readonly cut: boolean;
}

const PART = 1024;
// A table's row can only be split into cells whole.
const TABLE_PART = 16_384;

/** Splits a stream into lines and parts, at places that do not depend on how the stream was chunked. */
export class LineReader {
  #tail = '';

  /** The line that is still arriving, less half a surrogate pair. */
  get unfinished(): string {
    return safeText(this.#tail.replace(/[\ud800-\udbff]$/, ''));
  }

  *read(chunk: string): Generator<Line> {
    const lines = (this.#tail + chunk).split('\n');
    for (const [index, line] of lines.entries()) {
      let rest = line;
      for (let end = partEnd(rest); end < rest.length; end = partEnd(rest)) {
        yield { text: safeText(rest.slice(0, end)), cut: true };
        rest = rest.slice(end);
      }
      if (index < lines.length - 1) yield { text: safeText(rest), cut: false };
      else this.#tail = rest;
    }
  }

  end(): Line {
    const text = safeText(this.#tail);
    this.#tail = '';
    return { text, cut: false };
  }
}

function partEnd(line: string): number {
  if (line.length <= PART) return PART;
  const size = /^[\s>]*\|/.test(line.slice(0, PART)) ? TABLE_PART : PART;
  if (line.length <= size) return size;
  // An escape sequence goes whole to the next part, where it is removed whole.
  const sequence = line.slice(size - 64, size).lastIndexOf('\x1b');
  if (sequence >= 0) return size - 64 + sequence;
  return /[\ud800-\udbff]/.test(line.charAt(size - 1)) ? size - 1 : size;
}
