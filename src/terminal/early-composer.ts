// The composer's stand-in while the program loads. It is part of the launcher, so it imports next to nothing.
import manifest from '../../package.json' with { type: 'json' };
import { type Input, InputReader, type InputSink, PASTE_BRACKETS } from './input.ts';
import { safeText } from './safe-text.ts';
import { FATAL_SIGNALS } from './signals.ts';

const ROWS_ABOVE_RULE = 2;
const WRAP = { on: '\x1b[?7h', off: '\x1b[?7l' };

/** Shows what is typed, and keeps every key for the real composer, which alone acts on it. */
export class EarlyComposer {
  readonly #inputs: Input[] = [];
  readonly #ruleWidth = process.stdout.columns;
  #next: InputSink | undefined;
  #text = '';
  /** After a key such as Enter or Left, only the real composer knows what the draft is. */
  #isFollowing = true;
  #isShown = true;

  constructor() {
    const { stdin, stdout } = process;
    // The program goes on with this reader: read again without their pauses, Esc and a letter would be one key.
    const reader = new InputReader({ input: (input) => this.#take(input), reply: (reply) => this.#next?.reply(reply) });
    stdin.setRawMode(true).setEncoding('utf8');
    stdin.on('data', (chunk: string) => reader.push(chunk));
    const heading = `\x1b[1mCodex Y\x1b[22m \x1b[2m${manifest.version}`;
    const rule = '─'.repeat(this.#ruleWidth);
    stdout.write(`${PASTE_BRACKETS.on}${WRAP.off}${heading}\r\n\r\n${rule}\x1b[22m\r\n› ${WRAP.on}`);
    // Only now: a blocked terminal holds that write, and meanwhile no handler could run.
    for (const signal of FATAL_SIGNALS) process.once(signal, this.#die);
    process.on('exit', () => this.abandon());
  }

  /** Gives the input so far, and all that follows, to the terminal's new owner, which also sees to signals. */
  handOver(next: InputSink): void {
    for (const signal of FATAL_SIGNALS) process.off(signal, this.#die);
    this.#next = next;
    for (const input of this.#inputs.splice(0)) next.input(input);
  }

  /** Stops showing the keys, and gives the bytes that erase it. A window that was narrowed wraps the rule, or `cuts` it. */
  end(cuts: boolean): string {
    if (!this.#isShown) return '';
    this.#isShown = false;
    const ruleRows = cuts ? 1 : Math.ceil(this.#ruleWidth / process.stdout.columns) || 1;
    return `\r\x1b[2K${'\x1b[A\x1b[2K'.repeat(ROWS_ABOVE_RULE + ruleRows)}`;
  }

  /** For a start that failed. What was typed stays on the screen. */
  abandon(): void {
    // Not knowing the terminal, it rather leaves a row of its own than erases one of the shell's.
    const erase = this.end(true);
    if (!erase) return;
    const text = this.#text.trimEnd();
    process.stdout.write(PASTE_BRACKETS.off + erase + (text && `${text}\n`));
    process.stdin.setRawMode(false).pause();
  }

  readonly #die = (signal: NodeJS.Signals): void => {
    try {
      this.abandon();
    } finally {
      process.kill(process.pid, signal);
    }
  };

  #take(input: Input): void {
    if (this.#isShown) this.#show(input);
    if (this.#next) this.#next.input(input);
    else this.#inputs.push(input);
  }

  #show(input: Input): void {
    const name = input.kind === 'key' ? input.name : '';
    if (input.text !== undefined) this.#text += safeText(input.text);
    else if (name === 'backspace') this.#text = this.#text.replace(/.$/su, '');
    else {
      this.#isFollowing = false;
      if (/enter$|^ctrl\+j$/.test(name)) this.#text += '\n';
    }
    if (!this.#isFollowing) return;
    const end = this.#text.slice(-Math.max(1, process.stdout.columns - 3)).replace(/[\n\t]/g, ' ');
    process.stdout.write(`\r${WRAP.off}› ${safeText(end)}\x1b[K${WRAP.on}`);
  }
}
