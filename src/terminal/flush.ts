import type { Display, Styling } from './display.ts';
import type { Stripe } from './drawing.ts';
import { MARKER_RUN, MarkerTable } from './markers.ts';
import type { Encoder } from './protocols/encoder.ts';
import { ITERM2 } from './protocols/iterm2.ts';
import { ROW_MARK, TURN_START } from './row-marks.ts';
import { unstyled } from './style.ts';
import { applyTints } from './tints.ts';

const COLOUR = /\x1b\[(?:[34]\d|9[0-7]|10[0-7])(?:;[\d;]+)?m/g;

/** iTerm2's keys for the previous and the next mark then jump between turns. */
const SET_MARK = '\x1b]1337;SetMark\x07';

/** The last step before the terminal, and the only source of image escapes: it swaps registered markers for them. */
export class Flush {
  readonly markers = new MarkerTable();
  readonly #styling: Styling;
  #encoder = ITERM2;
  #tints: Display['tints'];
  #marksTurns = false;

  constructor(styling: Styling) {
    this.#styling = styling;
  }

  /** Loads the display's protocol, and speaks it from then on. */
  async use(display: Display): Promise<void> {
    this.#tints = display.tints;
    this.#marksTurns = display.iterm !== undefined;
    this.#encoder = await encoderFor(display);
  }

  /** Makes a large stripe quick to encode, without holding up keys. */
  async prepare(stripe: Stripe): Promise<void> {
    await this.#encoder.prepare?.(stripe);
  }

  /** The bytes for a laid-out row. Colours go first, since an image's cells may need one. */
  encode(row: string, isSettled = false): string {
    const mark = isSettled && this.#marksTurns && row.includes(TURN_START) ? SET_MARK : '';
    const styled = mark + this.#restyle(row.replace(ROW_MARK, ''));
    return styled.replace(MARKER_RUN, (markers, at: number) =>
      this.markers
        .resolve(markers)
        // Layout keeps a stripe whole. A cut one is left blank, since the terminal would squeeze it into the cells.
        .map(({ stripe, columns }) =>
          stripe?.columns === columns ? this.#encoder.encode(stripe, styled.slice(0, at)) : ' '.repeat(columns),
        )
        .join(''),
    );
  }

  /** Says that the screen was wiped, which can drop the images that the terminal holds. */
  wiped(): void {
    this.#encoder.forget?.();
  }

  /** Says that the terminal has swapped in another screen. Call the result once the old one is back. */
  setAside(): () => void {
    const encoder = this.#encoder;
    const restore = encoder.setAside?.();
    return () => (encoder === this.#encoder ? restore?.() : this.wiped());
  }

  #restyle(row: string): string {
    if (this.#styling === 'colour') return applyTints(row, this.#tints);
    const untinted = applyTints(row, undefined);
    return this.#styling === 'plain' ? unstyled(untinted) : untinted.replace(COLOUR, '');
  }
}

async function encoderFor(display: Display): Promise<Encoder> {
  if (display.protocol === 'kitty') return new (await import('./protocols/kitty.ts')).KittyEncoder(display);
  if (display.protocol === 'sixel') return new (await import('./protocols/sixel.ts')).SixelEncoder(display);
  return ITERM2;
}
