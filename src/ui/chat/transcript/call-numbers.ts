import { CodexyError } from '../../../base/errors.ts';
import type { Item } from '../../../thread/model.ts';

const CALLS = new Set<Item['kind']>(['command', 'patch', 'tool', 'search', 'image', 'subagent']);

/** Scrollback has no cursor, so a tool call is named by a number, given in the order that this chat shows them. */
export class CallNumbers {
  readonly #numbers = new Map<string, number>();

  /** The last that was seen, which may still run. */
  #latest: string | undefined;

  /** Gives a call its number when it has ended, since only that order is recorded. Other items have none. */
  numberOf({ id, kind, state }: Item): number | undefined {
    if (CALLS.has(kind) && !this.#numbers.has(id)) {
      this.#latest = id;
      if (state !== 'running') this.#numbers.set(id, this.#numbers.size + 1);
    }
    return this.#numbers.get(id);
  }

  /** The item that `3`, `#3` or `latest` means. */
  itemOf(call: string): string {
    const ids = [...this.#numbers.keys()];
    const id = call === 'latest' ? this.#latest : ids[Number(call.replace(/^#/, '')) - 1];
    if (id) return id;
    if (ids.length === 0)
      throw new CodexyError('no_call', 'This chat shows no tool call yet.', '/trajectory opens the whole thread.');
    throw new CodexyError('no_call', `There is no tool call ${call}.`, `Give a number from 1 to ${ids.length}.`);
  }
}
