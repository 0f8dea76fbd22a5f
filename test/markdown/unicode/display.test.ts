import { expect, test } from 'vitest';
import { displayMathText } from '../../../src/markdown/unicode/math-text.ts';

const tex = String.raw;

function draws(name: string, source: string, width: number, picture: string) {
  test(name, () => expect(displayMathText(source, width)).toEqual(picture.split('\n').slice(1)));
}

draws(
  'a fraction with a root',
  tex`x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}`,
  80,
  `
          ▁▁▁▁▁▁▁▁
    −b ± √b² − 4ac
x = ──────────────
          2a`,
);

draws(
  'nested fractions',
  tex`\frac{1}{1+\frac{1}{x}}`,
  80,
  `
   1
───────
     1
 1 + ─
     x`,
);

draws(
  'a tall root with an index',
  tex`\sqrt[3]{\frac{a}{b}}`,
  80,
  `
 ┌─
 │a
3│─
╲│b`,
);

draws(
  'limits and large operators',
  tex`\lim_{n\to\infty}\sum_{k=0}^n\binom nk=\int_0^\infty f\,dx`,
  80,
  `
     n  ⎛n⎞    ∞
lim  ∑  ⎜ ⎟ = ∫  f dx
n→∞ k=0 ⎝k⎠    0`,
);

draws(
  'a matrix with wide characters',
  tex`\begin{bmatrix}\text{速度}&1\\b&200\\c&3\end{bmatrix}`,
  80,
  `
⎡ 速度   1  ⎤
⎢   b   200 ⎥
⎣   c    3  ⎦`,
);

draws(
  'a ruled array',
  tex`\begin{array}{|l|r|}\hline a&1\\\hline bb&20\\\hline\end{array}`,
  80,
  `
┌────┬────┐
│ a  │  1 │
├────┼────┤
│ bb │ 20 │
└────┴────┘`,
);

draws(
  'cases',
  tex`|x|=\begin{cases}x&x\ge0\\-x&\text{otherwise}\end{cases}`,
  80,
  `
      ⎧ x   x ≥ 0
|x| = ⎨
      ⎩ −x  otherwise`,
);

draws(
  'aligned rows with tags',
  tex`\begin{align}a+b&=c\tag{1}\\&=d+e\tag{2}\end{align}`,
  80,
  `
a + b = c        (1)
      = d + e    (2)`,
);

draws(
  'gathered rows',
  tex`\begin{gather}a=b\\c+d=e+f\end{gather}`,
  80,
  `
    a = b
c + d = e + f`,
);

draws(
  'brackets grow for a fraction but not for a script',
  tex`(1+\frac1n)^n(x_B+1)`,
  80,
  `
⎛    1⎞ⁿ
⎜1 + ─⎟ (x  + 1)
⎝    n⎠   B`,
);

draws(
  'accents and a labelled arrow',
  tex`\overline{z+w}\xrightarrow{f}\overrightarrow{AB}`,
  80,
  `
▁▁▁▁▁  f  ─→
z + w ──→ AB`,
);

draws(
  'a box around a brace, with a tag',
  tex`\boxed{\underbrace{a+b+c}_{n}}\tag{3}`,
  80,
  `
┌───────────┐
│ a + b + c │    (3)
│ ╰───┬───╯ │
│     n     │
└───────────┘`,
);

draws(
  'an unknown command stays in place',
  tex`\frac{\notamacro{x}}{2}`,
  80,
  tex`
\notamacro{x}
─────────────
      2`,
);

draws(
  'a long formula breaks at relations first',
  tex`(a+b)^2=(a+b)(a+b)=a^2+2ab+b^2`,
  20,
  `
(a + b)²
  = (a + b)(a + b)
  = a² + 2ab + b²`,
);

draws(
  'a long sum breaks at operators',
  tex`a+b+c+d+e+f+g`,
  14,
  `
a + b + c + d
  + e + f + g`,
);

draws(
  'a wide box breaks inside its frame',
  tex`\boxed{a+b+c=d+e+f}`,
  16,
  `
┌───────────┐
│ a + b + c │
│   = d + e │
│   + f     │
└───────────┘`,
);

draws(
  'a wide matrix falls back to its wrapped line',
  tex`\begin{pmatrix}100&200&300\\4&5&6\end{pmatrix}`,
  12,
  `
(100, 200,
300; 4, 5,
6)`,
);

test('nothing to draw, or no room, gives no rows', () => {
  expect(displayMathText(' ', 80)).toEqual([]);
  expect(displayMathText('x', 0)).toEqual([]);
});
