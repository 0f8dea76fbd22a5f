import { Store } from '../../base/store.ts';
import type { Approval } from '../../thread/model.ts';

/** A prompt stays back until typing has paused this long. */
const TYPING_PAUSE_MS = 1000;
/** Someone with a draft may go on typing just as a prompt appears, before they can have seen it. */
const REACTION_MS = 500;

/** Decides when an approval's prompt takes the keys, so that a key meant for the draft never answers it. */
export class ApprovalGate {
  readonly shown = new Store<Approval | undefined>(undefined);
  #waiting: Approval | undefined;
  #typedAt = -Infinity;
  #shownAt = 0;
  #timer: NodeJS.Timeout | undefined;

  /** The approval that is next, if any. */
  offer(approval: Approval | undefined): void {
    if (approval === this.#waiting) return;
    this.#waiting = approval;
    this.#reconsider();
  }

  /** The prompt that a key pressed now is meant for. */
  target(hasDraft: boolean): Approval | undefined {
    return hasDraft && performance.now() - this.#shownAt < REACTION_MS ? undefined : this.shown.get();
  }

  typed(): void {
    this.#typedAt = performance.now();
    this.#reconsider();
  }

  /** The draft was sent, so its writer has finished typing. */
  submitted(): void {
    this.#typedAt = -Infinity;
    this.#reconsider();
  }

  #reconsider(): void {
    clearTimeout(this.#timer);
    const delay = this.#typedAt + TYPING_PAUSE_MS - performance.now();
    if (this.#waiting && delay > 0) this.#timer = setTimeout(() => this.#reconsider(), delay).unref();
    const shown = delay > 0 ? undefined : this.#waiting;
    if (shown !== this.shown.get()) this.#shownAt = performance.now();
    this.shown.set(shown);
  }
}
