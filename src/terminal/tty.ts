import { constants } from 'node:os';
import { CodexyError } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import { Store } from '../base/store.ts';
import { Attention } from './attention.ts';
import { chooseDisplay, chooseStyling, type Display, forcedProtocol, richMediaOff } from './display.ts';
import { Flush } from './flush.ts';
import { type Input, InputReader } from './input.ts';
import { Inquiry } from './inquiry.ts';
import { SUSPEND_KEY } from './key-names.ts';
import { MARKER_RUN } from './markers.ts';
import { afterFirstImage } from './protocols/iterm2.ts';
import { safeText } from './safe-text.ts';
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
  /** Where the terminal asks the user before it shows an image, the others are held while the first is `asked`. */
  readonly permission = new Store<'unasked' | 'asked' | 'answered'>('unasked');
  /** Aborts when a signal or a lost terminal tells the page to end. The exit code is then already set. */
  readonly ending: AbortSignal;
  readonly flush: Flush;
  readonly screen: Screen;
  readonly attention: Attention;
  readonly #env: Env;
  readonly #inquiry = new Inquiry();
  readonly #reader = new InputReader({
    input: (input) => this.#input(input),
    reply: (reply) => {
      this.#inquiry.hear(reply);
      this.attention.hear(reply);
    },
  });
  #typedAhead: Input[] = [];
  #listener: ((input: Input) => void) | undefined;
  #asking = false;
  #open = false;
  #lent = false;
  #restoreMainScreen: (() => void) | undefined;

  constructor(env: Env, { notifications = true }: { notifications?: boolean } = {}) {
    this.#env = env;
    this.attention = new Attention(env, notifications);
    this.size = new Store(windowSize());
    this.flush = new Flush(chooseStyling(env, process.stdout));
    this.screen = new Screen(this.flush, (bytes) => this.#open && process.stdout.write(bytes));

    process.on('exit', () => this.#release());
    process.on('uncaughtException', (error) => this.#crash(error));
    const ending = new AbortController();
    this.ending = ending.signal;
    const end = (signal: (typeof FATAL_SIGNALS)[number]) => {
      // The keys that send these were meant for the program that has the terminal.
      if (this.#lent && (signal === 'SIGINT' || signal === 'SIGQUIT')) return;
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
      if (this.#open && this.display.get()?.protocol) void this.#ask();
    });
    this.#acquire();
    if (richMediaOff(env)) this.display.set(chooseDisplay({}, env, process.stdout));
    else void this.#ask();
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

  /**
   * Whether the images in these rows must wait until `permission` changes. The first is sent alone, with a query
   * behind it that the terminal answers only once its dialog has closed.
   */
  holdsImages(rows: readonly string[]): boolean {
    if (!this.display.get()?.asksPermission || this.permission.get() === 'answered') return false;
    const [markers] = rows.join('\n').match(MARKER_RUN) ?? [];
    if (!markers) return false;
    if (this.permission.get() === 'unasked') {
      const images = this.flush.encode(markers);
      this.screen.flash(images.slice(0, afterFirstImage(images)));
      this.flush.markers.pinned = true;
      this.permission.set('asked');
      void this.#inquiry.roundTrip().then(() => {
        this.flush.markers.pinned = false;
        this.permission.set('answered');
      });
    }
    return true;
  }

  /** Gives the terminal back. It first waits for replies on their way, which would otherwise reach the shell. */
  async close(): Promise<void> {
    await this.#inquiry.close();
    this.#release();
  }

  /** Gives the terminal, in its normal modes, to a child program until `work` ends. */
  async lend<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.#inquiry.settle();
    const comeBack = this.#stepAside();
    this.#lent = true;
    try {
      return await work();
    } finally {
      this.#lent = false;
      comeBack();
    }
  }

  /** Stops the whole job, as Ctrl+Z does outside raw mode. Where no shell could continue it, the system ignores that. */
  readonly #suspend = (): void => {
    const comeBack = this.#stepAside();
    process.kill(0, 'SIGTSTP');
    comeBack();
  };

  #stepAside(): () => void {
    if (!this.#open) return () => {};
    const wasAlternate = this.#restoreMainScreen !== undefined;
    this.#release();
    return () => {
      if (this.ending.aborted) return;
      this.#acquire();
      if (wasAlternate) this.enterAlternateScreen();
      // Pages redraw when they are told the size. A resize while we were stopped was signalled to the shell alone.
      this.size.set(windowSize());
      process.kill(process.pid, 'SIGWINCH');
    };
  }

  /** Node's own report would quote a line of the bundle. Drafts are saved by the listeners of `exit`. */
  #crash(error: unknown): never {
    try {
      this.#release();
      const report = safeText(error instanceof Error ? (error.stack ?? error.message) : String(error));
      process.stderr.write(`codexy stopped on a fault of its own. Your tasks keep running.\n${report}\n`);
    } finally {
      process.exit(1);
    }
  }

  #acquire(): void {
    this.#open = true;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(MODES_ON);
    this.attention.start();
    process.on('SIGTSTP', this.#suspend);
  }

  #release(): void {
    if (!this.#open) return;
    this.leaveAlternateScreen();
    this.screen.erase();
    this.#open = false;
    process.off('SIGTSTP', this.#suspend);
    this.attention.stop();
    process.stdout.write(MODES_OFF);
    process.stdin.setRawMode(false).pause();
  }

  #input(input: Input): void {
    if (input.kind === 'key' && input.name === SUSPEND_KEY) this.#suspend();
    else if (this.#listener) this.#listener(input);
    else this.#typedAhead.push(input);
  }

  async #ask(): Promise<void> {
    if (this.#asking) return;
    this.#asking = true;
    const decideAgain = async () => this.#adopt(await this.#inquiry.conclude(this.#env));
    await this.#adopt(await this.#inquiry.display(this.#env, decideAgain));
    this.#asking = false;
  }

  async #adopt(display: Display): Promise<void> {
    if (JSON.stringify(display) === JSON.stringify(this.display.get())) return;
    await this.flush.use(display);
    if (this.#open) this.display.set(display);
  }
}

function windowSize(): WindowSize {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
