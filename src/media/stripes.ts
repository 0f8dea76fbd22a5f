import { crc32, deflateSync } from 'node:zlib';
import type { CellStyle, Stripe } from '../terminal/drawing.ts';

/** Uncompressed RGBA pixels, of which only the alpha counts. */
export interface Raster {
  /** The bytes of one line of pixels. */
  line(y: number): Uint8Array;
  /** Raster pixels for each device pixel, across and down. */
  readonly oversampling: 1 | 2;
}

/** A part of a raster: its corner in device pixels and its width in cells. */
export interface Region {
  readonly left: number;
  readonly top: number;
  readonly columns: number;
}

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const END = chunk('IEND', Buffer.alloc(0));
/** Shades of ink. More cannot be told apart, and each costs four bytes in every stripe. */
const SHADES = 32;

/**
 * Paints regions of a raster in the text's colour and cuts them into rows. A stripe is a palette PNG whose
 * indices are ink coverage, written here because an image library's cost per call is many times the work itself.
 */
export class StripeCutter {
  readonly #cell: CellStyle;
  readonly #opacities: Buffer;
  readonly #palette: Buffer;

  constructor(cell: CellStyle) {
    this.#cell = cell;
    const [red, green, blue] = cell.foreground;
    // Math fonts have hairlines under a pixel wide, and terminals blend without gamma, which dims light ink most.
    const gamma = 0.299 * red + 0.587 * green + 0.114 * blue > 128 ? 0.62 : 0.72;
    const opacity = (shade: number) => Math.round(255 * Math.min(1, (1.1 * shade) / (SHADES - 1)) ** gamma);
    this.#opacities = Buffer.from(Array.from({ length: SHADES }, (_, shade) => opacity(shade)));
    this.#palette = Buffer.concat([
      chunk('PLTE', Buffer.alloc(SHADES * 3, Buffer.from(cell.foreground))),
      chunk('tRNS', this.#opacities),
    ]);
  }

  cut(raster: Raster, { left, top, columns }: Region, row: number): Stripe {
    const { height } = this.#cell;
    const width = columns * this.#cell.width;
    // Each line starts with its filter type, which stays 0.
    const lines = Buffer.alloc((width + 1) * height);
    for (let y = 0; y < height; y++) {
      shade(raster, left, top + row * height + y, lines.subarray(y * (width + 1) + 1, (y + 1) * (width + 1)));
    }
    return { columns, png: encode(width, height, lines, this.#palette) };
  }

  /** For ink with colours of its own. `line` gives RGBA pixels that are just `columns` wide. */
  cutInColour(line: Raster['line'], columns: number, row: number): Stripe {
    const { height } = this.#cell;
    const width = columns * this.#cell.width;
    const lines = Buffer.alloc((width * 4 + 1) * height);
    for (let y = 0; y < height; y++) {
      const pixels = line(row * height + y).map((value, at) =>
        at % 4 === 3 ? (this.#opacities[(value * SHADES) >> 8] ?? 0) : value,
      );
      lines.set(pixels, y * (width * 4 + 1) + 1);
    }
    return { columns, png: encode(width, height, lines) };
  }
}

/** Cuts RGBA pixels, which fill whole cells, just as they are. */
export function cutPixels(pixels: Buffer, columns: number, cell: CellStyle): Stripe[] {
  const width = columns * cell.width;
  const lineBytes = width * 4;
  return Array.from({ length: pixels.length / lineBytes / cell.height }, (_, row) => {
    const lines = Buffer.alloc((lineBytes + 1) * cell.height);
    for (let y = 0; y < cell.height; y++) {
      const from = (row * cell.height + y) * lineBytes;
      pixels.copy(lines, y * (lineBytes + 1) + 1, from, from + lineBytes);
    }
    return { columns, png: encode(width, cell.height, lines) };
  });
}

/** Without a palette, the lines are RGBA. */
function encode(width: number, height: number, lines: Buffer, palette?: Buffer): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, /* bits */ 8, /* colour type */ palette ? 3 : 6, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const data = chunk('IDAT', deflateSync(lines, { level: 3 }));
  const chunks = [SIGNATURE, chunk('IHDR', header), ...(palette ? [palette] : []), data, END];
  // Its own allocation, since a slice of Node's shared pool would keep the whole pool alive in the cache.
  const png = Buffer.allocUnsafeSlow(chunks.reduce((sum, { length }) => sum + length, 0));
  Buffer.concat(chunks).copy(png);
  return png;
}

/** Fills `shades` from one line of device pixels. Without oversampling, the four samples are the same one. */
function shade({ line, oversampling }: Raster, left: number, y: number, shades: Uint8Array): void {
  const upper = line(y * oversampling);
  const lower = line((y + 1) * oversampling - 1);
  const step = 4 * oversampling;
  for (let x = 0, first = left * step + 3; x < shades.length; x++, first += step) {
    const last = first + step - 4;
    const sum = (upper[first] ?? 0) + (upper[last] ?? 0) + (lower[first] ?? 0) + (lower[last] ?? 0);
    shades[x] = (sum * SHADES) >> 10;
  }
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.allocUnsafe(data.length + 12);
  bytes.writeUInt32BE(data.length, 0);
  bytes.write(type, 4, 'latin1');
  data.copy(bytes, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), data.length + 8);
  return bytes;
}
