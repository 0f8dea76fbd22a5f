import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { MathJaxEngine } from '../../src/media/mathjax/mathjax-engine.ts';
import { Media } from '../../src/media/media.ts';
import { MarkerTable } from '../../src/terminal/markers.ts';
import { findProgram } from '../support/needs.ts';
import { makeScratch } from '../support/scratch.ts';

export const CELL = { width: 10, height: 20, foreground: [200, 100, 50] };
export const inline = (tex) => ({ tex, display: false });
export const display = (tex) => ({ tex, display: true });

/** A folder that lasts for the running test. */
export function scratchFolder() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return scratch.path;
}

/** A Media that lasts for the running test. `draw` waits for a formula and gives its stripes too. */
export function openMedia(home, { cell = CELL, env = {} } = {}) {
  const markers = new MarkerTable();
  const media = new Media({ cell, markers, env: { PATH: process.env.PATH, CODEXY_HOME: home, ...env } });
  onTestFinished(() => media.close());
  const draw = async (formula, maxColumns = 80) => {
    await media.outcome(formula, maxColumns);
    const drawing = media.formula(formula, maxColumns);
    if (drawing === 'text') return drawing;
    return { ...drawing, stripes: drawing.rows.map((row) => markers.resolve(row)[0].stripe) };
  };
  return { media, markers, draw };
}

/** The decoded stripes, stacked, with the first and last line that has solid ink. */
export async function pixelsOf({ stripes }) {
  const decoded = await Promise.all(stripes.map(({ png }) => sharp(png).raw().toBuffer({ resolveWithObject: true })));
  const data = Buffer.concat(decoded.map((stripe) => stripe.data));
  const { width } = decoded[0].info;
  const height = data.length / 4 / width;
  const inked = Array.from({ length: height }, (_, y) =>
    data.subarray(y * width * 4, (y + 1) * width * 4).some((value, at) => at % 4 === 3 && value > 128),
  );
  return { data, width, height, inked, top: inked.indexOf(true), bottom: inked.lastIndexOf(true) };
}

/** A PATH whose pdflatex notes the id of each process that it becomes. */
export function watchedTex(folder) {
  const [bin, log] = [join(folder, 'bin'), join(folder, 'pids')];
  mkdirSync(bin);
  writeFileSync(log, '');
  writeFileSync(join(bin, 'pdflatex'), `#!/bin/sh\necho $$ >> '${log}'\nexec '${findProgram('pdflatex')}' "$@"\n`);
  chmodSync(join(bin, 'pdflatex'), 0o755);
  symlinkSync(findProgram('pdftocairo'), join(bin, 'pdftocairo'));
  return { PATH: bin, pids: () => readFileSync(log, 'utf8').split('\n').filter(Boolean).map(Number) };
}

/** Typesets inline formulas with a MathJax that lasts for the running test. */
export function openMathJax({ env = { HOME: scratchFolder() }, caps = undefined } = {}) {
  const engine = new MathJaxEngine({ cell: CELL, env, caps });
  onTestFinished(() => engine.close());
  return (...sources) => engine.typeset(sources.map((tex) => ({ ...inline(tex), maxColumns: 80 })));
}
