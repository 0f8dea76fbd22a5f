import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/base/paths.ts';
import { needTex } from '../../support/needs.ts';
import { CELL, display, inline, openMathJax, openMedia, pixelsOf, scratchFolder } from '../open-media.ts';

/** On macOS, TeX is found without a PATH. */
const withoutTex = test.skipIf(process.platform === 'darwin');
const NO_TEX = { env: { PATH: '' } };

async function solidColours(image) {
  const { data } = await pixelsOf(image);
  const colours = new Set();
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 255) colours.add(data.subarray(at, at + 3).join());
  return colours;
}

test('MathJax takes what TeX may not, at the same size and on the same baseline', async (context) => {
  needTex(context);
  const { media, draw } = openMedia(scratchFolder());
  const formulas = String.raw`\text{привет} ¦ \ce{N2 + 3H2 <=>[$\Delta$] 2NH3} ¦ \cancel{x}\tag{1} ¦ \braket{a|b}
    ¦ \mathbbm{1}\mathscr{L} ¦ \dv{f}{x} ¦ \require{cancel}\def\f#1{#1^2}\f{x} ¦ \color{red}50% + $5`;
  for (const tex of formulas.split('¦')) {
    expect(await media.outcome(display(tex.trim())), tex).toEqual({ engine: 'mathjax', reason: expect.any(String) });
  }
  for (const tex of ['\\mathrm{z}', 'f(x)=y^2', '\\bigl(x\\bigr)', '\\frac{a}{b}']) {
    const [a, b] = [await pixelsOf(await draw(inline(tex))), await pixelsOf(await draw(inline(`\\def\\a{}${tex}`)))];
    expect(b.height, tex).toBe(a.height);
    expect(Math.abs(b.width - a.width), tex).toBeLessThanOrEqual(CELL.width);
    expect(Math.max(Math.abs(b.top - a.top), Math.abs(b.bottom - a.bottom)), tex).toBeLessThanOrEqual(1);
  }
});

test('ink has the colour of the text unless the formula gives one, and rules are drawn', async () => {
  const square = '\\rule{1em}{1ex}';
  const [plain, mixed, black, ruled] = await openMathJax()(
    square,
    `${square}\\,\\textcolor{#00f}{${square}}`,
    `\\color{black}${square}`,
    '\\begin{array}{c|c}\\quad&\\quad\\\\\\quad&\\quad\\end{array}',
  );
  expect(await solidColours(plain)).toEqual(new Set([CELL.foreground.join()]));
  expect([...(await solidColours(mixed))]).toEqual(expect.arrayContaining([CELL.foreground.join(), '0,0,255']));
  expect(black).toEqual(plain);
  const { top, bottom } = await pixelsOf(ruled);
  expect(bottom - top).toBeGreaterThan(CELL.height);
});

withoutTex('with no TeX, math is drawn and broken into lines, and an unknown command is text', async () => {
  const { media, draw } = openMedia(scratchFolder(), NO_TEX);
  media.warm();
  expect(await media.outcome(inline('x'))).toEqual({ engine: 'mathjax', reason: expect.stringContaining('Install') });
  const sum = inline(Array.from({ length: 12 }, (_, at) => `x_{${at}}`).join('+'));
  const narrow = await draw(sum, 20);
  expect(narrow.columns).toBeLessThanOrEqual(20);
  expect(narrow.rows.length).toBeGreaterThan(1);
  expect((await draw(sum, 200)).rows).toHaveLength(1);
  for (const tex of ['\\nope', '\\text{\\nope}']) {
    expect(await media.outcome(inline(tex))).toEqual({ engine: 'text', reason: expect.stringContaining('Undefined') });
  }
});

withoutTex('a character that no font has is text, not a box', async () => {
  const HOME = scratchFolder();
  const FONTCONFIG_FILE = join(HOME, 'fonts.conf');
  writeFileSync(FONTCONFIG_FILE, '<fontconfig></fontconfig>');
  const [chinese, latin] = await openMathJax({ env: { HOME, FONTCONFIG_FILE } })('\\text{面积}', '\\text{é}');
  expect(chinese.reason).toContain('No installed font can draw 面');
  expect(latin.stripes).toHaveLength(1);
  expect((await openMathJax()('\u{3fff0}'))[0].reason).toBeTypeOf('string');
});

withoutTex('a cached image gives way to a TeX that is installed later', async (context) => {
  needTex(context);
  const home = scratchFolder();
  const before = openMedia(home, NO_TEX).media;
  expect((await before.outcome(inline('x'))).engine).toBe('mathjax');
  await before.close();
  expect((await openMedia(home).media.outcome(inline('x'))).engine).toBe('pdflatex');
});

test('a worker does not keep its process alive', async () => {
  const program = `import { MathJaxEngine } from './src/media/mathjax/mathjax-engine.ts';
    const engine = new MathJaxEngine({ cell: ${JSON.stringify(CELL)}, env: {} });
    console.log((await engine.typeset([{ tex: 'x', display: false, maxColumns: 80 }]))[0].columns);`;
  const args = ['--import', 'tsx', '--input-type=module', '--eval', program];
  expect((await execa(process.execPath, args, { cwd: packageFile() })).stdout).toBe('1');
});
