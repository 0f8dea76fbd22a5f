import { PNG } from 'pngjs';
import { reduce } from 'sixel/lib/Quantizer.js';
import { FINALIZER, introducer, sixelEncode } from 'sixel/lib/SixelEncoder.js';
import type { Display } from '../display.ts';
import type { Stripe } from '../drawing.ts';
import { type Encoder, framed } from './encoder.ts';

const KEEP_UNSET_PIXELS = 1;
/** Down and up again. On the window's last row a sixel would scroll by itself, under the saved cursor. */
const MAKE_ROOM = '\x1bD\x1bM';

/** Sixel. The terminal does not scale it, so a stripe must have been made for the real size of the cells. */
export class SixelEncoder implements Encoder {
  readonly #display: Display;
  readonly #encoded = new WeakMap<Stripe, string>();

  constructor(display: Display) {
    this.#display = display;
  }

  encode(stripe: Stripe): string {
    const image = this.#encoded.get(stripe) ?? this.#convert(stripe);
    this.#encoded.set(stripe, image);
    return MAKE_ROOM + framed(image, stripe.columns);
  }

  #convert({ png }: Stripe): string {
    const { background, sixelColours } = this.#display;
    const { data, width, height } = PNG.sync.read(png);
    const pixels = new Uint8Array(data);
    const words = new Uint32Array(pixels.buffer);
    // Sixel has no partial transparency. Clear pixels stay unset, since its percentages cannot match the background.
    for (let at = 0; at < pixels.length; at += 4) {
      const alpha = data.readUInt8(at + 3) / 255;
      if (alpha === 1) continue;
      for (const [channel, behind] of background.entries()) {
        pixels[at + channel] = Math.round(data.readUInt8(at + channel) * alpha + behind * (1 - alpha));
      }
      pixels[at + 3] = 255;
    }
    let palette = [...new Set(words)];
    if (palette.length > sixelColours) {
      const reduced = reduce(pixels, width, sixelColours);
      palette = reduced.palette;
      words.set(Array.from(reduced.indices, (index) => palette[index] ?? 0));
    }
    for (let at = 0; at < words.length; at++) if (data[4 * at + 3] === 0) words[at] = 0;
    // The encoder puts line feeds between bands, which would split the row for a program that reads lines.
    const bands = sixelEncode(pixels, width, height, palette).replaceAll('\n', '');
    return introducer(KEEP_UNSET_PIXELS) + bands + FINALIZER;
  }
}
