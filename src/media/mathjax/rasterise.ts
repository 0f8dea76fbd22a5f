import sharp from 'sharp';
import type { CellStyle, Stripe } from '../../terminal/drawing.ts';
import type { Fit } from '../fit.ts';
import { StripeCutter } from '../stripes.ts';
import type { Figure } from './figure.ts';

const PROBE_SIDE = 96;
/** Code points that no font has. A missing character's box shows four digits or six. */
const UNASSIGNED = { short: 0x378, long: 0x4fff0 };
/** Fonts cover whole scripts, so one character answers for its neighbours. */
const BLOCK_BITS = 7;
const blockHasFont = new Map<number, boolean>();

// No image is drawn twice, and each is too small to share between threads.
sharp.cache(false);
sharp.concurrency(1);

export async function rasterise({ shapes, coloured }: Figure, fit: Fit, cell: CellStyle): Promise<Stripe[]> {
  const width = fit.columns * cell.width;
  const matrix = [fit.emX / 1000, 0, 0, fit.emY / 1000, fit.x, fit.y];
  const placed = `<g color="rgb(${cell.foreground})" transform="matrix(${matrix})">${shapes}</g>`;
  const pixels = await pixelsOf(placed, width, fit.rows * cell.height);
  const line = (y: number) => pixels.subarray(y * width * 4, (y + 1) * width * 4);
  const cutter = new StripeCutter(cell);
  const region = { left: 0, top: 0, columns: fit.columns };
  return Array.from({ length: fit.rows }, (_, row) =>
    coloured ? cutter.cutInColour(line, fit.columns, row) : cutter.cut({ line, oversampling: 1 }, region, row),
  );
}

/** A character that would be drawn as a box of hex digits, or an emoji, which would be a blot. */
export async function characterWithoutFont(text: string): Promise<string | undefined> {
  for (const character of text.replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, '')) {
    if (/\p{Emoji_Presentation}/u.test(character)) return character;
    const code = character.codePointAt(0) ?? 0;
    const block = code >> BLOCK_BITS;
    if (!blockHasFont.has(block)) {
      const missing = await inkBounds(code > 0xffff ? UNASSIGNED.long : UNASSIGNED.short);
      blockHasFont.set(block, (await inkBounds(code)) !== missing);
    }
    if (!blockHasFont.get(block)) return character;
  }
  return undefined;
}

async function inkBounds(code: number): Promise<string> {
  const text = `<text x="8" y="72" font-size="64" font-family="serif">&#${code};</text>`;
  const pixels = await pixelsOf(text, PROBE_SIDE, PROBE_SIDE);
  const inked = Array.from({ length: PROBE_SIDE ** 2 }, (_, at) => at).filter((at) => pixels[at * 4 + 3]);
  return `${inked[0]} ${inked.at(-1)}`;
}

function pixelsOf(shapes: string, width: number, height: number): Promise<Buffer> {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${shapes}</svg>`;
  return sharp(Buffer.from(svg)).raw().toBuffer();
}
