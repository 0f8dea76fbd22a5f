import type { Stripe } from './drawing.ts';
import { MARKER_RUN, MarkerTable } from './markers.ts';
import { unstyled } from './style.ts';

/** `plain` is for a pipe; `monochrome` keeps bold, underline and links, for NO_COLOR. */
export type Styling = 'colour' | 'monochrome' | 'plain';

const COLOUR = /\x1b\[(?:[34]\d|9[0-7]|10[0-7])(?:;[\d;]+)?m/g;

/** The last step before the terminal, and the only source of image escapes: it swaps registered markers for them. */
export class Flush {
  readonly markers = new MarkerTable();
  readonly #styling: Styling;

  constructor(styling: Styling) {
    this.#styling = styling;
  }

  /** The bytes for a laid-out row. */
  encode(row: string): string {
    return this.#restyle(row).replace(MARKER_RUN, (markers) =>
      this.markers
        .resolve(markers)
        // Layout keeps a stripe whole. A cut one is left blank, since the terminal would squeeze it into the cells.
        .map(({ stripe, columns }) => (stripe?.columns === columns ? inlineImage(stripe) : ' '.repeat(columns)))
        .join(''),
    );
  }

  #restyle(row: string): string {
    if (this.#styling === 'colour') return row;
    return this.#styling === 'plain' ? unstyled(row) : row.replace(COLOUR, '');
  }
}

/** Terminals disagree on where an image leaves the cursor, so it is saved, restored and then moved by hand. */
function inlineImage({ columns, png }: Stripe): string {
  const options = `inline=1;size=${png.length};width=${columns};height=1;preserveAspectRatio=0;doNotMoveCursor=1`;
  return `\x1b[${columns}X\x1b7\x1b]1337;File=${options}:${png.toString('base64')}\x07\x1b8\x1b[${columns}C`;
}
