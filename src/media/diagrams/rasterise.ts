// sharp is given bytes and never a path. An SVG then has no base, and so cannot load anything that it refers to.
import sharp from 'sharp';
import type { CellStyle } from '../../terminal/drawing.ts';
import { MAX_SIDE } from '../fit.ts';
import { cutPixels } from '../stripes.ts';
import { type Figure, FONTS, TEXT_SIZE, themed } from './figure.ts';
import type { TerminalAnswer, TerminalJob } from './jobs.ts';

type Canvas = NonNullable<TerminalJob['canvas']>;

/** A monospace letter is 0.6 em wide, so this is just under the terminal's own type. */
const EM_IN_COLUMNS = 1.6;
const SHRINK = { beforeTurning: 0.66, atMost: 0.5 };
/** The cells leave most marker codes free for the rest of a frame. */
const LARGEST = { columns: 200, rows: 200, cells: 16_000 };
/** Its width in ems is that of the faces which the libraries measure. */
const SAMPLE = { text: 'Mind the quick brown fox', ems: 11 };

const naturalScale = (cell: CellStyle) => (EM_IN_COLUMNS * cell.width) / TEXT_SIZE;
const roomColumns = (maxColumns: number, cell: CellStyle) =>
  Math.min(maxColumns, LARGEST.columns, Math.floor(MAX_SIDE / cell.width));

/** The widest figure that is still easy to read. */
export function comfortableWidth(maxColumns: number, cell: CellStyle): number {
  return (roomColumns(maxColumns, cell) * cell.width) / (naturalScale(cell) * SHRINK.beforeTurning);
}

/** Sizes a figure by its text, and shrinks it only as far as it can be read. */
export async function rasterise(
  figure: Figure,
  maxColumns: number,
  { cell, background }: Canvas,
): Promise<TerminalAnswer['image']> {
  const room = roomColumns(maxColumns, cell);
  const least = naturalScale(cell) * SHRINK.atMost;
  const byWidth = (room * cell.width) / figure.width;
  if (byWidth < least) throw new Error(`The diagram is too wide to read in ${room} columns.`);
  const byHeight = (LARGEST.rows * cell.height) / figure.height;
  const byArea = Math.sqrt((LARGEST.cells * cell.width * cell.height) / (figure.width * figure.height));
  const scale = Math.min(naturalScale(cell), byWidth, byHeight, byArea);
  if (scale < least) throw new Error('The diagram is too large to draw.');

  const [width = 1, height = 1] = [figure.width, figure.height].map((side) => Math.max(1, Math.round(side * scale)));
  const [columns, rows] = [Math.ceil(width / cell.width), Math.ceil(height / cell.height)];
  const svg = themed(await withFittingText(figure), { foreground: cell.foreground, background }, scale);
  const pixels = await sharp(Buffer.from(svg))
    .extend({ right: columns * cell.width - width, bottom: rows * cell.height - height, background: '#0000' })
    .raw()
    .toBuffer();
  return { columns, pngs: cutPixels(pixels, columns, cell).map(({ png }) => png.toString('base64')) };
}

let sampleEms: Promise<number> | undefined;

/** Where those faces are missing, the system's stand-in is usually wider, and its labels would leave their boxes. */
async function withFittingText(figure: Figure): Promise<Figure> {
  sampleEms ??= measureSample();
  const factor = SAMPLE.ems / (await sampleEms);
  if (factor > 0.97) return figure;
  const svg = figure.svg.replace(/<[a-z][^>]*>/g, (tag) =>
    tag.replace(/(font-size(?:="|: ?))([\d.]+)(?=px|[";])/g, (_, name, size) => name + (size * factor).toFixed(2)),
  );
  return { ...figure, svg };
}

async function measureSample(): Promise<number> {
  const text = `<text y="40" font-size="40" font-family="${FONTS}">${SAMPLE.text}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="60">${text}</svg>`;
  const { info } = await sharp(Buffer.from(svg)).trim().raw().toBuffer({ resolveWithObject: true });
  return info.width / 40;
}
