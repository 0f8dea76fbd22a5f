import { describe, expect, test } from 'vitest';
import { inlineMathText } from '../../../src/markdown/unicode/math-text.ts';

// One case a line: the TeX, then an arrow, then the text.
function cases(name: string, table: string) {
  const rows = table
    .trim()
    .split('\n')
    .map((line) => line.split('▶').map((part) => part.trim()));
  describe(name, () => test.each(rows)('%s', (tex, text) => expect(inlineMathText(tex)).toBe(text)));
}

cases(
  'spacing',
  String.raw`
  E=mc^2 ▶ E = mc²
  a=-b\cdot(-c) ▶ a = −b · (−c)
  f(x,y):=|-x|+|y|-1 ▶ f(x, y) := |−x| + |y| − 1
  2\sin x\cos(y) ▶ 2 sin x cos(y)
  x\in[0,1) ▶ x ∈ [0, 1)
  1{,}000+2,500 ▶ 1,000 + 2,500
  a\equiv b\pmod{n} ▶ a ≡ b (mod n)
  a\bmod b ▶ a mod b
  \text{if } -1<x ▶ if −1 < x
  x=1\tag{2} ▶ x = 1    (2)
`,
);

cases(
  'brackets only where the meaning needs them',
  String.raw`
  \frac1n ▶ 1/n
  \frac{a+b}{c} ▶ (a + b)/c
  \frac{1}{2a} ▶ 1/(2a)
  \frac12 x ▶ (1/2)x
  2\frac12 ▶ 2 1/2
  a/\frac bc ▶ a/(b/c)
  \frac{\frac ab}{c} ▶ (a/b)/c
  \frac{a}{b}^2 ▶ (a/b)²
  \frac{\sin x}{x} ▶ (sin x)/x
  \sin\frac x2 ▶ sin(x/2)
  \frac{n!}{k!(n-k)!} ▶ n!/(k!(n − k)!)
  \frac{dy}{dx}=\frac{\partial f}{\partial x_i} ▶ dy/dx = ∂f/∂xᵢ
  {a+b\over c} ▶ (a + b)/c
  \sqrt2 ▶ √2
  \sqrt{2x} ▶ √(2x)
  \sqrt2x ▶ √2 x
  \sqrt{x^2}=\sqrt{x}^2 ▶ √(x²) = (√x)²
  2\sqrt[3]{x} ▶ 2 ³√x
  {x^2}^3 ▶ (x²)³
  \left.x+1\right|_0^1 ▶ (x + 1)|₀¹
`,
);

cases(
  'scripts and accents',
  String.raw`
  \alpha_i+\beta^{n+1} ▶ αᵢ + βⁿ⁺¹
  e^{-x^2/2\sigma^2} ▶ e^(−x²/2σ²)
  2^{2^n} ▶ 2^(2ⁿ)
  x^23 ▶ x²3
  \nabla_\theta L ▶ ∇_θ L
  \mathbf{W}^\top ▶ Wᵀ
  f'(90^\circ) ▶ f′(90°)
  \sum_{i=1}^n x_i ▶ ∑ᵢ₌₁ⁿ xᵢ
  \lim_{x\to0}f(x) ▶ lim_(x→0) f(x)
  \hat\theta_{\text{MLE}} ▶ θ̂_MLE
  \overline{z+w} ▶ bar(z + w)
  \overrightarrow{AB} ▶ vec(AB)
`,
);

cases(
  'commands',
  String.raw`
  \mathbb{R}^n\to\mathcal{L} ▶ ℝⁿ → ℒ
  v=\text{速度 $x^2$} ▶ v = 速度 x²
  \operatorname{rank}A ▶ rank A
  a\not\equiv b\not\in S ▶ a ≢ b ∉ S
  \color{red}x+\textcolor{blue}{y} ▶ x + y
  \cancel{x} ▶ x̶
  \braket{\psi|H|\psi} ▶ ⟨ψ|H|ψ⟩
  \binom nk ▶ C(n, k)
  \boxed{4} ▶ ⟦4⟧
  \ce{2H2 + O2 -> 2H2O} ▶ 2H₂ + O₂ → 2H₂O
  \ce{SO4^2- + Na+} ▶ SO₄²⁻ + Na⁺
  \ce{CuSO4.5H2O} ▶ CuSO₄·5H₂O
  \begin{pmatrix}a&b\\c&d\end{pmatrix} ▶ (a, b; c, d)
  \begin{cases}1,&x>0\\0&\text{else}\end{cases} ▶ {1, x > 0; 0, else}
  \begin{aligned}a&=b\\&=c\end{aligned} ▶ a = b = c
`,
);

cases(
  'unknown and unfinished source',
  String.raw`
  \notamacro{x}+y^2 ▶ \notamacro{x} + y²
  \foo x ▶ \foo x
  \constructor ▶ \constructor
  \begin{foo}a&\beta\end{foo} ▶ \begin{foo} a & β \end{foo}
  \frac{a}{b ▶ a/b
  \left(x^ ▶ (x
  a}+b ▶ a} + b
  50%+x ▶ 50% + x
`,
);
