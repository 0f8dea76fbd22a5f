import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findProgram, hasTex } from '../../../src/media/tex/programs.ts';
import { TexEngine } from '../../../src/media/tex/tex-engine.ts';
import { makeScratch } from '../../support/scratch.ts';
import { CELL } from '../open-media.ts';

const scratch = makeScratch();
afterAll(scratch.remove);

const FORMULAS = {
  plain: 'x^{2^n}+\\sum_i\\frac{a}{b}',
  script: '\\mathscr{A}',
  blackboard: '\\mathbb{R}',
  fraktur: '\\mathfrak{g}',
  symbol: 'a\\leqslant b',
  matrix: '\\begin{pmatrix}a\\end{pmatrix}',
  tools: 'a\\coloneqq b',
  bm: '\\bm{\\alpha}',
  bold: '\\mathbf{x}',
  italic: '\\mathit{x}',
  sans: '\\mathsf{x}',
  mono: '\\mathtt{x}',
  capitals: '\\textsc{x}',
};

/** Files, and the formulas that go when any one of them does. */
const COSTS = Object.entries({
  'amsmath.sty amstext.sty amsgen.sty amsbsy.sty amsopn.sty': ['matrix', 'tools'],
  'mathtools.sty mhsetup.sty calc.sty keyval.sty graphicx.sty graphics.sty trig.sty graphics.cfg pdftex.def': ['tools'],
  'amsfonts.sty': ['blackboard', 'fraktur', 'symbol'],
  'amssymb.sty umsa.fd msam10.tfm': ['symbol'],
  'umsb.fd msbm10.tfm': ['blackboard'],
  'ueuf.fd eufm10.tfm': ['fraktur'],
  'mathrsfs.sty ursfs.fd rsfs10.tfm rsfs10.pfb rsfs10.map': ['script'],
  'bm.sty cmmib10.tfm': ['bm'],
  'cmbx10.tfm': ['bold'],
  'cmti10.tfm': ['italic'],
  'cmss10.tfm': ['sans'],
  'cmtt10.tfm': ['mono'],
  'cmcsc10.tfm': ['capitals'],
  'cmmi6.tfm': ['plain'],
  'cmex7.tfm cmsy6.tfm cmr6.tfm cmbsy10.tfm cmbsy6.tfm cmbsy7.tfm omscmr.fd': [],
  // Small sizes that no formula here uses, and that need no stand-in.
  'rsfs5.tfm+rsfs7.tfm+eufm7.tfm+msam7.tfm+msbm7.tfm+cmmib6.tfm+cmmib7.tfm+cmbx6.tfm+cmbx7.tfm+cmti7.tfm+cmss8.tfm+cmtt8.tfm':
    [],
}).flatMap(([files, lost]) => files.split(' ').map((file) => [file, lost]));

const find = (...names) => execFileSync('kpsewhich', names, { encoding: 'utf8' }).trim().split('\n');

/** The packages and metrics that the preamble reads, and the outlines of those fonts. */
function listPieces() {
  const preamble = join(import.meta.dirname, '../../../tex/preamble.tex');
  try {
    const args = ['-ini', '-recorder', '-halt-on-error', '-no-mktex=tfm', '&pdflatex', preamble];
    execFileSync('pdflatex', args, { cwd: scratch.path, input: '' });
    find('rsfs10.pfb', 'mathtools.sty', 'bm.sty');
  } catch {
    return undefined;
  }
  const read = readFileSync(join(scratch.path, 'preamble.fls'), 'utf8').match(/(?<=^INPUT )\/.*/gm);
  const preloaded = ['cmr10', 'cmr7', 'cmmi10', 'cmmi7', 'cmsy10', 'cmsy7', 'cmex10'];
  const fonts = [...read.filter((path) => path.endsWith('.tfm')).map((path) => basename(path, '.tfm')), ...preloaded];
  const paths = [...read, ...find(...fonts.flatMap((font) => [`${font}.tfm`, `${font}.pfb`]))];
  return new Map(paths.map((path) => [basename(path), path]));
}
const pieces = hasTex(process.env) && listPieces();

/** A TeX that sees only a folder of links, which lacks `hidden`. `FONT.map` stands for a font's line in the map. */
function texWithout(hidden) {
  const root = join(scratch.path, `${readdirSync(scratch.path).length}`);
  const [bin, tree] = [join(root, 'bin'), join(root, 'tree')];
  for (const folder of [bin, tree]) mkdirSync(folder, { recursive: true });
  const install = (name) => symlinkSync(pieces.get(name), join(tree, name));
  for (const name of pieces.keys()) if (!hidden.includes(name) && name !== 'preamble.tex') install(name);
  const fonts = [...pieces.keys()].filter((name) => name.endsWith('.pfb')).map((name) => basename(name, '.pfb'));
  const map = fonts
    .filter((font) => !hidden.includes(`${font}.map`))
    .map((font) => `${font} ${font.toUpperCase()} <${font}.pfb\n`);
  writeFileSync(join(tree, 'pdftex.map'), map.join(''));
  const paths = ['TEXINPUTS', 'TFMFONTS', 'T1FONTS', 'PKFONTS', 'TEXFONTMAPS'].map((name) => `${name}='.:${tree}'`);
  const script = (name, body) => writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  for (const name of ['pdflatex', 'kpsewhich'])
    script(name, `${paths.join(' ')} exec '${findProgram(name, process.env)}' "$@"`);
  for (const name of ['mktextfm', 'mktexpk']) script(name, `touch '${root}/generated'; exit 1`);
  return {
    root,
    install,
    /** Typesets all the formulas as one batch, in a new engine, and names those that were refused. */
    async lost() {
      const engine = new TexEngine({ cell: CELL, env: { PATH: `${bin}:${process.env.PATH}` }, cacheFolder: root });
      const requests = Object.values(FORMULAS).map((tex) => ({ tex, display: false, maxColumns: 80 }));
      const answers = await engine.typeset(requests).finally(() => engine.close());
      return Object.keys(FORMULAS).filter((_, index) => 'reason' in answers[index]);
    },
  };
}

test.runIf(pieces).concurrent.each(COSTS)('without %s, TeX loses only %j', async (files, lost) => {
  const tex = texWithout(files.split('+'));
  expect(await tex.lost()).toEqual(lost);
  expect(existsSync(join(tex.root, 'generated'))).toBe(false);
  rmSync(join(tex.root, 'formats'), { recursive: true });
});

test.runIf(pieces)('the format is kept until a missing font or package is installed', async () => {
  const tex = texWithout(['rsfs10.tfm', 'bm.sty']);
  const formats = join(tex.root, 'formats');
  const inodes = () => readdirSync(formats).map((name) => statSync(join(formats, name)).ino);
  expect(await tex.lost()).toEqual(['script', 'bm']);
  const before = inodes();
  await tex.lost();
  expect(inodes()).toEqual(before);
  tex.install('rsfs10.tfm');
  expect(await tex.lost()).toEqual(['bm']);
  tex.install('bm.sty');
  expect(await tex.lost()).toEqual([]);
  expect(inodes()).toHaveLength(1);
});
