import { Store } from '../../base/store.ts';
import type { Input } from '../../terminal/input.ts';
import type { Approval } from '../../thread/model.ts';

/** A prompt stays back until typing has paused this long, and a little after an answer, whose key may repeat. */
const PAUSE_MS = { typing: 1000, answer: 600 };
/** A key this soon after a prompt appears may have been on its way before anyone saw the prompt. */
const REACTION_MS = 500;
/** Such a key is the start of a word when another letter follows it within this time. */
const NEXT_LETTER_MS = 350;

export interface GateExits {
  hasDraft(): boolean;
  answer(approval: Approval, input: Input): void;
  /** Takes the input that is not meant for a prompt. */
  pass(input: Input): void;
}

/** Decides when an approval's prompt takes the keys, so that a key meant for something else never answers it. */
export class ApprovalGate {
  readonly shown = new Store<Approval | undefined>(undefined);
  readonly #exits: GateExits;
  #waiting: Approval | undefined;
  #closedUntil = 0;
  #shownAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #held: { input: Input; approval: Approval; timer: NodeJS.Timeout } | undefined;

  constructor(exits: GateExits) {
    this.#exits = exits;
  }

  /** The approval that is next, if any. */
  offer(approval: Approval | undefined): void {
    if (approval === this.#waiting) return;
    this.#waiting = approval;
    this.#reconsider();
  }

  route(input: Input): void {
    const approval = this.shown.get();
    const early = performance.now() - this.#shownAt < REACTION_MS;
    if (this.#held) this.#release(input);
    else if (!approval || input.kind === 'paste' || (early && this.#exits.hasDraft())) this.#exits.pass(input);
    else if (early && input.text)
      this.#held = { input, approval, timer: setTimeout(() => this.#release(), NEXT_LETTER_MS) };
    else this.#answer(approval, input);
  }

  typed(): void {
    this.#closeFor(PAUSE_MS.typing);
  }

  /** The draft was sent, so its writer has finished typing. */
  submitted(): void {
    this.#closeFor(0);
  }

  #release(next?: Input): void {
    if (!this.#held) return;
    const { input, approval, timer } = this.#held;
    clearTimeout(timer);
    this.#held = undefined;
    if (next?.text) for (const letter of [input, next]) this.#exits.pass(letter);
    else if (approval === this.shown.get()) this.#answer(approval, input);
  }

  #answer(approval: Approval, input: Input): void {
    this.#closedUntil = performance.now() + PAUSE_MS.answer;
    this.#exits.answer(approval, input);
    if (this.#waiting === approval) this.#closedUntil = 0;
  }

  #closeFor(ms: number): void {
    this.#closedUntil = performance.now() + ms;
    this.#reconsider();
  }

  #reconsider(): void {
    clearTimeout(this.#timer);
    const delay = this.#closedUntil - performance.now();
    if (this.#waiting && delay > 0) this.#timer = setTimeout(() => this.#reconsider(), delay).unref();
    const shown = delay > 0 ? undefined : this.#waiting;
    if (shown !== this.shown.get()) this.#shownAt = performance.now();
    this.shown.set(shown);
  }
}
