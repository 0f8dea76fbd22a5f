import type { Env } from '../../base/paths.ts';
import type { ChatFeed, Host, InputOf, OutputOf, StateOf } from '../../bridge/host.ts';
import type { Tty } from '../../terminal/tty.ts';
import type { Message } from '../../thread/message.ts';
import { runningTurn } from '../../thread/model.ts';
import type { TextField } from '../field/text-field.ts';
import type { Panels } from './panels/panels.ts';
import type { NoticeLevel } from './transcript/item-rows.ts';
import type { View } from './transcript/view.ts';
import type { WholeHistory } from './transcript/whole-history.ts';

export type ChatState = StateOf<'chat'>;

/** A thread to open, or else a new one, perhaps in another folder, with a word on top and a text to send or to edit. */
export interface Opening extends Pick<InputOf<'chat'>, 'cwd' | 'model' | 'chosen'> {
  readonly threadId?: string;
  readonly prompt?: string;
  readonly notice?: string;
  /** Why the user is here and not where they wanted to go. */
  readonly failure?: string;
  readonly draft?: string;
  /** The window's own settings are not put on it. */
  readonly keepsSettings?: boolean;
  /** The machine that it is on. By default, that of the chat before. */
  readonly host?: Host;
}

/** Where the user goes from a page. `clear` is a new chat on an empty screen. */
export type Destination = Opening | 'new' | 'clear' | 'back' | 'quit';

/** A full-screen page about one task's work. */
export interface TaskPage {
  readonly page: 'review' | 'land' | 'attempts';
  readonly threadId: string;
}

/** The parts of an open chat. */
interface Parts {
  readonly env: Env;
  readonly tty: Tty;
  readonly feed: ChatFeed;
  readonly composer: TextField;
  readonly panels: Panels;
  readonly wholeHistory: Pick<WholeHistory, 'doing' | 'start' | 'stop'>;
  /** Aborts when the user leaves the chat for good. */
  readonly closed: AbortSignal;
  /** Sends a message as if it had been typed. It returns to the composer if that fails. */
  send(message: Message): void;
  print(draw: (view: View) => string[]): void;
  /** Prints a notice, which may hold outside text. */
  say(level: NoticeLevel, text: string): void;
  /** A passing word in the footer. */
  hint(text: string): void;
  /** Shows why `work` failed, if it does. */
  attempt(work: unknown): void;
  /** Lends the terminal to another page or program, and takes it back when that ends. */
  visit<Result>(page: () => Promise<Result>): Promise<Result>;
  /** For work that may end in `leave`: what is typed meanwhile waits, and goes to the chat that is open afterwards. */
  holdKeys(work: () => Promise<unknown>): Promise<unknown>;
  leave(destination: Destination): void;
  /** Prints the recent transcript anew, at the window's width and in its colours. */
  redraw(): void;
  /** Prints the transcript anew in its other form, and says whether that is the full one. */
  toggleDetails(): boolean;
  showAgents(): Promise<unknown>;
  showTaskPage(page: TaskPage['page']): Promise<unknown>;
  pickThread(): Promise<string | undefined>;
  /** `call` is the number beside a tool call, as the user wrote it, or `latest`. */
  showTrajectory(call?: string): Promise<void>;
}

export type Part = keyof Parts;
/** A command names the parts that it works with, and can reach no other. */
export type Needs<Name extends Part> = Pick<Parts, Name>;

/** While the link is down, nobody knows. */
export const workingTurn = ({ link, thread }: ChatState) => (link === 'connected' ? runningTurn(thread) : undefined);

/** Whether a problem only keeps the chat from writing to its thread. */
export const isReadOnly = ({ problem }: ChatState) =>
  ['thread_free', 'provider_missing', 'thread_held', 'thread_archived'].includes(problem?.code ?? '');

/** A new chat in a worktree that has just been made. */
export const openingIn = ({ cwd, worktree, warnings }: OutputOf<'createWorktree'>): Opening => ({
  cwd,
  notice: [
    `This task has a worktree of its own, on ${worktree.branch}. /land puts its work on ${worktree.base}.`,
    ...warnings,
  ].join(' '),
});

export const forkNotice = (originalId: string) => `This is a fork. The original: /resume ${originalId}`;
