import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CellStyle, Formula } from '../../terminal/drawing.ts';
import type { Box } from '../fit.ts';
import type { Raster } from '../stripes.ts';
import { CappedProcess, type Caps } from './capped-process.ts';
import { TEX_ENV, texFailure } from './format.ts';
import type { Sheet, Slot } from './sheet.ts';

const TEX_CAPS: Caps = { cpuSeconds: 3, wallMs: 20_000, fileBytes: 32 << 20 };
const RASTER_CAPS: Caps = { cpuSeconds: 10, wallMs: 30_000, fileBytes: 256 << 20 };
/** The preamble's ten points, in TeX's scaled points and in PDF units. One PDF unit is one pixel of the sheet. */
const EM_SP = 10 * 65536;
const EM_BP = (10 * 72) / 72.27;
/** Box registers from here on are free. */
const FIRST_BOX = 1000;
const BOX_REPORT = /^codexy:box (-?\d+) (-?\d+) (-?\d+)\n/gm;

export interface RunOptions {
  readonly pdflatex: string;
  readonly pdftocairo: string;
  readonly format: string;
  readonly folder: string;
  readonly cell: CellStyle;
  readonly caps?: Caps;
  /** White rubs ink out, which is how TikZ draws a double line or a label on its arrow. */
  readonly erases?: boolean;
}

export interface Setting extends Formula {
  readonly index: number;
  /** Breaks the formula into lines of this many ems. */
  readonly wrapAt?: number;
}

/** A run that ended early. */
export class RunFailure extends Error {
  /** `start` blames the format and `rasteriser` pdftocairo. `cap` may be the sum of several formulas. */
  readonly kind: 'start' | 'rasteriser' | 'error' | 'cap';
  /** The index of the formula that TeX was working on. */
  readonly culprit?: number;

  constructor(message: string, kind: RunFailure['kind'], culprit?: number) {
    super(message);
    this.kind = kind;
    this.culprit = culprit;
  }
}

/**
 * A TeX and a pdftocairo that start before there is work, and serve one batch. TeX first reports each formula's
 * box; the caller then says where each goes, so it is rasterised at its final size with its baseline on a pixel.
 * What is given to it must have passed the allowlist.
 */
export class TexRun {
  readonly folder: string;
  readonly #cell: CellStyle;
  readonly #oversampling: 1 | 2;
  readonly #erases: boolean;
  readonly #tex: CappedProcess;
  readonly #raster: CappedProcess;

  constructor({ pdflatex, pdftocairo, format, folder, cell, caps = TEX_CAPS, erases = false }: RunOptions) {
    this.#erases = erases;
    this.folder = folder;
    this.#cell = cell;
    // Cairo puts each glyph on a whole pixel, which spoils the spacing of small text.
    this.#oversampling = cell.height < 28 ? 2 : 1;
    const flags = ['-interaction=scrollmode', '-no-shell-escape', '-halt-on-error'];
    const texArgs = [`-fmt=${format}`, '-jobname=sheet', ...flags, '\\codexystart'];
    this.#tex = new CappedProcess(pdflatex, texArgs, folder, caps, TEX_ENV);
    const rasterArgs = [
      '-tiff',
      '-tiffcompression',
      'none',
      '-transp',
      '-singlefile',
      '-r',
      `${72 * this.#oversampling}`,
      '-',
      'sheet',
    ];
    this.#raster = new CappedProcess(pdftocairo, rasterArgs, folder, RASTER_CAPS);
  }

  get waiting(): boolean {
    return !this.#tex.ended && !this.#raster.ended;
  }

  /** Typesets formulas and gives their boxes, in order. */
  async measure(settings: readonly Setting[]): Promise<Box[]> {
    if (settings.length === 0) return [];
    const tex = this.#tex;
    tex.begin();
    const from = tex.output.length;
    tex.write(settings.map(settingLine).join(''));
    await tex.until((output) => boxesIn(output.slice(from)).length >= settings.length);
    const boxes = boxesIn(tex.output.slice(from));
    if (boxes.length >= settings.length) return boxes;
    const kind = !tex.output.includes('codexy:ready') ? 'start' : tex.killedFor ? 'cap' : 'error';
    throw new RunFailure(texFailure(tex), kind, settings[boxes.length]?.index);
  }

  /** Draws the measured formulas, which ends both processes. */
  async draw(sheet: Sheet): Promise<Raster> {
    const places = sheet.slots.map((slot) => this.#placeLine(slot, sheet)).join('');
    if (!(await this.#tex.finish(`\\setbox0\\hbox{%\n${places}}\\codexysheet{${sheet.width}}{${sheet.height}}\n`))) {
      throw new RunFailure(texFailure(this.#tex), 'error');
    }
    if (this.#raster.ended) throw new RunFailure('pdftocairo does not run, or cannot write TIFF.', 'rasteriser');
    if (!(await this.#raster.finish(await readFile(join(this.folder, 'sheet.pdf'))))) {
      throw new RunFailure(`pdftocairo ${this.#raster.killedFor ?? 'failed'}.`, 'error');
    }
    const line = tiffLines(await readFile(join(this.folder, 'sheet.tif')));
    return { line: this.#erases ? (y) => withoutWhite(line(y)) : line, oversampling: this.#oversampling };
  }

  async stop(): Promise<void> {
    await Promise.all([this.#tex.kill(), this.#raster.kill()]);
  }

  /** The clip keeps ink that leaves its box, as `\llap` makes, off the neighbours. */
  #placeLine(slot: Slot, sheet: Sheet): string {
    const [width, height] = [slot.columns * this.#cell.width, slot.rows * this.#cell.height];
    const top = sheet.height - slot.top;
    const clip = `${slot.left} ${top - height} ${width} ${height} re W n`;
    const matrix = [slot.emX / EM_BP, 0, 0, slot.emY / EM_BP, slot.left + slot.x, top - slot.y];
    return `\\codexyplace{${FIRST_BOX + slot.index}}{${clip} ${matrix.map((n) => n.toFixed(4)).join(' ')} cm}%\n`;
  }
}

/** Colours come multiplied by the alpha, so the red is how much of the alpha is white. */
function withoutWhite(pixels: Uint8Array): Uint8Array {
  return pixels.map((value, at) => (at % 4 === 3 ? Math.max(0, value - (pixels[at - 3] ?? 0)) : value));
}

function settingLine({ tex, display, index, wrapAt }: Setting): string {
  const box = FIRST_BOX + index;
  const math = `${display ? '\\displaystyle' : '\\textstyle'} ${tex} `;
  const set = wrapAt ? `\\codexywrap{${box}}{${wrapAt.toFixed(2)}em}{${math}}` : `\\setbox${box}\\hbox{$${math}$}`;
  return `${set}\\codexymeasure{${box}}\n`;
}

function boxesIn(output: string): Box[] {
  // An error message quotes the formula, so nothing after its start is believed.
  const [reports = ''] = output.split(/^\*?!/m, 1);
  return Array.from(reports.matchAll(BOX_REPORT), ([, width, height, depth]) => ({
    width: Number(width) / EM_SP,
    height: Number(height) / EM_SP,
    depth: Number(depth) / EM_SP,
  }));
}

const TAG = { width: 256, height: 257, compression: 259, stripOffsets: 273, samples: 277, rowsPerStrip: 278 };
const SHORT = 3;

/** The lines of the uncompressed RGBA TIFF that pdftocairo writes, as views of the file with nothing copied. */
function tiffLines(file: Buffer): (y: number) => Uint8Array {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const little = file.toString('latin1', 0, 2) === 'II';
  const directory = view.getUint32(4, little);
  const fields = new Map<number, number>();
  for (let index = 0; index < view.getUint16(directory, little); index++) {
    const field = directory + 2 + index * 12;
    fields.set(view.getUint16(field, little), field);
  }

  const read = (tag: number, index = 0): number => {
    const field = fields.get(tag);
    if (field === undefined) throw new Error('pdftocairo wrote an incomplete TIFF.');
    const size = view.getUint16(field + 2, little) === SHORT ? 2 : 4;
    const inline = view.getUint32(field + 4, little) * size <= 4;
    const at = (inline ? field + 8 : view.getUint32(field + 8, little)) + index * size;
    return size === 2 ? view.getUint16(at, little) : view.getUint32(at, little);
  };

  if (read(TAG.compression) !== 1 || read(TAG.samples) !== 4) throw new Error('pdftocairo wrote an unexpected TIFF.');
  const lineBytes = read(TAG.width) * 4;
  const rowsPerStrip = read(TAG.rowsPerStrip);
  const lines = Array.from({ length: read(TAG.height) }, (_, y) => {
    const start = read(TAG.stripOffsets, Math.floor(y / rowsPerStrip)) + (y % rowsPerStrip) * lineBytes;
    return file.subarray(start, start + lineBytes);
  });
  return (y) => lines[y] ?? new Uint8Array();
}
