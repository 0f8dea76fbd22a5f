// The composer's stand-in while the program loads. It is part of the launcher, so it imports next to nothing.
import manifest from '../../package.json' with { type: 'json' };
import { type Input, InputReader } from './input.ts';
import { safeText } from './safe-text.ts';

const ROWS_ABOVE = 3;
const WRAP = { on: '\x1b[?7h', off: '\x1b[?7l' };

/** Shows what is typed, and keeps every byte of it for the real composer, which alone acts on it. */
export class EarlyComposer {
  /** All the input so far. */
  readonly chunks: string[] = [];
  #text = '';
  /** After a key such as Enter or Left, only the real composer knows what the draft is. */
  #isFollowing = true;
  #isShown = true;
  readonly #reader = new InputReader({ input: (input) => this.#take(input), reply() {} });
  readonly #hear = (chunk: string) => {
    this.chunks.push(chunk);
    this.#reader.push(chunk);
  };

  constructor() {
    const { stdin, stdout } = process;
    stdin.setRawMode(true).setEncoding('utf8').on('data', this.#hear);
    const heading = `\x1b[1mCodex Y\x1b[22m \x1b[2m${manifest.version}`;
    stdout.write(`${WRAP.off}${heading}\r\n\r\n${'─'.repeat(stdout.columns)}\x1b[22m\r\n› ${WRAP.on}`);
  }

  /** Stops following the keys, and gives the bytes that erase it. */
  end(): string {
    if (!this.#isShown) return '';
    this.#isShown = this.#isFollowing = false;
    process.stdin.off('data', this.#hear);
    return `\r\x1b[2K${'\x1b[A\x1b[2K'.repeat(ROWS_ABOVE)}`;
  }

  /** For a start that failed. What was typed stays on the screen. */
  abandon(): void {
    const erase = this.end();
    if (!erase) return;
    process.stdout.write(erase + (this.#text && `${this.#text}\n`));
    process.stdin.setRawMode(false).pause();
  }

  #take(input: Input): void {
    if (!this.#isFollowing) return;
    if (input.text !== undefined) this.#text += safeText(input.text);
    else if (input.kind === 'key' && input.name === 'backspace') this.#text = this.#text.replace(/.$/su, '');
    else this.#isFollowing = false;
    const end = this.#text.slice(-Math.max(1, process.stdout.columns - 3)).replace(/[\n\t]/g, ' ');
    process.stdout.write(`\r${WRAP.off}› ${safeText(end)}\x1b[K${WRAP.on}`);
  }
}
