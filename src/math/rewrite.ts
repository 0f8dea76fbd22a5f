// Models write for KaTeX and MathJax. This turns what those accept into what TeX accepts inside a box.
import { environmentOf, tokenize, withoutComments } from './tokens.ts';

/** Display environments and their forms for use inside math. An empty form drops the environment. */
const INNER = new Map([
  ...['align', 'flalign', 'split', 'eqnarray'].map((name) => [name, 'aligned'] as const),
  ...['gather', 'multline'].map((name) => [name, 'gathered'] as const),
  ...['equation', 'displaymath', 'math'].map((name) => [name, ''] as const),
  ['alignat', 'alignedat'],
]);
const TAKES_TEXT = /^\\(?:text(?:rm|bf|it|sf|tt|sc|up|normal)?|emph|mbox|fbox|tag)$/;
/** In text, TeX refuses these or draws another character for them. */
const IN_TEXT = new Map([
  ['_', '\\_'],
  ['&', '\\&'],
  ['^', '\\textasciicircum{}'],
  ['<', '\\ensuremath{<}'],
  ['>', '\\ensuremath{>}'],
  ['|', '\\ensuremath{|}'],
]);

type Mode = 'math' | 'text';

/** Whether an engine takes a token as it is, inside a group or not, and in text or not. */
type Understood = (token: string, place: { nested: boolean; text: boolean }) => boolean;

/** The formula on one line. The result is not trusted: the engine's guards come next. */
export function rewrite(source: string, understood: Understood = () => false): string {
  const tokens = tokenize(tidy(source));
  /** The mode of each open group, and the mode that its text, if any, returns to after inner math. */
  const groups: { mode: Mode; isText: boolean; inText?: boolean }[] = [];
  const loose = new Set<string>();
  let textComes = false;
  let mathComes = false;
  let tex = '';
  for (const [at, token] of tokens.entries()) {
    const group = groups.at(-1);
    const mode = group?.mode ?? 'math';
    const environment = environmentOf(token);
    const asWritten = understood(token, { nested: group !== undefined, text: mode === 'text' });
    if (environment) {
      const name = INNER.get(environment.name.replace('*', '')) ?? environment.name;
      if (!name) continue;
      if (environment.opens) groups.push({ mode, isText: false });
      else groups.pop();
      tex += `\\${environment.opens ? 'begin' : 'end'}{${name}}`;
    } else if (token === '\\ensuremath' && mode === 'text' && tokens[at + 1] === '{') {
      mathComes = true;
    } else if (mathComes || (token === '}' && group?.inText)) {
      if (mathComes) groups.push({ mode: 'math', isText: false, inText: true });
      else groups.pop();
      tex += mathComes ? '{$ {' : '}$}';
      mathComes = false;
    } else if (token === '$' || token === '\\(' || token === '\\)') {
      if (group?.isText) group.mode = mode === 'text' ? 'math' : 'text';
      tex += group?.isText ? '$' : asWritten ? token : token.replace('$', '\\$');
    } else {
      const isText = textComes || mode === 'text';
      if (token === '{') groups.push({ mode: isText ? 'text' : 'math', isText });
      else if (token === '}') groups.pop();
      else if (!group && (token === '\\\\' || token === '&')) loose.add(token);
      tex += asWritten ? token : respell(token, mode);
    }
    textComes = TAKES_TEXT.test(token) || (textComes && (token === ' ' || token === '*'));
  }
  if (loose.size === 0) return tex;
  const rows = loose.has('&') ? 'aligned' : 'gathered';
  return `\\begin{${rows}}\\relax ${tex}\\end{${rows}}`;
}

function respell(token: string, mode: Mode): string {
  if (token === '%' || token === '#') return `\\${token}`;
  if (token > '~') return commandOf(token, mode);
  return (mode === 'text' && IN_TEXT.get(token)) || token;
}

function tidy(source: string): string {
  return (
    withoutComments(source)
      .replace(/\s+/g, ' ')
      .replace(/\^ ?(?:°|\{°\})/g, '°')
      .replace(/\\newline(?![a-zA-Z])/g, '\\\\')
      // A tag belongs at the end, wherever it was written.
      .replace(/^ ?(\\tag\*? ?\{[^{}]*\})(.*)$/, '$2 $1')
      .replace(/(?<!\\)\\\\ ?$/, '')
      // Trimming a formula leaves half of a final control space.
      .replace(/(?<!\\)\\$/, '')
  );
}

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
function commandOf(character: string, mode: 'math' | 'text'): string {
  const math = MATH.get(character);
  if (math) return mode === 'math' ? `${math} ` : `\\ensuremath{${math}}`;
  const [letter = '', mark = '', ...more] = character.normalize('NFD');
  const accent = more.length === 0 && /[a-z]/i.test(letter) ? ACCENTS.get(mark) : undefined;
  const text = accent ? `\\${accent}{${letter}}` : TEXT.get(character);
  if (!text) return character;
  return mode === 'text' ? text : `\\text{${text}}`;
}
