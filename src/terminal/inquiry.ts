import type { Env } from '../base/paths.ts';
import { chooseDisplay, type Display } from './display.ts';
import { ATTRIBUTES_QUERY, PROBE_TIMEOUT_MS, QUERIES, type Replies, SIXEL_COLOURS_QUERY } from './replies.ts';
import { isTmux } from './terminals.ts';

/** Questions to the terminal, and all that it has answered. A terminal answers in the order in which it was asked. */
export class Inquiry {
  #replies: Replies = {};
  readonly #waiting: ((replies: Replies) => void)[] = [];
  #last: Promise<unknown> = Promise.resolve();
  #closed = false;

  get answers(): boolean {
    return this.#replies.attributes !== undefined;
  }

  hear(reply: Replies): void {
    this.#replies = { ...this.#replies, ...reply };
    if (!reply.attributes) return;
    this.#waiting.shift()?.(this.#replies);
    this.#replies = { ...this.#replies, cursor: undefined };
  }

  /**
   * Gives all that is known once the terminal has dealt with what was written before, however long that takes.
   * The cursor's place is one that was asked for since the previous question.
   */
  ask(queries = ''): Promise<Replies> {
    if (this.#closed) return this.#last.then(() => this.#replies);
    const answered = new Promise<Replies>((resolve) => this.#waiting.push(resolve));
    this.#last = answered;
    process.stdout.write(queries + ATTRIBUTES_QUERY);
    return answered;
  }

  /** What stdout can show. `onLate` hears when the terminal answers after it was given up on. */
  async display(env: Env, onLate?: () => void): Promise<Display> {
    const answered = this.ask(QUERIES);
    if (!(await inTime(answered))) {
      this.#last = Promise.resolve();
      void answered.then(onLate);
    }
    return this.conclude(env);
  }

  /** Asks what the answers so far leave open, and decides. */
  async conclude(env: Env): Promise<Display> {
    if (isTmux(this.#replies, env)) this.hear(await (await import('./tmux.ts')).askTmux(env));
    const display = chooseDisplay(this.#replies, env, process.stdout);
    if (display.protocol !== 'sixel' || !this.#replies.attributes) return display;
    await inTime(this.ask(SIXEL_COLOURS_QUERY));
    return chooseDisplay(this.#replies, env, process.stdout);
  }

  /** Asks no more. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.settle();
  }

  /** Waits for replies on their way, which would otherwise reach the next program. */
  async settle(): Promise<void> {
    await inTime(this.#last);
  }
}

/** Gives nothing for a terminal that is too slow. */
export function inTime<Answer>(answered: Promise<Answer>): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    // A busy process wakes to its timers first. The immediate lets an answer that is already waiting win.
    setTimeout(() => setImmediate(resolve, undefined), PROBE_TIMEOUT_MS).unref();
    void answered.then(resolve);
  });
}
