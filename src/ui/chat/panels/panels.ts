import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import { Gate, type GateExits } from './gate.ts';

/** A question that takes the composer's place and its keys. */
export interface Panel {
  rows(width: number, maxRows: number): string[];
  handle(input: Input): void;
}

export interface PanelOptions {
  /** Closes it with no answer. */
  readonly signal?: AbortSignal;
  /** It comes by itself, while the user may be typing, and so waits for a pause. */
  readonly unasked?: boolean;
}

/** The open panels. One that the user asked for goes on top, and the others wait their turn. */
export class Panels {
  /** Replaced whenever the panel in view may look different. */
  readonly shown = new Store<{ readonly panel?: Panel }>({});
  readonly gate: Gate<Panel>;
  #asked: Panel[] = [];
  #unasked: Panel[] = [];

  constructor(composer: Omit<GateExits<Panel>, 'answer'>) {
    this.gate = new Gate({ ...composer, answer: (panel, input) => this.#give(panel, input) });
    this.gate.shown.subscribe(this.redraw);
  }

  readonly redraw = (): void => this.shown.set({ panel: this.#asked.at(-1) ?? this.gate.shown.get() });

  route(input: Input): void {
    const panel = this.#asked.at(-1);
    if (panel) this.#give(panel, input);
    else this.gate.route(input);
  }

  /** Gives what the panel closes with. */
  show<Answer>(make: (close: (answer?: Answer) => void) => Panel, { signal, unasked }: PanelOptions = {}) {
    return new Promise<Answer | undefined>((resolve) => {
      if (signal?.aborted) return resolve(undefined);
      const close = (answer?: Answer) => {
        signal?.removeEventListener('abort', abort);
        this.#asked = this.#asked.filter((one) => one !== panel);
        this.#unasked = this.#unasked.filter((one) => one !== panel);
        this.#changed();
        resolve(answer);
      };
      const abort = () => close();
      const panel = make(close);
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
