import type { Step, Tokens } from '../../thread/model.ts';

/** Finds the model requests of one turn. No version marks where one starts, so that is read from what ends one. */
export class Steps {
  readonly list: Step[] = [];
  /** Versions without turn marks write a `turn_context` before each request, and its usage before its items. */
  #byContext = false;
  #ended = true;
  #counted = true;

  /** The call that is being read was written only after its tool had ended. */
  get isWrittenLate(): boolean {
    return this.#byContext && !this.#ended && this.#counted;
  }

  get awaitsUsage(): boolean {
    return !this.#counted;
  }

  /** The request that wrote the item at hand. */
  current(): number {
    if (this.#ended) this.#begin();
    return this.list.length - 1;
  }

  context(): void {
    this.#byContext = true;
    this.#ended = true;
  }

  /** A tool has answered, or the user has spoken. */
  input(): void {
    if (!this.#byContext) this.#ended = true;
  }

  /** A `token_usage_record`, written as the response ends. */
  response(step: Step): void {
    this.list[this.current()] = step;
    this.#ended = true;
  }

  /** A `token_count` with a new total, which may follow the tools. */
  count(tokens: Tokens | undefined): void {
    if (this.#counted || (this.#byContext && this.#ended)) this.#begin();
    const last = this.list.length - 1;
    this.list[last] = { ...this.list[last], tokens: this.list[last]?.tokens ?? tokens };
    this.#counted = true;
    this.input();
  }

  #begin(): void {
    this.list.push({});
    this.#ended = false;
    this.#counted = false;
  }
}
