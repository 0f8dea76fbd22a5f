import pty from '@lydell/node-pty';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { Iterm } from './iterm.ts';

const WAIT_MS = 30_000;
const FRAME = { begin: '\x1b[?2026h', end: '\x1b[?2026l' };

/** What each kind of terminal answers when it is asked about itself. */
const IDENTITIES = {
  xterm: { name: 'XTerm(390)', attributes: '62;22' },
  kitty: { name: 'kitty(0.41.1)', attributes: '62;' },
  sixel: { name: 'XTerm(390)', attributes: '63;4' },
  iterm: { name: 'iTerm2 3.6.11', attributes: '64;1;2;4;6', cellReport: '20;10;1' },
};

export const KEY = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  backspace: '\x7f',
  delete: '\x1b[3~',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  ctrl: (letter) => String.fromCharCode(letter.toUpperCase().charCodeAt(0) - 64),
  alt: (letter) => `\x1b${letter}`,
};

/** A program in a real pty, behind an emulated screen with scrollback. */
export class PtyTerminal {
  /** Every byte that the program wrote. */
  output = '';
  /** For the kind `iterm`. */
  iterm;
  #colours = ['dddd', '1111'];
  #unshown = '';
  #tail = '';
  #isInFrame = false;
  child;
  emulator;
  exited;
  #waiters = new Set<() => void>();

  constructor(command, args, { cwd, env, kind = 'xterm', cols = 100, rows = 30, remembers = 'yes' }) {
    if (kind === 'iterm') this.iterm = new Iterm(remembers);
    this.emulator = new xterm.Terminal({
      cols,
      rows,
      scrollback: 50_000,
      allowProposedApi: true,
      windowOptions: { getCellSizePixels: true },
    });
    this.emulator.loadAddon(new Unicode11Addon());
    this.emulator.unicode.activeVersion = '11';
    this.child = pty.spawn(command, args, { name: 'xterm-256color', cols, rows, cwd, env });
    this.#answerQueries(IDENTITIES[kind]);
    this.child.onData((data) => this.#receive(data));
    this.exited = new Promise((resolve) => this.child.onExit((exit) => this.#show(() => resolve(exit))));
  }

  screen() {
    return this.#rows(this.emulator.buffer.active.baseY);
  }

  /** The scrollback and the screen. */
  history() {
    return this.#rows(0);
  }

  /** The cursor's column, and the text of its row. */
  cursor() {
    const { cursorX, cursorY, baseY } = this.emulator.buffer.active;
    return { column: cursorX, row: this.#rows(baseY).split('\n')[cursorY] ?? '' };
  }

  /** Waits until the screen holds a text, matches a pattern or passes a test. */
  until(wanted, waitMs = WAIT_MS) {
    const matches = () => {
      const screen = this.screen();
      if (typeof wanted === 'function') return wanted(screen);
      return typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen);
    };
    const timeout = new Error();
    return new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => {
        timeout.message = `The screen never showed ${wanted}:\n${this.screen()}`;
        reject(timeout);
      }, waitMs);
      const check = () => {
        if (!matches()) return;
        clearTimeout(timer);
        this.#waiters.delete(check);
        resolve();
      };
      this.#waiters.add(check);
      check();
    });
  }

  untilGone(text) {
    return this.until((screen) => !screen.includes(text));
  }

  write(...keys) {
    this.child.write(keys.join(''));
  }

  paste(text) {
    this.write(`\x1b[200~${text}\x1b[201~`);
  }

  submit(text) {
    this.write(`\x1b[200~${text}\x1b[201~\r`);
  }

  /** Waits for iTerm2's image dialog, and takes a person's time to answer it. */
  async answerDialog(answer, remember) {
    await this.until(() => this.iterm.isAsking);
    await new Promise((resolve) => setTimeout(resolve, 1200));
    this.iterm.answer(answer, { remember });
    this.#show();
  }

  turnLight() {
    this.#colours = ['1111', 'ffff'];
    if (this.iterm.reportsTheme) this.write('\x1b[?997;2n');
  }

  /** The scrollback and the screen as a selection gives them: a row that the terminal wrapped goes on in the next. */
  lines() {
    const buffer = this.emulator.buffer.active;
    const rows = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y));
    return rows.map((row) => (row.isWrapped ? '' : '\n') + row.translateToString(true)).join('');
  }

  resize(cols, rows) {
    this.emulator.resize(cols, rows);
    this.child.resize(cols, rows);
  }

  async close() {
    this.child.kill('SIGTERM');
    const timer = setTimeout(() => this.child.kill('SIGKILL'), 10_000);
    await this.exited;
    clearTimeout(timer);
  }

  /** A pty cuts a write anywhere. Like a real terminal, this one shows a synchronized update only when it is whole. */
  #receive(data) {
    const recent = this.#tail + data;
    this.#tail = recent.slice(-FRAME.begin.length);
    const [begin, end] = [recent.lastIndexOf(FRAME.begin), recent.lastIndexOf(FRAME.end)];
    if (begin !== end) this.#isInFrame = begin > end;
    this.output += data;
    this.#unshown += data;
    if (!this.#isInFrame) this.#show();
  }

  #show(then = () => {}) {
    this.emulator.write(this.iterm?.filter(this.#unshown) ?? this.#unshown, () => {
      for (const check of this.#waiters) check();
      then();
    });
    this.#unshown = '';
  }

  #rows(from) {
    const buffer = this.emulator.buffer.active;
    const rows = Array.from({ length: buffer.length - from }, (_, y) =>
      buffer.getLine(from + y).translateToString(true),
    );
    return rows
      .map((row) => row.trimEnd())
      .join('\n')
      .trimEnd();
  }

  #answerQueries({ name, attributes, cellReport }) {
    const { parser } = this.emulator;
    const reply = (text) => {
      if (text) this.child.write(text);
      return true;
    };
    // The emulator's own answers, such as where the cursor is. The official TUI would wait 250 ms for that one.
    this.emulator.onData(reply);
    parser.registerCsiHandler({ final: 'c' }, () => reply(`\x1b[?${attributes}c`));
    parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => reply(`\x1bP>|${name}\x1b\\`));
    parser.registerCsiHandler({ final: 't' }, ([query]) => reply(query === 16 && '\x1b[6;20;10t'));
    for (const code of [10, 11])
      parser.registerOscHandler(code, () =>
        reply(
          `\x1b]${code};rgb:${Array(3)
            .fill(this.#colours[code - 10])
            .join('/')}\x1b\\`,
        ),
      );
    parser.registerOscHandler(1337, (data) => {
      return reply(data === 'ReportCellSize' && cellReport && `\x1b]1337;ReportCellSize=${cellReport}\x1b\\`);
    });
  }
}
