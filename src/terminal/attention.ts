// The window's title, its progress bar, and notifications.
import type { Env } from '../base/paths.ts';
import type { Replies } from './replies.ts';
import { safeLine } from './safe-text.ts';
import { itermVersion, terminalName } from './terminals.ts';

const STATES = { 'needs-you': '[ ! ] Needs you', working: 'Working', idle: '' };
const APP = 'Codex Y';
const TEXT_LIMIT = 120;
const FOCUS_ON = '\x1b[?1004h';
const FOCUS_OFF = '\x1b[?1004l';
const SAVE_TITLE = '\x1b[22;0t';
// A terminal with no stack of titles goes back to its own when given an empty one.
const RESTORE_TITLE = '\x1b]0;\x07\x1b[23;0t';

// Each text starts with our name, since OSC 9 takes a leading number for a command.
const NOTIFIERS: [RegExp, (text: string) => string][] = [
  [/^kitty/i, (text) => `\x1b]99;;${APP}: ${text}\x1b\\`],
  [/^(iTerm|ghostty|WezTerm|Warp)/i, (text) => `\x1b]9;${APP}: ${text}\x07`],
  [/^(foot|contour|rxvt)/i, (text) => `\x1b]777;notify;${APP};${text.replaceAll(';', ',')}\x07`],
];

/** A page's say in the title and the notifications. It counts while no later page has one. Both take outside text. */
export interface PageAttention {
  title(state: keyof typeof STATES, name: string): void;
  notify(text: string): void;
  close(): void;
}

export class Attention {
  readonly #env: Env;
  readonly #notifies: boolean;
  #pages: { title: string; isWorking?: boolean }[] = [];
  #showsProgress = false;
  #replies: Replies = {};
  /** Missing while the terminal is not ours. */
  #shownTitle: string | undefined;

  constructor(env: Env, notifies: boolean) {
    this.#env = env;
    this.#notifies = notifies;
  }

  hear(reply: Replies): void {
    this.#replies = { ...this.#replies, ...reply };
    this.#showProgress();
  }

  forPage(): PageAttention {
    const page = { title: '', isWorking: false };
    this.#pages.push(page);
    return {
      // The state comes first, since a tab shows only the start of a title.
      title: (state, name) => {
        page.title = shorten([STATES[state], name, APP].filter(Boolean).join(' · '));
        page.isWorking = state === 'working';
        this.#showTitle();
      },
      notify: (text) => page === this.#pages.at(-1) && this.#notify(shorten(text)),
      close: () => {
        this.#pages = this.#pages.filter((one) => one !== page);
        this.#showTitle();
      },
    };
  }

  start(): void {
    process.stdout.write(SAVE_TITLE + FOCUS_ON);
    this.#shownTitle = '';
    this.#showTitle();
  }

  stop(): void {
    process.stdout.write(FOCUS_OFF + RESTORE_TITLE);
    this.#shownTitle = undefined;
    this.#showProgress();
    // Whoever comes back to us does so in this window.
    if (this.#replies.focused === false) this.hear({ focused: true });
  }

  /** Before 3.6.6, iTerm2 shows the sequence as a notification. */
  #showProgress(): void {
    const [major = 0, minor = 0, patch = 0] = (itermVersion(this.#replies, {}) ?? '').split('.').map(Number);
    const hasBar = (major - 3 || minor - 6 || patch - 6) >= 0;
    const shows = hasBar && this.#shownTitle !== undefined && this.#pages.at(-1)?.isWorking === true;
    if (shows !== this.#showsProgress) process.stdout.write(`\x1b]9;4;${shows ? 3 : 0}\x07`);
    this.#showsProgress = shows;
  }

  #showTitle(): void {
    this.#showProgress();
    const title = this.#pages.at(-1)?.title || APP;
    if (this.#shownTitle === undefined || title === this.#shownTitle) return;
    this.#shownTitle = title;
    process.stdout.write(`\x1b]0;${title}\x07`);
  }

  #notify(text: string): void {
    const name = terminalName(this.#replies, this.#env);
    // A terminal that gives its name reports focus, though some only once it changes. tmux may be set not to.
    const focused = this.#replies.focused ?? (this.#replies.name !== undefined && !name.startsWith('tmux'));
    if (!this.#notifies || focused || this.#shownTitle === undefined) return;
    process.stdout.write(NOTIFIERS.find(([pattern]) => pattern.test(name))?.[1](text) ?? '\x07');
  }
}

function shorten(text: string): string {
  const characters = [...safeLine(text.slice(0, 10 * TEXT_LIMIT))];
  return characters.slice(0, TEXT_LIMIT).join('') + (characters.length > TEXT_LIMIT ? '…' : '');
}
