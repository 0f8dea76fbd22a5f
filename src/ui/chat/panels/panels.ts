import type { ReactNode } from 'react';
import { Store } from '../../../base/store.ts';
import type { Input } from '../../../terminal/input.ts';
import type { WindowSize } from '../../../terminal/tty.ts';
import { type GuardExits, TypingGuard } from './typing-guard.ts';

/** A question that takes the composer's place and its keys. */
export interface Panel {
  view(size: WindowSize): ReactNode;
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
  readonly atStart?: boolean;
  /** For an unasked panel: it is not shown, and takes no key, unless this holds. `update` looks again. */
  isReady?(): boolean;
}

type Composer = Pick<GuardExits<Panel>, 'hasDraft' | 'pass'> & { isForChat?(input: Input): boolean };

/** The open panels. One that the user asked for goes on top, and the others wait their turn. */
export class Panels {
  /** Replaced whenever the panel in view may look different. */
  readonly shown = new Store<{ readonly panel?: Panel }>({});
  readonly guard: TypingGuard<Panel>;
  readonly #composer: Composer;
  #asked: Panel[] = [];
  #unasked: Panel[] = [];
  readonly #options = new WeakMap<Panel, PanelOptions>();

  constructor(composer: Composer) {
    this.guard = new TypingGuard({
      ...composer,
      ignoresEarlyKeys: (panel) => this.#options.get(panel)?.atStart === true,
      answer: (panel, input) => this.#give(panel, input),
    });
    this.#composer = composer;
    this.guard.shown.subscribe(() => {
      this.guard.shown.get()?.appeared?.();
      this.redraw();
    });
  }

  readonly redraw = (): void => this.shown.set({ panel: this.#asked.at(-1) ?? this.guard.shown.get() });

  route(input: Input): void {
    const panel = this.#asked.at(-1);
    if (panel) this.#give(panel, input);
    else if (this.#composer.isForChat?.(input)) this.#composer.pass(input);
    else this.guard.route(input);
  }

  /** Gives what the panel closes with. */
  show<Answer>(make: (close: (answer?: Answer) => void) => Panel, options: PanelOptions = {}) {
    const { signal, unasked } = options;
    return new Promise<Answer | undefined>((resolve) => {
      if (signal?.aborted) return resolve(undefined);
      const close = (answer?: Answer) => {
        signal?.removeEventListener('abort', abort);
        // The key that closes a menu may repeat, and must not answer the prompt that waited behind it.
        if (!unasked && this.#unasked.length > 0) this.guard.returned();
        this.#asked = this.#asked.filter((one) => one !== panel);
        this.#unasked = this.#unasked.filter((one) => one !== panel);
        this.#changed();
        resolve(answer);
      };
      const abort = () => close();
      const panel = make(close);
      this.#options.set(panel, options);
      signal?.addEventListener('abort', abort);
      (unasked ? this.#unasked : this.#asked).push(panel);
      this.#changed();
    });
  }

  update(): void {
    const [next] = this.#asked.length > 0 ? [] : this.#unasked;
    this.guard.offer(next && this.#options.get(next)?.isReady?.() !== false ? next : undefined);
  }

  #changed(): void {
    this.update();
    this.redraw();
  }

  #give(panel: Panel, input: Input): void {
    panel.handle(input);
    this.redraw();
  }
}
