import { constants } from 'node:os';
import { CodexyError } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import { Store } from '../base/store.ts';
import { chooseDisplay, chooseStyling, type Display, forcedProtocol, richMediaOff } from './display.ts';
import { Flush } from './flush.ts';
import { type Input, InputReader } from './input.ts';
import { PROBE_TIMEOUT_MS, QUERIES, type Replies } from './replies.ts';
import { Screen } from './screen.ts';

export interface WindowSize {
  readonly columns: number;
  readonly rows: number;
}

// Bracketed paste, and kitty's keyboard protocol, which tells Shift+Enter from Enter.
const MODES_ON = '\x1b[?2004h\x1b[>1u';
const MODES_OFF = '\x1b[<u\x1b[?2004l\x1b[?25h\x1b[m';
// Each screen has its own stack of keyboard modes.
const ALTERNATE_ON = '\x1b[?1049h\x1b[>1u';
const ALTERNATE_OFF = '\x1b[<u\x1b[?1049l';
/** How long a page may take to tidy up after a signal. */
const CLEAN_UP_MS = 8000;
const FATAL_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT'] as const;

/** Refuses to start a page that could not be shown. `instead` says what to run then. */
export function needTerminal(env: Env, instead: string): void {
  if (!process.stdin.isTTY || !process.stdout.isTTY || env.TERM === 'dumb') {
    throw new CodexyError('no_terminal', 'This page needs a terminal for both input and output.', instead);
  }
  forcedProtocol(env);
}

/** The terminal while a page has it: the one owner of its modes, which it restores on any exit. */
export class Tty {
  readonly size: Store<WindowSize>;
  /** Missing until the terminal has answered. Nothing waits for it but images. */
  readonly display = new Store<Display | undefined>(undefined);
  /** Aborts when a signal or a lost terminal tells the page to end. The exit code is then already set. */
  readonly ending: AbortSignal;
  readonly flush: Flush;
  readonly screen: Screen;
  readonly #env: Env;
  readonly #reader = new InputReader({ input: (input) => this.#input(input), reply: (reply) => this.#reply(reply) });
  #typedAhead: Input[] = [];
  #listener: ((input: Input) => void) | undefined;
  #replies: Replies = {};
  #probe: { answered: Promise<void>; finish(): void } | undefined;
  #open = false;
  #restoreMainScreen: (() => void) | undefined;

  constructor(env: Env) {
    this.#env = env;
    this.size = new Store(windowSize());
    this.flush = new Flush(chooseStyling(env, process.stdout));
    this.screen = new Screen(this.flush, (bytes) => this.#open && process.stdout.write(bytes));

    process.on('exit', () => this.#release());
    const ending = new AbortController();
    this.ending = ending.signal;
    const end = (signal: (typeof FATAL_SIGNALS)[number]) => {
      process.exitCode = 128 + constants.signals[signal];
      setTimeout(() => process.exit(), CLEAN_UP_MS).unref();
      ending.abort();
    };
    for (const signal of FATAL_SIGNALS) process.on(signal, end);
    // Either stream fails only when the terminal is gone.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', () => end('SIGHUP'));
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => this.#reader.push(chunk));
    process.stdout.on('resize', () => {
      this.size.patch(windowSize());
      // Zooming the font resizes the window, and changes the cells.
      if (this.display.get()?.protocol) this.#ask();
    });
    this.#acquire();
    if (richMediaOff(env)) this.#decide();
    else this.#ask();
  }

  /** Sets who gets the keys. What was typed before anyone listened is delivered first. */
  listen(listener: ((input: Input) => void) | undefined): void {
    this.#listener = listener;
    for (const input of this.#typedAhead.splice(0)) this.#input(input);
  }

  /** From here `screen` paints on the alternate screen, from its top. */
  enterAlternateScreen(): void {
    if (!this.#open || this.#restoreMainScreen) return;
    process.stdout.write(ALTERNATE_ON);
    this.#restoreMainScreen = this.screen.setAside();
  }

  leaveAlternateScreen(): void {
    if (!this.#restoreMainScreen) return;
    process.stdout.write(ALTERNATE_OFF);
    this.#restoreMainScreen();
    this.#restoreMainScreen = undefined;
  }

  /** Gives the terminal back. It first waits for replies on their way, which would otherwise reach the shell. */
  async close(): Promise<void> {
    await this.#probe?.answered;
    this.#release();
  }

  #acquire(): void {
    this.#open = true;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(MODES_ON);
  }

  #release(): void {
    if (!this.#open) return;
    this.leaveAlternateScreen();
    this.screen.erase();
    this.#open = false;
    process.stdout.write(MODES_OFF);
    process.stdin.setRawMode(false).pause();
  }

  #input(input: Input): void {
    if (this.#listener) this.#listener(input);
    else this.#typedAhead.push(input);
  }

  #ask(): void {
    if (this.#probe) return;
    let finish = () => {};
    const answered = new Promise<void>((resolve) => {
      finish = resolve;
    });
    setTimeout(finish, PROBE_TIMEOUT_MS).unref();
    this.#probe = { answered, finish };
    void answered.then(() => {
      this.#probe = undefined;
      this.#decide();
    });
    process.stdout.write(QUERIES);
  }

  #reply(reply: Replies): void {
    this.#replies = { ...this.#replies, ...reply };
    if (!reply.attributes) return;
    if (this.#probe) this.#probe.finish();
    else this.#decide();
  }

  #decide(): void {
    const display = chooseDisplay(this.#replies, this.#env, process.stdout);
    if (JSON.stringify(display) !== JSON.stringify(this.display.get())) this.display.set(display);
  }
}

function windowSize(): WindowSize {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
