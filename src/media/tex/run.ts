import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CellStyle, Formula } from '../../terminal/drawing.ts';
import type { Box } from '../fit.ts';
import type { Raster } from '../stripes.ts';
import { CappedProcess, type Caps } from './capped-process.ts';
import { TEX_ENV, TEX_FLAGS, texFailure } from './format.ts';
import type { Sheet, Slot } from './sheet.ts';
import { tiffLines } from './tiff.ts';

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
  readonly #tex: CappedProcess;
  readonly #raster: CappedProcess;

  constructor({ pdflatex, pdftocairo, format, folder, cell, caps = TEX_CAPS }: RunOptions) {
    this.folder = folder;
    this.#cell = cell;
    // Cairo puts each glyph on a whole pixel, which spoils the spacing of small text.
    this.#oversampling = cell.height < 28 ? 2 : 1;
    const texArgs = [`-fmt=${format}`, '-jobname=sheet', '-interaction=scrollmode', ...TEX_FLAGS, '\\codexystart'];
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
    return { line: tiffLines(await readFile(join(this.folder, 'sheet.tif'))), oversampling: this.#oversampling };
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
