import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { needTex } from '../support/needs.ts';
import { makeScratch } from '../support/scratch.ts';
import { CELL, display, inline, openMedia, pixelsOf, scratchFolder, watchedTex } from './open-media.ts';

// One home for the file, so that the format is built once.
const home = makeScratch();
afterAll(home.remove);

test('a formula is pending, and then a drawing in the colour and density of the text', async (context) => {
  needTex(context);
  const { media, draw } = openMedia(home.path, { cell: { ...CELL, width: 16, height: 34 } });
  let heard = 0;
  media.subscribe(() => heard++);
  expect(media.formula(inline('x+y'), 80)).toBe('pending');
  await media.idle();
  expect(heard).toBe(1);
  const drawing = await draw(inline('x+y'));
  const { data, width, height } = await pixelsOf(drawing);
  expect([width, height]).toEqual([drawing.columns * 16, 34]);
  expect([...data.subarray(0, 4)]).toEqual([200, 100, 50, 0]);
  expect(data.some((value, at) => at % 4 === 3 && value === 255)).toBe(true);
});

test('inline formulas stand on the baseline, and only tall ones take more rows', async (context) => {
  needTex(context);
  const { draw } = openMedia(home.path);
  expect(await pixelsOf(await draw(inline('\\mathrm{z}')))).toMatchObject({ top: 8, bottom: 15 });
  for (const tex of ['a_i^2', '\\frac{a}{b}', '\\sum_{k=1}^n k', '\\sqrt{x^2+1}', 'f(x)=e^{-x^2}', '\\int_0^1 g']) {
    expect((await draw(inline(tex))).rows, tex).toHaveLength(1);
  }
  const tall = await draw(inline('\\begin{pmatrix}1\\\\2\\\\3\\end{pmatrix}'));
  expect(tall.rows.length).toBeGreaterThanOrEqual(3);
  const strut = await draw(inline('\\mathrm{z}\\vphantom{\\dfrac{A^2}{\\dfrac11}}'));
  expect(Math.abs((await pixelsOf(strut)).bottom - (strut.baselineRow * 20 + 15))).toBeLessThanOrEqual(2);
});

test('a rule runs through its stripes without a seam', async (context) => {
  needTex(context);
  const { inked, top, bottom } = await pixelsOf(await openMedia(home.path).draw(display('\\rule{2pt}{50pt}')));
  expect(bottom - top).toBeGreaterThan(80);
  expect(inked.slice(top, bottom)).not.toContain(false);
});

test('wide math is shrunk, then broken into lines, and is text when it cannot be read', async (context) => {
  needTex(context);
  const { draw } = openMedia(home.path);
  const sum = display(Array.from({ length: 12 }, (_, at) => `x_{${at}}`).join('+'));
  const natural = await draw(sum, 200);
  expect(await draw(sum, natural.columns - 4)).toMatchObject({ columns: natural.columns - 4, rows: { length: 1 } });
  const narrow = await draw(sum, 20);
  expect(narrow.columns).toBeLessThanOrEqual(20);
  const { top, bottom } = await pixelsOf(narrow);
  expect(bottom - top).toBeGreaterThan(40);
  expect(await draw(display('\\rule{30em}{1em}'), 10)).toBe('text');
  expect((await draw(display('\\rule{30em}{1em}'), 200)).rows.length).toBeGreaterThan(0);
});

test('what models write for KaTeX is typeset', async (context) => {
  needTex(context);
  const { media } = openMedia(home.path);
  const formulas = String.raw`
    x=1\tag{1} ¦ \tag*{A} x ¦ \begin{align*}a&=b\tag{2}\\&=c\end{align*} ¦ \begin{equation}a\label{e}\end{equation}
    ¦ a\\b ¦ a&=b\\&=c\\ ¦ 50% ¦ 90° ¦ 90^° ¦ 3×4≤−α ¦ \text{2×3 at 5°, \$5, a_b & {c} \{é\} if $x_1<2$} ¦ $5 + #A
    ¦ \textbf{\textit{a}}\texttt{\textbackslash}\mathfrak{g}\bm{\alpha}\mathbb{R}_{\mathcal{A}_{\textsf{b}}}`;
  for (const tex of [...formulas.split('¦'), 'a % note\n\n+b']) {
    expect(await media.outcome(display(tex.trim())), tex).toEqual({ engine: 'pdflatex', reason: null });
  }
});

test('a bad formula spoils only itself', async (context) => {
  needTex(context);
  const { media, draw } = openMedia(home.path);
  const bad = ['\\nope', 'x^1^2', '\\left(', '\\frac{a}', '\\sqrt[', 'a}{', '\\rule{500cm}{500cm}', '\\,\\!'];
  const spill = '\\mathllap{\\rule[-9em]{90em}{20em}}\\smash{\\rlap{\\rule[-9em]{90em}{20em}}}x';
  const batch = [...bad.flatMap((tex, at) => [tex, `y_{${at}}`]), `\\smash{${spill}}y`];
  const outcomes = await Promise.all(batch.map((tex) => media.outcome(inline(tex), 80)));
  expect(batch.filter((_, at) => outcomes[at].engine === 'text')).toEqual(bad);
  expect(outcomes[2].reason).toBe('pdflatex: Double superscript.');
  const alone = await openMedia(scratchFolder()).draw(inline('y_{7}'));
  expect((await draw(inline('y_{7}'))).stripes).toEqual(alone.stripes);
});

test('formulas that are asked for together share a run, and nothing starts before', async (context) => {
  needTex(context);
  const folder = scratchFolder();
  const { PATH, pids } = watchedTex(folder);
  const { media } = openMedia(join(folder, 'home'), { env: { PATH } });
  await media.idle();
  expect(readdirSync(folder)).not.toContain('home');
  for (let n = 0; n < 40; n++) media.formula(inline(`n^{${n}}`), 80);
  await media.idle();
  await media.close();
  // The format, the batch, and perhaps the next run that waits.
  expect(pids().length).toBeOneOf([2, 3]);
});

test('a formula over 32 KiB is text at once', async () => {
  expect(openMedia(home.path).media.formula(inline('é'.repeat(17_000)), 80)).toBe('text');
});
