import type { TextBuffer } from '../../field/buffer.ts';
import type { TextField } from '../../field/text-field.ts';
import type { History } from './history.ts';

interface Walk {
  readonly draft: TextBuffer;
  /** The draft, and then the history. */
  readonly texts: readonly string[];
  at: number;
}

/** Up and Down through the history. The draft waits below it, and joins it when an entry is edited or sent. */
export class Recall {
  readonly #field: TextField;
  readonly #history: History;
  #walk: Walk | undefined;

  constructor(field: TextField, history: History) {
    this.#field = field;
    this.#history = history;
    field.buffer.subscribe(() => {
      const walk = this.#walk;
      if (!walk || field.text === walk.texts[walk.at]) return;
      this.#walk = undefined;
      history.add(walk.draft.text);
    });
  }

  /** What the user wrote, as against an entry that they are only looking at. */
  get draft(): string {
    return this.#walk?.draft.text ?? this.#field.text;
  }

  /** An entry of several lines is passed in one step, until the cursor is moved into it. */
  get isPassing(): boolean {
    return this.#walk !== undefined && this.#field.buffer.get().cursor === this.#field.text.length;
  }

  step(direction: 'up' | 'down'): void {
    if (!this.#walk && direction === 'down') return;
    const walk = this.#walk ?? this.#start();
    const at = walk.at + (direction === 'up' ? 1 : -1);
    const text = walk.texts[at];
    if (text === undefined) return;
    walk.at = at;
    this.#walk = at > 0 ? walk : undefined;
    if (at > 0) this.#field.set(text);
    else this.#field.buffer.set(walk.draft);
  }

  #start(): Walk {
    const draft = this.#field.buffer.get();
    return { draft, texts: [draft.text, ...this.#history.entries().filter((text) => text !== draft.text)], at: 0 };
  }
}
