import type { Env } from '../../base/paths.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import type { History } from '../../bridge/threads/history.ts';
import type { Tty } from '../../terminal/tty.ts';
import type { Attachments } from '../../thread/message.ts';
import type { TextField } from '../field/text-field.ts';
import type { Panels } from './panels/panels.ts';
import type { NoticeLevel } from './transcript/item-rows.ts';
import type { View } from './transcript/view.ts';

/** A thread to open, perhaps in another folder, with a word on top and a text in the composer. */
export interface Opening {
  readonly open: string;
  readonly cwd?: string;
  readonly notice?: string;
  readonly draft?: string;
  /** The chat that it is a fork of, whose settings it goes on with. */
  readonly original?: Conversation;
}

/** Where the user goes from a page. `clear` is a new chat on an empty screen. */
export type Destination = Opening | 'new' | 'clear' | 'back' | 'quit';

/** The transcript and the terminal, as the chat's parts may use them. */
export interface ChatSurface {
  readonly env: Env;
  readonly tty: Tty;
  /** The thread as it is shown, which is there also when the engine cannot open it. */
  readonly history: History;
  print(draw: (view: View) => string[]): void;
  /** Prints a notice, which may hold outside text. */
  say(level: NoticeLevel, text: string): void;
  /** Lends the terminal to another page or program, and takes it back when that ends. */
  visit<Result>(page: () => Promise<Result>): Promise<Result>;
  /** For work that may end in `leave`: what is typed meanwhile waits, and goes to the chat that is open afterwards. */
  holdKeys(work: () => Promise<unknown>): Promise<void>;
  leave(destination: Destination): void;
  showWholeHistory(): Promise<void>;
  showAgents(): Promise<void>;
  pickThread(): Promise<string | undefined>;
  /** `call` is the number beside a tool call, as the user wrote it, or `latest`. */
  showTrajectory(call?: string): Promise<void>;
}

/** All that a command or a key can work with. */
export interface ChatContext extends ChatSurface {
  readonly conversation: Conversation;
  readonly composer: TextField;
  readonly panels: Panels;
  /** Sends a message as if it had been typed. It returns to the composer if that fails. */
  send(text: string, attachments?: Attachments): void;
  /** A passing word in the footer. */
  hint(text: string): void;
  /** Shows why `work` failed, if it does. */
  attempt(work: unknown): void;
}
