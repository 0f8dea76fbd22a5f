import { setImmediate } from 'node:timers/promises';
import { CodexyError } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import { follow, Store } from '../base/store.ts';
import { Attention } from './attention.ts';
import { chooseDisplay, chooseStyling, type Display, forcedProtocol, richMediaOff } from './display.ts';
import type { EarlyComposer } from './early-composer.ts';
import { watchEndings } from './endings.ts';
import { Flush } from './flush.ts';
import { askPermission } from './image-permission.ts';
import { type Input, InputReader, type InputSink, PASTE_BRACKETS } from './input.ts';
import { Inquiry, inTime } from './inquiry.ts';
import { SUSPEND_KEY } from './key-names.ts';
import { CURSOR_QUERY, type Replies } from './replies.ts';
import { type Reflow, Screen } from './screen.ts';

export interface WindowSize {
  readonly columns: number;
  readonly rows: number;
}

/** kitty's keyboard protocol, which tells Shift+Enter from Enter, and gives each key with the Latin key in its place. */
const KEYBOARD = '\x1b[>5u';
const MODES_ON = `${PASTE_BRACKETS.on}\x1b[?2031h${KEYBOARD}`;
const MODES_OFF = `\x1b[<u\x1b[?2031l${PASTE_BRACKETS.off}\x1b[?25h\x1b[m`;
/** tmux passes Shift+Enter on only in xterm's own mode for that. */
const TMUX_KEYS = { on: '\x1b[>4;2m', off: '\x1b[>4m' };
/** iTerm2 refuses the usual one, with a banner. */
const DROP_SCROLLBACK = { usual: '\x1b[3J', iterm: '\x1b]1337;ClearScrollback\x07' };
// Each screen has its own stack of keyboard modes.
const ALTERNATE_ON = `\x1b[?1049h${KEYBOARD}`;
const ALTERNATE_OFF = '\x1b[<u\x1b[?1049l';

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
  readonly attention: Attention;
  /** Where the display asks for permission, images wait until this is `answered`. */
  readonly permission = new Store<'unasked' | 'asking' | 'answered'>('unasked');
  readonly #env: Env;
  readonly #early: EarlyComposer | undefined;
  readonly #inquiry = new Inquiry();
  readonly #sink: InputSink = {
    input: (input) => this.#input(input),
    reply: (reply) => {
      this.#inquiry.hear(reply);
      this.attention.hear(reply);
      if (reply.turnedDark !== undefined) void this.#ask();
    },
  };
  #typedAhead: Input[] = [];
  #listener: ((input: Input) => void) | undefined;
  /** Counts the reasons to ask that have come since the last question. */
  #unanswered = 0;
  #open = false;
  #lent = false;
  #restoreMainScreen: (() => void) | undefined;

  constructor(env: Env, { notifications = true, early }: { notifications?: boolean; early?: EarlyComposer } = {}) {
    this.#env = env;
    this.#early = early;
    this.attention = new Attention(env, notifications);
    this.size = new Store(windowSize());
    this.flush = new Flush(chooseStyling(env, process.stdout));
    this.screen = new Screen(this.flush, (bytes) => {
      if (this.#open) process.stdout.write((early?.end(this.reflow.way === 'cuts') ?? '') + bytes);
    });
    follow(this.size, (size) => this.screen.resized(size));
    this.ending = watchEndings({ release: () => this.#release(), isLent: () => this.#lent });

    if (!early) {
      const reader = new InputReader(this.#sink);
      process.stdin.setEncoding('utf8').on('data', (chunk: string) => reader.push(chunk));
    }
    process.stdout.on('resize', () => {
      this.size.patch(windowSize());
      // Zooming the font resizes the window, and changes the cells.
      if (this.#open && this.display.get()?.protocol) void this.#ask();
    });
    this.#acquire();
    // Only now, since a Ctrl+Z among these keys gives the terminal back.
    early?.handOver(this.#sink);
    if (richMediaOff(env)) this.display.set(chooseDisplay({}, env, process.stdout));
    void this.#ask();
  }

  /** Sets who gets the keys. What was typed before anyone listened is delivered first. */
  listen(listener: ((input: Input) => void) | undefined): void {
    this.#listener = listener;
    for (const input of this.#typedAhead.splice(0)) this.#input(input);
  }

  /** Raises the terminal's question about images, unless that is done. `again` is for a user who has changed their mind. */
  async askPermission(again = false): Promise<void> {
    if (this.permission.get() === 'asking' || (this.permission.get() === 'answered' && !again)) return;
    this.permission.set('asking');
    // A page that is being laid out shows the hint before the dialog can open.
    await setImmediate();
    const imageRefusal = await askPermission(this.#inquiry, (bytes) => this.screen.flash(bytes));
    this.#inquiry.hear({ imageRefusal });
    await this.#adopt(await this.#inquiry.conclude(this.#env));
    this.permission.set('answered');
  }

  /** How the terminal has fitted what was on it to the window's size. */
  get reflow(): Reflow {
    return { ...this.size.get(), way: this.display.get()?.reflow ?? 'wraps' };
  }

  /** Nothing from a terminal that does not say in time. */
  async findCursor(): Promise<Replies['cursor']> {
    return this.#open && this.#inquiry.answers ? (await inTime(this.#inquiry.ask(CURSOR_QUERY)))?.cursor : undefined;
  }

  /** Erases the window and the scrollback, which only the user's own command may do. */
  clear(): void {
    this.screen.clear(this.display.get()?.iterm === undefined ? DROP_SCROLLBACK.usual : DROP_SCROLLBACK.iterm);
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
      void this.#ask();
      process.kill(process.pid, 'SIGWINCH');
    };
  }

  get #mayBeTmux(): boolean {
    return Boolean(this.#env.TMUX) || /^(tmux|screen)/.test(this.#env.TERM ?? '');
  }

  #acquire(): void {
    this.#open = true;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(MODES_ON + (this.#mayBeTmux ? TMUX_KEYS.on : ''));
    this.attention.start();
    process.on('SIGTSTP', this.#suspend);
  }

  #release(): void {
    if (!this.#open) return;
    this.#early?.abandon();
    this.leaveAlternateScreen();
    // The page may not have painted since the last resize.
    this.screen.eraseResized(this.reflow);
    this.screen.disown();
    this.#open = false;
    process.off('SIGTSTP', this.#suspend);
    this.attention.stop();
    process.stdout.write((this.#mayBeTmux ? TMUX_KEYS.off : '') + MODES_OFF);
    process.stdin.setRawMode(false).pause();
  }

  #input(input: Input): void {
    if (input.kind === 'key' && input.name === SUSPEND_KEY) this.#suspend();
    else if (this.#listener) this.#listener(input);
    else this.#typedAhead.push(input);
  }

  async #ask(): Promise<void> {
    if (this.#unanswered++ > 0) return;
    const decideAgain = async () => this.#adopt(await this.#inquiry.conclude(this.#env));
    while (this.#unanswered > 0) {
      this.#unanswered = 1;
      if (this.#open) await this.#adopt(await this.#inquiry.display(this.#env, decideAgain));
      this.#unanswered--;
    }
  }

  async #adopt(display: Display): Promise<void> {
    if (JSON.stringify(display) === JSON.stringify(this.display.get())) return;
    await this.flush.use(display);
    if (JSON.stringify(display.tints) !== JSON.stringify(this.display.get()?.tints)) this.screen.distrust();
    if (this.#open) this.display.set(display);
  }
}

function windowSize(): WindowSize {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
