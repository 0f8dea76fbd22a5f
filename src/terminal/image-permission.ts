import { Store, type Unsubscribe } from '../base/store.ts';
import type { Flush } from './flush.ts';
import { MARKER_RUN } from './markers.ts';
import { afterFirstImage } from './protocols/iterm2.ts';
import type { Screen } from './screen.ts';

interface Terminal {
  readonly flush: Flush;
  readonly screen: Screen;
  asksPermission(): boolean;
  roundTrip(): Promise<void>;
}

/**
 * Some terminals ask the user before they show an image. The first is sent alone, with a query behind it that the
 * terminal answers only once its dialog has closed.
 */
export class ImagePermission {
  readonly #stage = new Store<'unasked' | 'asked' | 'answered'>('unasked');
  readonly #terminal: Terminal;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  subscribe(listener: () => void): Unsubscribe {
    return this.#stage.subscribe(listener);
  }

  /** Whether the images in these rows must wait until the subscribers are called. The first image raises the question. */
  holds(rows: readonly string[]): boolean {
    if (!this.#terminal.asksPermission() || this.#stage.get() === 'answered') return false;
    const [markers] = rows.join('\n').match(MARKER_RUN) ?? [];
    if (markers && this.#stage.get() === 'unasked') void this.#ask(markers);
    return markers !== undefined;
  }

  async #ask(markers: string): Promise<void> {
    const { flush, screen } = this.#terminal;
    const images = flush.encode(markers);
    screen.flash(images.slice(0, afterFirstImage(images)));
    flush.markers.pinned = true;
    this.#stage.set('asked');
    await this.#terminal.roundTrip();
    flush.markers.pinned = false;
    this.#stage.set('answered');
  }
}
