import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { diagramTex } from '../../src/media/tex/diagram.ts';
import { shown } from '../markdown/fake-drawings.ts';
import { display, inline, openMedia, scratchFolder } from '../media/open-media.ts';
import { findProgram, needPrograms } from '../support/needs.ts';

const { raw } = String;
const diagram = (body) => raw`\begin{tikzcd}${body}\end{tikzcd}`;
const SQUARE = diagram(raw`A \ar[r, "f"] \ar[d, "g"'] & B \dar \\ C \arrow{r}{k} \ar[from=2-1, to=1-2, dashed] & D`);

test('as text, every arrow is there', () => {
  const rows = shown(SQUARE).map((row) => row.trim().replace(/ +/g, ' '));
  expect(rows.filter(Boolean)).toEqual(['f', 'A ──→ B', '↓ g ↓', 'k', 'C ──→ D', 'C ⇢ B']);
});

test.each([
  '[execute at end picture=x] A',
  raw`A \ar[r, /utils/exec=x] & B`,
  raw`A \ar[r, "f"{font=x}] & B`,
  raw`A \ar[r, bend left={1, x}] & B`,
  raw`A \ar[r, "\input{a}"] & B`,
  raw`A \ar[r, "^^5c"] & B`,
  raw`\draw (0,0);`,
  raw`A} \ar[r] & {B`,
  raw`A\end{tikzcd}\gdef\a{}\begin{tikzcd}`,
])('TeX never sees %s', (body) => {
  expect(diagramTex(diagram(body))).toHaveProperty('reason');
});

test('pdflatex draws a diagram where tikz-cd is installed, and MathJax any other', async (context) => {
  needPrograms(context, 'pdflatex', 'pdftocairo', 'kpsewhich');
  const hasTikz = spawnSync(findProgram('kpsewhich'), ['tikz-cd.sty']).status === 0;
  const { media } = openMedia(scratchFolder());
  const formulas = [display(SQUARE), display(diagram(raw`A \ar[r, opacity=0.5] & B`)), inline(raw`\slashed{p}`)];
  const outcomes = await Promise.all(formulas.map((formula) => media.outcome(formula)));
  expect(outcomes.map(({ engine }) => engine)).toEqual([hasTikz ? 'pdflatex' : 'mathjax', 'mathjax', 'pdflatex']);
});
