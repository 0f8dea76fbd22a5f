import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import { actionFor } from '../../keys.ts';
import { Gate, type GateExits } from './gate.ts';

/** A question that takes the composer's place and its keys. */
export interface Panel {
  rows(width: number, maxRows: number): string[];
  handle(input: Input): void;
  /** Hears each time that an unasked panel comes into view. */
  appeared?(): void;
}

export interface PanelOptions {
  /** Closes it with no answer. */
  readonly signal?: AbortSignal;
  /** It comes by itself, while the user may be typing, and so waits for a pause. */
  readonly unasked?: boolean;
  /** It comes at start-up, when keys may be typed ahead, so none that arrives in its first moment answers it. */
  readonly wary?: boolean;
}

/** The open panels. One that the user asked for goes on top, and the others wait their turn. */
export class Panels {
  /** Replaced whenever the panel in view may look different. */
  readonly shown = new Store<{ readonly panel?: Panel }>({});
  readonly gate: Gate<Panel>;
  readonly #pass: (input: Input) => void;
  #asked: Panel[] = [];
  #unasked: Panel[] = [];
  readonly #wary = new WeakSet<Panel>();

  constructor(composer: Omit<GateExits<Panel>, 'answer'>) {
    this.gate = new Gate({
      ...composer,
      isWary: (panel) => this.#wary.has(panel),
      answer: (panel, input) => this.#give(panel, input),
    });
    this.#pass = composer.pass;
    this.gate.shown.subscribe(() => {
      this.gate.shown.get()?.appeared?.();
      this.redraw();
    });
  }

  readonly redraw = (): void => this.shown.set({ panel: this.#asked.at(-1) ?? this.gate.shown.get() });

  route(input: Input): void {
    const panel = this.#asked.at(-1);
    const action = actionFor('chat', input);
    if (panel) this.#give(panel, input);
    // What came before a request can be looked up while it waits.
    else if (action === 'trajectory' || action === 'latestCall') this.#pass(input);
    else this.gate.route(input);
  }

  /** Gives what the panel closes with. */
  show<Answer>(make: (close: (answer?: Answer) => void) => Panel, { signal, unasked, wary }: PanelOptions = {}) {
    return new Promise<Answer | undefined>((resolve) => {
      if (signal?.aborted) return resolve(undefined);
      const close = (answer?: Answer) => {
        signal?.removeEventListener('abort', abort);
        // The key that closes a menu may repeat, and must not answer the prompt that waited behind it.
        if (!unasked && this.#unasked.length > 0) this.gate.returned();
        this.#asked = this.#asked.filter((one) => one !== panel);
        this.#unasked = this.#unasked.filter((one) => one !== panel);
        this.#changed();
        resolve(answer);
      };
      const abort = () => close();
      const panel = make(close);
      if (wary) this.#wary.add(panel);
      signal?.addEventListener('abort', abort);
      (unasked ? this.#unasked : this.#asked).push(panel);
      this.#changed();
    });
  }

  #changed(): void {
    this.gate.offer(this.#asked.length > 0 ? undefined : this.#unasked[0]);
    this.redraw();
  }

  #give(panel: Panel, input: Input): void {
    panel.handle(input);
    this.redraw();
  }
}
