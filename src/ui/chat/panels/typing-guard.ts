import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import { REACTION_MS } from '../../kit/commands.ts';

/** A prompt stays back until typing has paused this long, and a little after an answer, whose key may repeat. */
const PAUSE_MS = { typing: 1000, answer: 600 };
/** A key within `REACTION_MS` of a prompt is the start of a word when another letter follows it within this time. */
const NEXT_LETTER_MS = 350;

export interface GuardExits<Prompt> {
  hasDraft(): boolean;
  /** No early key at all answers such a prompt. */
  ignoresEarlyKeys?(prompt: Prompt): boolean;
  answer(prompt: Prompt, input: Input): void;
  /** Takes the input that is not meant for a prompt. */
  pass(input: Input): void;
}

/** Decides when a prompt takes the keys, so that a key meant for something else never answers it. */
export class TypingGuard<Prompt> {
  readonly shown = new Store<Prompt | undefined>(undefined);
  readonly #exits: GuardExits<Prompt>;
  #waiting: Prompt | undefined;
  #closedUntil = 0;
  #shownAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #held: { input: Input; prompt: Prompt; timer: NodeJS.Timeout } | undefined;

  constructor(exits: GuardExits<Prompt>) {
    this.#exits = exits;
  }

  get hasPrompt(): boolean {
    return this.#waiting !== undefined;
  }

  /** The prompt that is next, if any. */
  offer(prompt: Prompt | undefined): void {
    if (prompt === this.#waiting) return;
    this.#waiting = prompt;
    this.#reconsider();
  }

  route(input: Input): void {
    const prompt = this.shown.get();
    const early = performance.now() - this.#shownAt < REACTION_MS;
    if (this.#held) this.#release(input);
    else if (!prompt || (early && input.kind === 'paste')) this.#exits.pass(input);
    else if (early && this.#exits.ignoresEarlyKeys?.(prompt)) {
      if (input.text) this.#exits.pass(input);
    } else if (early && this.#exits.hasDraft()) this.#exits.pass(input);
    else if (early && input.text)
      this.#held = { input, prompt, timer: setTimeout(() => this.#release(), NEXT_LETTER_MS) };
    else this.#answer(prompt, input);
  }

  typed(): void {
    this.#closeFor(PAUSE_MS.typing);
  }

  /** Another page has the terminal, so no prompt is in view. */
  left(): void {
    this.#closeFor(Infinity);
  }

  /** The user is back from another page or a menu, whose last key may repeat. */
  returned(): void {
    this.#closeFor(PAUSE_MS.answer);
  }

  /** The draft was sent, so its writer has finished typing. */
  submitted(): void {
    this.#closeFor(0);
  }

  #release(next?: Input): void {
    if (!this.#held) return;
    const { input, prompt, timer } = this.#held;
    clearTimeout(timer);
    this.#held = undefined;
    if (next?.text) for (const letter of [input, next]) this.#exits.pass(letter);
    else if (prompt === this.shown.get()) this.#answer(prompt, input);
  }

  #answer(prompt: Prompt, input: Input): void {
    this.#closedUntil = performance.now() + PAUSE_MS.answer;
    this.#exits.answer(prompt, input);
    if (this.#waiting === prompt) this.#closedUntil = 0;
  }

  #closeFor(ms: number): void {
    this.#closedUntil = performance.now() + ms;
    this.#reconsider();
  }

  #reconsider(): void {
    clearTimeout(this.#timer);
    const delay = this.#closedUntil - performance.now();
    if (this.#waiting && delay > 0 && delay < Infinity)
      this.#timer = setTimeout(() => this.#reconsider(), delay).unref();
    const shown = delay > 0 ? undefined : this.#waiting;
    if (shown !== this.shown.get()) this.#shownAt = performance.now();
    this.shown.set(shown);
  }
}
