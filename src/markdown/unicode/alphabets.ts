// Unicode's own letter forms. Bold, italic and sans stay plain letters, since few monospace fonts have those forms.

export type Alphabet = 'double' | 'script' | 'fraktur';

function pairs(from: string, to: string): Map<string, string> {
  return new Map([...from].map((char, at) => [char, to.charAt(at)]));
}

// Letters that Unicode had before the mathematical block are holes in it.
const ALPHABETS: Record<Alphabet, { start: number; holes: Map<string, string> }> = {
  double: { start: 0x1d538, holes: pairs('CHNPQRZ', 'ℂℍℕℙℚℝℤ') },
  script: { start: 0x1d49c, holes: pairs('BEFHILMRego', 'ℬℰℱℋℐℒℳℛℯℊℴ') },
  fraktur: { start: 0x1d504, holes: pairs('CHIRZ', 'ℭℌℑℜℨ') },
};
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

export function inAlphabet(text: string, alphabet: Alphabet): string {
  const { start, holes } = ALPHABETS[alphabet];
  return text.replace(alphabet === 'double' ? /[a-z\d]/gi : /[a-z]/gi, (char) => {
    const at = LETTERS.indexOf(char);
    return holes.get(char) ?? String.fromCodePoint(at < 0 ? 0x1d7d8 + Number(char) : start + at);
  });
}

const RAISED = pairs(
  '0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW⊤∘°′*†',
  '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵀ°°′*†',
);
const LOWERED = pairs('0123456789+−=()aehijklmnoprstuvx,', '₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,');

function convert(text: string, forms: Map<string, string>): string | undefined {
  let result = '';
  for (const char of text) {
    const form = forms.get(char);
    if (form === undefined) return undefined;
    result += form;
  }
  return result;
}

/** The text in superscript characters, if all of it has them. */
export function raised(text: string): string | undefined {
  // Between other characters these signs are operators, and would read as a degree or a product on the baseline.
  return /[∘*][^∘*]|[^∘*]∘/.test(text) ? undefined : convert(text, RAISED);
}

/** The text in subscript characters, if all of it has them. */
export function lowered(text: string): string | undefined {
  return convert(text, LOWERED);
}
