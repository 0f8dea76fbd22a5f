import { safeText } from './safe-text.ts';

const SGR = /\x1b\[([\d;:]*)m/g;
/** A carriage return, or a move to the first column. */
const RESTART = /\r|\x1b\[[01]?G/;
const STEP = /(\x1b\[[\d;:]*m|\x08)/;
const CLOSE = '\x1b[39m\x1b[49m';
const CODE = /[345]8;5;\d+|[345]8;2(?:;\d+){3}|[\d:]+|(?<=^|;)(?=;|$)/g;
const FOREGROUND = /^(?:[39][0-7]|38[;:].{3,20})$/;
const BACKGROUND = /^(?:(?:4|10)[0-7]|48[;:].{3,20})$/;
/** Enough of one line for its rows, whatever it holds. A minified file must not be laid out whole. */
const LINE_LIMIT = 4096;

/** Reads a program's output line by line, as a terminal would leave it. Of its sequences only the colours stay. */
export class ProgramOutput {
  #foreground = '';
  #background = '';

  /** Safe text, whose colours end with it. */
  line(line: string): string {
    const passes = line.split(RESTART);
    // A progress bar starts its line again and again, and only the last that wrote anything is left.
    const last = Math.max(
      0,
      passes.findLastIndex((pass) => safeText(pass) !== ''),
    );
    this.skip(passes.slice(0, last).join(''));
    const rest = passes.slice(last).join('');
    const cells: { character: string; colours: string }[] = [];
    let column = 0;
    for (const [index, part] of rest.slice(0, LINE_LIMIT).split(STEP).entries()) {
      if (part === '\b') column = Math.max(0, column - 1);
      else if (index % 2 === 1) this.skip(part);
      else for (const character of safeText(part)) cells[column++] = { character, colours: this.#colours };
    }
    this.skip(rest.slice(LINE_LIMIT));
    let open = '';
    const text = cells.map(({ character, colours }) => {
      const change = colours === open ? '' : (open && CLOSE) + colours;
      open = colours;
      return change + character;
    });
    return text.join('') + (open && CLOSE);
  }

  /** Follows the colours of output that is not shown. */
  skip(text: string): void {
    for (const [, codes = ''] of text.matchAll(SGR)) {
      for (const [written] of codes.matchAll(CODE)) {
        const code = written.replace(/^0+/, '');
        if (code === '' || code === '39') this.#foreground = '';
        if (code === '' || code === '49') this.#background = '';
        if (FOREGROUND.test(code)) this.#foreground = `\x1b[${code}m`;
        if (BACKGROUND.test(code)) this.#background = `\x1b[${code}m`;
      }
    }
  }

  get #colours(): string {
    return this.#foreground + this.#background;
  }
}
