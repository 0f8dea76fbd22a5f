import { nameOfCharacter, nameOfSequence } from './key-names.ts';
import { type Replies, readReply } from './replies.ts';
import { safeText } from './safe-text.ts';

export type Input =
  /** `text` is there when the key types a character, and `name` is then that character. */
  | { readonly kind: 'key'; readonly name: string; readonly text?: string }
  | { readonly kind: 'paste'; readonly text: string };

export interface InputSink {
  input(input: Input): void;
  reply(replies: Replies): void;
}

/** Has the terminal mark a paste, so that a line feed or a tab in it is no key. */
export const PASTE_BRACKETS = { on: '\x1b[?2004h', off: '\x1b[?2004l' };
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const CONTROL_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]/y;
const CONTROL_STRING = /\x1b[\]P_][^\x07\x1b]*(?:\x07|\x1b\\)/y;
const UNFINISHED = /\x1b(?:\x1b?(?:\[[0-?]*[ -/]*|O)?|[\]P_][^\x07\x1b]*\x1b?)$/y;

/** How long the rest of a sequence may take: briefly where it could be a whole key, such as Esc. */
const KEY_WAIT_MS = 30;
const SEQUENCE_WAIT_MS = 1000;
/** Without paste brackets, text that follows pasted text this closely is more of it. */
const PASTE_GAP_MS = 60;
const LONGER_THAN_TYPING = 200;
/** No key or reply is as long. An unfinished sequence is read again with each chunk, so the rest of it is dropped. */
const MAX_HELD = 1024;

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/** Splits a terminal's input into keys, pastes and replies. A reply is never taken for typing, however late it is. */
export class InputReader {
  readonly #sink: InputSink;
  #held = '';
  #bracketed: string | undefined;
  #burst = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(sink: InputSink) {
    this.#sink = sink;
  }

  push(chunk: string): void {
    clearTimeout(this.#timer);
    if (this.#isUnbracketedPaste(chunk)) {
      this.#burst += chunk;
      this.#wait(PASTE_GAP_MS);
      return;
    }
    this.#endBurst();
    const text = this.#held + chunk;
    this.#held = '';
    for (let at = 0; at < text.length; ) {
      at = this.#bracketed === undefined ? this.#readKey(text, at) : this.#readPaste(text, at);
    }
    if (this.#held && this.#bracketed === undefined) this.#wait(this.#held.length > 2 ? SEQUENCE_WAIT_MS : KEY_WAIT_MS);
  }

  #isUnbracketedPaste(chunk: string): boolean {
    if (this.#held || this.#bracketed !== undefined || /[\x00-\x08\x0b\x0e-\x1f\x7f]/.test(chunk)) return false;
    return this.#burst !== '' || chunk.length > LONGER_THAN_TYPING || /\r\n|[\r\n][^\r\n]/.test(chunk);
  }

  #wait(ms: number): void {
    // A busy process wakes to its timers first. The immediate lets input that is already waiting cancel this one.
    const timer = setTimeout(() => setImmediate(() => this.#timer === timer && this.#giveUp()), ms);
    this.#timer = timer;
  }

  #giveUp(): void {
    this.#endBurst();
    if (this.#bracketed !== undefined) return;
    const held = this.#held;
    this.#held = '';
    if (held === '\x1b' || held === '\x1b\x1b') for (const _ of held) this.#key('escape');
    else if (held.length === 2) this.#key(nameOfCharacter(held.slice(1), true));
  }

  #endBurst(): void {
    const text = this.#burst;
    this.#burst = '';
    this.#timer = undefined;
    if (text) this.#paste(text);
  }

  #readPaste(text: string, at: number): number {
    const end = text.indexOf(PASTE_END, at);
    if (end >= 0) {
      const pasted = this.#bracketed + text.slice(at, end);
      this.#bracketed = undefined;
      this.#paste(pasted);
      return end + PASTE_END.length;
    }
    // The closing bracket may be split between two chunks.
    const cut = Math.max(at, text.length - PASTE_END.length);
    this.#bracketed += text.slice(at, cut);
    this.#held = text.slice(cut);
    return text.length;
  }

  #readKey(text: string, at: number): number {
    const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
    if (character !== '\x1b') {
      if (/\p{Cc}/u.test(character)) this.#key(nameOfCharacter(character, false));
      else this.#sink.input({ kind: 'key', name: character, text: character });
      return at + character.length;
    }
    const sequence = matchAt(CONTROL_SEQUENCE, text, at) ?? matchAt(CONTROL_STRING, text, at);
    if (sequence) {
      this.#sequence(sequence);
      return at + sequence.length;
    }
    const unfinished = matchAt(UNFINISHED, text, at) ?? '';
    this.#held = unfinished.length > MAX_HELD ? unfinished.slice(0, MAX_HELD) + unfinished.slice(-1) : unfinished;
    if (this.#held) return text.length;
    const next = String.fromCodePoint(text.codePointAt(at + 1) ?? 0);
    this.#key(next === '\x1b' ? 'escape' : nameOfCharacter(next, true));
    return next === '\x1b' ? at + 1 : at + 1 + next.length;
  }

  #sequence(sequence: string): void {
    const reply = readReply(sequence);
    if (reply) this.#sink.reply(reply);
    else if (sequence === PASTE_START) this.#bracketed = '';
    else if (/^\x1b[[O][\d;:]*.$/.test(sequence)) this.#key(nameOfSequence(sequence));
  }

  #key(name: string | undefined): void {
    if (name)
      this.#sink.input({ kind: 'key', name, ...(safeText(name).length === 1 && name.length === 1 && { text: name }) });
  }

  #paste(text: string): void {
    this.#sink.input({ kind: 'paste', text: text.replace(/\r\n?/g, '\n') });
  }
}
