import type { CellStyle, Stripe } from '../terminal/drawing.ts';

/** Ink coverage, one byte for each pixel. */
export interface Mask {
  readonly width: number;
  readonly coverage: Uint8Array;
}

/** A part of a mask: its corner in pixels and its size in cells. */
export interface Region {
  readonly left: number;
  readonly top: number;
  readonly columns: number;
  readonly rows: number;
}

export async function loadSharp() {
  const { default: sharp } = await import('sharp');
  // Its cache goes by file name and would hold every sheet open.
  sharp.cache(false);
  return sharp;
}

/** Reads the alpha channel of an image that was drawn `oversampling` times too large. */
export async function readMask(file: string, width: number, height: number, oversampling: number): Promise<Mask> {
  const sharp = await loadSharp();
  const large = { width: width * oversampling, height: height * oversampling };
  const alpha = await sharp(file)
    .extract({ left: 0, top: 0, ...large })
    .extractChannel('alpha')
    .raw()
    .toBuffer();
  if (oversampling === 1) return { width, coverage: alpha };
  // A second pass, because sharp resizes all four channels before it extracts one.
  const coverage = await sharp(alpha, { raw: { ...large, channels: 1 } })
    .resize(width, height, { fit: 'fill', kernel: 'lanczos2' })
    .toColourspace('b-w')
    .raw()
    .toBuffer();
  return { width, coverage };
}

/** Paints regions of a mask in the text's colour and cuts them into rows. */
export class StripeCutter {
  readonly #cell: CellStyle;
  /** The RGBA pixel for each coverage. */
  readonly #ink = new Uint32Array(256);

  constructor(cell: CellStyle) {
    this.#cell = cell;
    const [red, green, blue] = cell.foreground;
    // Math fonts have hairlines under a pixel wide, and terminals blend without gamma, which dims light ink most.
    const gamma = 0.299 * red + 0.587 * green + 0.114 * blue > 128 ? 0.62 : 0.72;
    const bytes = new Uint8Array(this.#ink.buffer);
    for (let coverage = 0; coverage < 256; coverage++) {
      // The faintest coverage is the resampler's halo.
      const strength = Math.min(1, Math.max(0, (coverage - 6) / 230));
      bytes.set([red, green, blue, Math.round(255 * strength ** gamma)], coverage * 4);
    }
  }

  async cut(mask: Mask, { left, top, columns, rows }: Region): Promise<Stripe[]> {
    const sharp = await loadSharp();
    const raw = { width: columns * this.#cell.width, height: this.#cell.height, channels: 4 } as const;
    const stripes: Stripe[] = [];
    for (let row = 0; row < rows; row++) {
      const pixels = this.#paint(mask, left, top + row * raw.height, raw.width);
      stripes.push({ columns, png: await sharp(pixels, { raw }).png().toBuffer() });
    }
    return stripes;
  }

  #paint(mask: Mask, left: number, top: number, width: number): Uint8Array {
    const pixels = new Uint32Array(width * this.#cell.height);
    for (let y = 0, to = 0; y < this.#cell.height; y++) {
      const from = (top + y) * mask.width + left;
      for (let x = 0; x < width; x++) pixels[to++] = this.#ink[mask.coverage[from + x] ?? 0] ?? 0;
    }
    return new Uint8Array(pixels.buffer);
  }
}
