// sharp is given bytes and never a path. An SVG then has no base, and so cannot load anything that it refers to.
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import type { CellStyle, Stripe } from '../../terminal/drawing.ts';

const MAX_PIXELS = 100_000_000;
const RASTER = /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s;
const SVG = /^(?:\xef\xbb\xbf)?\s*(?=<).*<svg[\s>]/s;

interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Bounds {
  readonly columns: number;
  readonly rows: number;
}

export const isPdf = (bytes: Buffer) => bytes.toString('latin1', 0, 5) === '%PDF-';

async function loadSharp() {
  const { default: sharp } = await import('sharp');
  // Results are cached as stripes, and libvips would keep whole decoded pictures besides.
  sharp.cache(false);
  return sharp;
}

function broken(cause: unknown): never {
  const slow = cause instanceof Error && cause.message.includes('timeout');
  throw new Error(slow ? 'too slow to draw' : 'the picture is damaged', { cause });
}

/** The upright size, from the header alone. */
export async function measure(bytes: Buffer): Promise<Size> {
  const head = bytes.toString('latin1', 0, 8192);
  if (!RASTER.test(head) && !SVG.test(head)) throw new Error('not a PNG, JPEG, WebP, GIF, SVG or PDF picture');
  const sharp = await loadSharp();
  const { autoOrient: size } = await sharp(bytes, { limitInputPixels: false }).metadata().catch(broken);
  if (size.width * size.height > MAX_PIXELS) throw new Error('larger than 100 megapixels');
  return size;
}

/** RGBA, upright, and no larger than `room`. Of an animation, the first frame. */
async function draw(bytes: Buffer, size: Size, room: Size, patience: Patience): Promise<Size & { pixels: Buffer }> {
  const sharp = await loadSharp();
  const scale = Math.min(1, room.width / size.width, room.height / size.height);
  const width = Math.max(1, Math.round(size.width * scale));
  const height = Math.max(1, Math.round(size.height * scale));
  const drawRaster = () =>
    sharp(bytes, { autoOrient: true, failOn: 'error', limitInputPixels: MAX_PIXELS })
      .timeout({ seconds: Math.ceil(patience.timeoutMs / 1000) })
      .resize(width, height, { fit: 'fill' })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer();
  const isRaster = RASTER.test(bytes.toString('latin1', 0, 12));
  const pixels = await (isRaster ? drawRaster() : drawSvg(bytes, width, height, patience)).catch(broken);
  return { pixels, width, height };
}

/** A data URL for a page of either theme, so ink that would vanish on one of them gets a backing. */
export async function drawForPage(bytes: Buffer, size: Size, room: Size, patience: Patience): Promise<string> {
  const { pixels, width, height } = await draw(bytes, size, room, patience);
  const backing = backingFor(pixels, true) ?? backingFor(pixels, false);
  if (backing !== undefined) flatten(pixels, backing);
  const sharp = await loadSharp();
  const webp = await sharp(pixels, { raw: { width, height, channels: 4 } })
    .webp({ quality: 92, effort: 2 })
    .toBuffer();
  return `data:image/webp;base64,${webp.toString('base64')}`;
}

/** The picture in the top left corner of its cells, whose remainder is transparent. */
export async function cutStripes(
  bytes: Buffer,
  size: Size,
  bounds: Bounds,
  cell: CellStyle,
  patience: Patience,
): Promise<Stripe[]> {
  const sharp = await loadSharp();
  const room = { width: bounds.columns * cell.width, height: bounds.rows * cell.height };
  const { pixels, width, height } = await draw(bytes, size, room, patience);
  const backing = backingFor(pixels, brightness(...cell.foreground) > 128);
  const columns = Math.ceil(width / cell.width);
  const stripes: Stripe[] = [];
  for (let top = 0; top < height; top += cell.height) {
    const lines = Math.min(cell.height, height - top);
    const band = pixels.subarray(top * width * 4, (top + lines) * width * 4);
    if (backing !== undefined) flatten(band, backing);
    const png = await sharp(band, { raw: { width, height: lines, channels: 4 } })
      .extend({ right: columns * cell.width - width, bottom: cell.height - lines, background: '#0000' })
      .png({ adaptiveFiltering: true })
      .toBuffer();
    stripes.push({ columns, png });
  }
  return stripes;
}

const brightness = (red = 0, green = 0, blue = 0) => 0.299 * red + 0.587 * green + 0.114 * blue;

/** The grey to put behind ink that would vanish on this background, such as a transparent plot's black axes. */
function backingFor(pixels: Buffer, onDark: boolean): number | undefined {
  let [inked, lost] = [0, 0];
  // A prime stride does not fall in step with a grid.
  for (let at = 0; at < pixels.length; at += 4 * 7) {
    if ((pixels[at + 3] ?? 0) < 128) continue;
    const level = brightness(pixels[at], pixels[at + 1], pixels[at + 2]);
    inked++;
    if (onDark ? level < 50 : level > 225) lost++;
  }
  if (lost <= inked / 4) return undefined;
  return onDark ? 255 : 32;
}

function flatten(pixels: Buffer, grey: number): void {
  for (let at = 0; at < pixels.length; at += 4) {
    const opacity = (pixels[at + 3] ?? 0) / 255;
    if (opacity === 1) continue;
    for (let channel = at; channel < at + 3; channel++)
      pixels[channel] = (pixels[channel] ?? 0) * opacity + grey * (1 - opacity);
    pixels[at + 3] = 255;
  }
}

// A few filters can keep the SVG renderer busy for hours, and nothing stops it but the end of its process.

export interface Patience {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** It keeps its own time, so it ends even when codexy has been killed. */
const PROGRAM = `
const [sharp, width, height, timeoutMs] = process.argv.slice(1);
setTimeout(() => process.kill(process.pid, 'SIGKILL'), Number(timeoutMs)).unref();
require('node:stream/consumers').buffer(process.stdin)
  .then((svg) => require(sharp)(svg).resize(Number(width), Number(height), { fit: 'fill' }).ensureAlpha().raw().toBuffer())
  .then((pixels) => process.stdout.write(pixels));`;

/** RGBA pixels. */
function drawSvg(svg: Buffer, width: number, height: number, { timeoutMs, signal }: Patience): Promise<Buffer> {
  const args = [createRequire(import.meta.url).resolve('sharp'), width, height, timeoutMs].map(String);
  const options = { encoding: 'buffer', maxBuffer: Infinity, signal } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, ['-e', PROGRAM, ...args], options, (error, pixels) => {
      if (!error) resolve(pixels);
      else reject(new Error(error.signal === 'SIGKILL' ? 'timeout' : 'failed', { cause: error }));
    });
    // A child that ends early closes the pipe, and its exit says why.
    child.stdin?.on('error', () => {}).end(svg);
  });
}
