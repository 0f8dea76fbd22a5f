// Characters that TeX can draw exactly, given their command.

const pairs = (list: string) =>
  new Map(
    list
      .trim()
      .split(/\s+/)
      .map((pair) => [pair.charAt(0), pair.slice(1)]),
  );

const MATH = pairs(String.raw`
  α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa λ\lambda
  μ\mu µ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
  Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega
  −- ×\times ÷\div ±\pm ∓\mp ·\cdot ⋅\cdot ∗* ∘\circ •\bullet ★\bigstar ⋆\star ⊕\oplus ⊗\otimes ⊙\odot †\dagger
  ≤\le ≥\ge ⩽\leqslant ⩾\geqslant ≠\ne ≈\approx ≡\equiv ≅\cong ∼\sim ≃\simeq ∝\propto ≪\ll ≫\gg ∣\mid ∤\nmid
  ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∪\cup ∩\cap ∖\setminus ∅\varnothing
  ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee ∴\therefore ∵\because ⊢\vdash ⊨\models ⊤\top
  →\to ←\gets ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↦\mapsto ↑\uparrow ↓\downarrow
  ⟶\longrightarrow ⟹\Longrightarrow ⟺\Longleftrightarrow ⇌\rightleftharpoons
  ∞\infty ∂\partial ∇\nabla ∑\sum ∏\prod ∫\int ∮\oint ℓ\ell ℏ\hbar ℵ\aleph
  ∠\angle △\triangle □\square ■\blacksquare ⊥\perp ∥\parallel ✓\checkmark …\ldots ⋯\cdots ′' ″''
  ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ‖\|
  ℕ\mathbb{N} ℤ\mathbb{Z} ℚ\mathbb{Q} ℝ\mathbb{R} ℂ\mathbb{C} °^\circ`);

const TEXT = new Map([
  ...pairs(String.raw`–\textendash{} —\textemdash{} ’' ”'' ß\ss{} æ\ae{} ø\o{}`),
  ['‘', '`'],
  ['“', '``'],
]);

const ACCENTS = pairs('\u0300` \u0301\' \u0302^ \u0303~ \u0304= \u0307. \u0308" \u030ar \u030cv \u0327c');

/** The TeX for a character outside ASCII, or the character itself when it has none. */
export function twinOf(character: string, mode: 'math' | 'text'): string {
  const math = MATH.get(character);
  if (math) return mode === 'math' ? `${math} ` : `\\ensuremath{${math}}`;
  const [letter = '', mark = '', ...more] = character.normalize('NFD');
  const accent = more.length === 0 && /[a-z]/i.test(letter) ? ACCENTS.get(mark) : undefined;
  const text = accent ? `\\${accent}{${letter}}` : TEXT.get(character);
  if (!text) return character;
  return mode === 'text' ? text : `\\text{${text}}`;
}
