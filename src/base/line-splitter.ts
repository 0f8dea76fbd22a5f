/** Splits a stream at line feeds alone. Readline also splits at U+2028, which may stand inside a JSON string. */
export class LineSplitter {
  /** Of the line that has not ended yet. */
  heldBytes = 0;
  #held: Buffer[] = [];

  /** The lines that end in this chunk. */
  *push(chunk: Buffer): Generator<string> {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      const last = chunk.subarray(start, end);
      const line = this.heldBytes > 0 ? Buffer.concat([...this.#held, last]) : last;
      [this.#held, this.heldBytes, start] = [[], 0, end + 1];
      yield line.toString();
    }
    this.#held.push(chunk.subarray(start));
    this.heldBytes += chunk.length - start;
  }
}
