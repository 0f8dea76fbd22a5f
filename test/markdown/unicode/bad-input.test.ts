import fc from 'fast-check';
import { expect, test } from 'vitest';
import { displayMathText, inlineMathText } from '../../../src/markdown/unicode/math-text.ts';
import { textWidth } from '../../../src/terminal/width.ts';

const FORBIDDEN = /[\p{Cc}\p{Surrogate}\u{100000}-\u{10ffff}]/u;
const TOKENS = [
  ...String.raw`{ } { } ^ _ & \\ ( ) [ ] | $ % ' \ x 12 + = , 速 \frac \sqrt \left \right \sum \int \hat \overline \text{
    \begin{cases} \begin{pmatrix} \begin{array}{|c|r} \begin{align} \begin \end{cases} \hline \boxed \underbrace \tag
    \ce{ -> \not \over \binom \xrightarrow \mathbb \cancel \verb \pdv \quad \unknown`.split(/\s+/),
  ...' \n\t\u0301\u20e3\ufe0f\u200d😀',
];

function check(tex: string, width: number) {
  expect(inlineMathText(tex)).not.toMatch(FORBIDDEN);
  expect(displayMathText(tex, width).filter((row) => textWidth(row) > width || FORBIDDEN.test(row))).toEqual([]);
}

test.each([
  [
    'shuffled TeX',
    fc.array(fc.constantFrom(...TOKENS), { maxLength: 40, size: 'max' }).map((tokens) => tokens.join('')),
  ],
  ['any text', fc.string({ unit: 'binary' })],
])('%s gives clean rows within the width', (_, source) => {
  fc.assert(fc.property(source, fc.integer({ min: 1, max: 60 }), check), { seed: 1, numRuns: 1000 });
});

test.each(String.raw`{ ( x^{ \frac \sqrt[ \pdv[ \left( \text{$ \ce{ \hat{\hat{x_{ \begin{matrix} a\\`.split(' '))(
  'a long run of %s ends without overflowing the stack',
  (unit) => {
    for (const length of [8192, 32_768]) check(unit.repeat(length / unit.length), 80);
  },
);

test('a formula that is still streaming draws at every length', () => {
  const tex = String.raw`f(x)=\begin{cases}\frac{\sqrt[3]{x}}{2}&\text{if $x>0$}\\\left(\sum_{i}a_i\right)^2\end{cases}`;
  for (let end = 0; end <= tex.length; end++) check(tex.slice(0, end), 30);
});
