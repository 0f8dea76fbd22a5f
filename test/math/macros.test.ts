import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { earlierMacros } from '../../src/bridge/earlier-macros.ts';
import { readTail } from '../../src/codex/rollouts/read.ts';
import { findFormulas } from '../../src/markdown/find.ts';
import { MarkdownStream } from '../../src/markdown/stream.ts';
import { inlineMathText } from '../../src/markdown/unicode/math-text.ts';
import { expandMacros } from '../../src/math/macros.ts';
import { shown, TEXT_ONLY, visible } from '../markdown/fake-drawings.ts';
import { scratchFolder } from '../media/open-media.ts';

const { raw } = String;
const last = (...formulas) => formulas.reduce(({ macros }, tex) => expandMacros(tex, macros), { macros: {} }).tex;

test.each([
  [raw`\newcommand*\p[2][n]{#2^{#1}}`, raw`\p x + \p[{[1]}]{yz}`, 'x^{n} + yz^{{[1]}}'],
  [raw`\DeclareMathOperator*{\E}{E}`, raw`\E_x`, raw`\operatorname*{E}_x`],
  [raw`\def\f#1#2{#1\cdot#2}`, raw`\f ab`, raw`a\cdot b`],
  [raw`\def\a{1}\providecommand{\a}{2}\providecommand{\b}{3}\providecommand{\pi}{4}`, raw`\a\b\pi`, raw`13\pi`],
  [raw`\def\a{\b}\def\b{1}\renewcommand{\b}{2}`, raw`\a`, '2'],
  [raw`\renewcommand{\vec}[1]{\mathbf{#1}}`, raw`\vec v`, raw`\mathbf{v}`],
])('after %s, %s is %s', (definition, use, expanded) => {
  expect(last(definition)).toBe('');
  expect(last(definition, use)).toBe(expanded);
});

test.each([
  raw`\renewcommand{\frac}[2]{no}`,
  raw`\def\end{no}`,
  raw`\def\alpha{\alpha\alpha}`,
  raw`\def\alpha{\beta}\def\beta{\alpha}`,
  raw`\def\d#1{#1#1#1#1}\def\alpha{\d{\d{\d{\d{\d{\d{\d{\d{\d{\d{\d{\d{x}}}}}}}}}}}}}`,
  raw`\newcommand{\alpha}{{x}`,
  raw`\newcommand{\alpha}[1]{#2}`,
  raw`\newcommand{\alpha}[x]{y}`,
  raw`\def\alpha#1.{y}`,
])('%s spoils no later formula', (definition) => {
  const later = raw`\begin{matrix}\frac{\alpha}{2}\end {matrix}`;
  expect(last(definition, later)).toBe(later);
});

test('macros count from where they are defined, at any chunking, and not from code', () => {
  const text = raw`$\k$ ${'`$\\def\\k{0}$`'}

$$\def\k{1}$$

| $\k$ |
| - |
| $\def\k{2}\k$ |

Then $\k$.`;
  expect(findFormulas(text).map(({ tex }) => tex)).toEqual([raw`\k`, '1', '2', '2']);
  const stream = new MarkdownStream({ width: 40, drawings: TEXT_ONLY });
  const rows = [...text].flatMap((character) => {
    stream.push(character);
    stream.preview(10);
    return stream.settle();
  });
  stream.end();
  expect(visible([...rows, ...stream.settle()])).toEqual(shown(text));
  expect(shown(text).at(-1)).toBe('Then 2.');
  expect(shown(raw`$\k$`)).toEqual([raw`\k`]);
});

test('the macros of what is not loaded are read from the rollout, and no later ones', async () => {
  const path = join(scratchFolder(), 'rollout.jsonl');
  const line = (message) => `${JSON.stringify({ type: 'event_msg', payload: { type: 'agent_message', message } })}\n`;
  writeFileSync(path, line(raw`$\def\a{1}$`) + line('filler'.repeat(50)) + line(raw`$\def\a{2}$`));
  appendFileSync(path, line(raw`$\def\a{3}$`));
  const reading = await readTail(path, { bytes: 1 });
  expect(await earlierMacros(reading)).toEqual({ '\\a': { body: '2', count: 0 } });
  await reading.readEarlier({ bytes: 1 });
  expect(await earlierMacros(reading)).toEqual({ '\\a': { body: '1', count: 0 } });
});

test.each([
  [raw`\SI{9.81}{\metre\per\second\squared}`, '9.81 m s⁻²'],
  [raw`\qty[per-mode=symbol]{2}{\joule\per\mole\per\kelvin}`, '2 J/(mol K)'],
  [raw`\qty{-1.5e-3}{\micro\farad}`, '−1.5 × 10⁻³ μF'],
  [raw`\SI{5 +- 0.2}{\kilo\ohm}`, '(5 ± 0.2) kΩ'],
  [raw`\si{kg.m^2/s^2}`, 'kg m²/s²'],
  [raw`\unit{\per\cubic\centi\metre}`, 'cm⁻³'],
  [raw`\num{1234567}`, '1 234 567'],
  [raw`\num{1,000}`, '1,000'],
  [raw`\num{e5}`, '10⁵'],
  [raw`\ang{12;30}`, '12°30′'],
  [raw`\qtyrange{1}{5}{\degreeCelsius}`, '1 °C to 5 °C'],
  [raw`\qtylist{1;2;3}{m}`, '1 m, 2 m and 3 m'],
  [raw`\qty(a+b) \qty[c]{d} \qty{e}`, '(a + b)[c]d{e}'],
  [raw`\slashed{D}`, 'D\u0338'],
])('%s reads as %s', (tex, text) => {
  expect(inlineMathText(last(tex))).toBe(text);
});
