import { setImmediate as nextTurn } from 'node:timers/promises';
import { applyPalette, quantize } from 'gifenc';
import { PNG } from 'pngjs';
import type { Display } from '../display.ts';
import type { Stripe } from '../drawing.ts';
import { type Encoder, framed } from './encoder.ts';

/** Opens a sixel whose unset pixels keep what is behind them. */
const START = '\x1bP0;1;q';
const BAND_HEIGHT = 6;
const NO_DOTS = 63;
const FLAT_RUN = 12;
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
    Array.from(this.#convert(stripe));
    return MAKE_ROOM + framed(this.#encoded.get(stripe) ?? '', stripe.columns);
  }

  async prepare(stripe: Stripe): Promise<void> {
    for (const _ of this.#convert(stripe)) await nextTurn();
  }

  /** Yields after each step. */
  *#convert(stripe: Stripe): Generator<void> {
    if (this.#encoded.has(stripe)) return;
    const { background, sixelColours } = this.#display;
    const { data, width, height } = PNG.sync.read(stripe.png);
    yield;
    const pixels = new Uint8Array(data);
    // Sixel has no partial transparency. Clear pixels stay unset, since its percentages cannot match the background.
    for (let at = 0; at < pixels.length; at += 4) {
      const alpha = data.readUInt8(at + 3) / 255;
      if (alpha === 1) continue;
      for (const [channel, behind] of background.entries()) {
        pixels[at + channel] = Math.round(data.readUInt8(at + channel) * alpha + behind * (1 - alpha));
      }
      pixels[at + 3] = 255;
    }
    const palette = quantize(pixels, sixelColours);
    yield;
    const indices = applyPalette(pixels, palette);
    keepFlatColours(pixels, indices, palette);
    const colourAt = (x: number, y: number) => (data[4 * (y * width + x) + 3] ? indices[y * width + x] : undefined);
    const colours = palette.map((rgb, at) => `#${at};2;${rgb.map((channel) => Math.round(channel / 2.55)).join(';')}`);
    const bands: string[] = [];
    for (let top = 0; top < height; top += BAND_HEIGHT) {
      yield;
      bands.push(band(width, (x, y) => colourAt(x, top + y)));
    }
    this.#encoded.set(stripe, `${START}"1;1;${width};${height}${colours.join('')}${bands.join('-')}\x1b\\`);
  }
}

/** Quantising shifts a flat colour differently in each stripe, which shows as bands. This puts it back. */
function keepFlatColours(pixels: Uint8Array, indices: Uint8Array, palette: number[][]): void {
  const words = new Uint32Array(pixels.buffer);
  let run = 0;
  for (let at = 1; at < words.length; at++) {
    run = words[at] === words[at - 1] ? run + 1 : 0;
    if (run === FLAT_RUN) palette[indices[at] ?? 0] = [...pixels.subarray(4 * at, 4 * at + 3)];
  }
}

/** Six rows of pixels: a pass for each colour, in which a character holds the dots of one column. */
function band(width: number, colourAt: (x: number, y: number) => number | undefined): string {
  const passes = new Map<number, Buffer>();
  for (let y = 0; y < BAND_HEIGHT; y++) {
    for (let x = 0; x < width; x++) {
      const colour = colourAt(x, y);
      if (colour === undefined) continue;
      const pass = passes.get(colour) ?? Buffer.alloc(width, NO_DOTS);
      pass[x] = (pass[x] ?? NO_DOTS) + (1 << y);
      passes.set(colour, pass);
    }
  }
  const packed = (pass: Buffer) =>
    pass.toString('latin1').replace(/(.)\1{3,}/g, (run, dots) => `!${run.length}${dots}`);
  return Array.from(passes, ([colour, pass]) => `#${colour}${packed(pass)}`).join('$');
}
