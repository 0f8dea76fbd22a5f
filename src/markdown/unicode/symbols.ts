import { type Accent, atom, type Node, type Role, space } from './formula.ts';

// Each word is a command's name and then its text. Long arrows and slanted relations take their plain forms,
// which stay inside one cell and which more fonts have.
const GLYPHS: Record<Exclude<Role, 'name'>, string> = {
  plain: `alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ varkappaϰ lambdaλ muμ
    nuν xiξ omicronο piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω digammaϝ
    GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ varGammaΓ varDeltaΔ varThetaΘ varLambdaΛ
    varXiΞ varPiΠ varSigmaΣ varPhiΦ varPsiΨ varOmegaΩ infty∞ partial∂ nabla∇ forall∀ exists∃ nexists∄ neg¬ lnot¬
    emptyset∅ varnothing∅ alephℵ bethℶ hbarℏ hslashℏ ellℓ wp℘ Reℜ Imℑ imathı jmathȷ iı jȷ ethð mho℧ complement∁ top⊤
    bot⊥ angle∠ measuredangle∡ sphericalangle∢ triangle△ triangledown▽ square□ Box□ blacksquare■ qed∎ Diamond◇
    lozenge◊ blacktriangle▲ bigstar★ prime′ degree° textdegree° dots… ldots… dotsc… dotso… cdots⋯ dotsb⋯ dotsm⋯ dotsi⋯
    vdots⋮ ddots⋱ iddots⋰ checkmark✓ maltese✠ clubsuit♣ diamondsuit♢ heartsuit♡ spadesuit♠ flat♭ natural♮ sharp♯ surd√
    backslash\\ textbackslash\\ vert| Vert‖ dag† ddag‡ S§ P¶ copyright© pounds£ yen¥ euro€ textdollar$ textmuµ AAÅ
    ssß aeæ oø OØ Rℝ Nℕ Zℤ Qℚ Cℂ`,
  binary: `pm± mp∓ times× div÷ cdot· cdotp· centerdot· ast* star⋆ circ∘ bullet• oplus⊕ ominus⊖ otimes⊗ oslash⊘ odot⊙
    cap∩ cup∪ sqcap⊓ sqcup⊔ uplus⊎ vee∨ lor∨ wedge∧ land∧ veebar⊻ setminus∖ smallsetminus∖ wr≀ diamond⋄ dagger†
    ddagger‡ amalg⨿ ltimes⋉ rtimes⋊ boxplus⊞ boxminus⊟ boxtimes⊠ bigcirc○ bigtriangleup△ bigtriangledown▽
    triangleleft◁ triangleright▷ intercal⊤ circledast⊛ dotplus∔ And&`,
  relation: `le≤ leq≤ leqslant≤ leqq≦ ge≥ geq≥ geqslant≥ geqq≧ ne≠ neq≠ lt< gt> ll≪ gg≫ lll⋘ ggg⋙ equiv≡ approx≈ sim∼
    simeq≃ backsim∽ cong≅ ncong≇ nsim≁ asymp≍ propto∝ doteq≐ triangleq≜ coloneqq:= coloneq:= eqqcolon=: lesssim≲
    gtrsim≳ lessgtr≶ nless≮ ngtr≯ nleq≰ ngeq≱ nleqslant≰ ngeqslant≱ prec≺ succ≻ preceq⪯ succeq⪰ preccurlyeq≼
    succcurlyeq≽ in∈ notin∉ ni∋ subset⊂ supset⊃ subseteq⊆ supseteq⊇ subsetneq⊊ supsetneq⊋ subsetneqq⊊ supsetneqq⊋
    nsubseteq⊈ nsupseteq⊉ sqsubset⊏ sqsupset⊐ sqsubseteq⊑ sqsupseteq⊒ mid| nmid∤ parallel∥ nparallel∦ perp⊥ vdash⊢
    dashv⊣ nvdash⊬ models⊨ vDash⊨ Vdash⊩ bowtie⋈ smile⌣ frown⌢ lhd⊲ rhd⊳ unlhd⊴ unrhd⊵ trianglelefteq⊴
    trianglerighteq⊵ therefore∴ because∵ to→ rightarrow→ longrightarrow→ gets← leftarrow← longleftarrow←
    leftrightarrow↔ longleftrightarrow↔ Rightarrow⇒ Longrightarrow⇒ implies⇒ Leftarrow⇐ Longleftarrow⇐ impliedby⇐
    Leftrightarrow⇔ Longleftrightarrow⇔ iff⇔ mapsto↦ longmapsto↦ hookrightarrow↪ hookleftarrow↩ twoheadrightarrow↠
    twoheadleftarrow↞ rightarrowtail↣ uparrow↑ downarrow↓ updownarrow↕ Uparrow⇑ Downarrow⇓ Updownarrow⇕ nearrow↗
    leftarrowtail↢ dashrightarrow⇢ dashleftarrow⇠
    searrow↘ swarrow↙ nwarrow↖ leadsto⇝ rightsquigarrow⇝ rightleftharpoons⇌ leftrightharpoons⇋ rightleftarrows⇄
    leftrightarrows⇆ rightrightarrows⇉ rightharpoonup⇀ leftharpoonup↼ nrightarrow↛ nleftarrow↚ nRightarrow⇏
    nLeftarrow⇍ nLeftrightarrow⇎ restriction↾ upharpoonright↾ multimap⊸`,
  large: `sum∑ prod∏ coprod∐ bigcup⋃ bigcap⋂ bigvee⋁ bigwedge⋀ bigoplus⊕ bigotimes⊗ bigodot⊙ bigsqcup⊔ biguplus⊎
    int∫ intop∫ smallint∫ iint∬ iiint∭ oint∮ oiint∯ oiiint∰`,
  open: 'lbrace{ lbrack[ lparen( langle⟨ lfloor⌊ lceil⌈ lvert| lVert‖ llbracket⟦ ulcorner⌜ lgroup(',
  close: 'rbrace} rbrack] rparen) rangle⟩ rfloor⌋ rceil⌉ rvert| rVert‖ rrbracket⟧ urcorner⌝ rgroup)',
  punctuation: 'colon:',
};
const NAMES = `sin cos tan cot sec csc sinh cosh tanh coth sech csch arcsin arccos arctan arccot exp log ln lg arg deg dim
  hom ker sgn tr Tr rank diag lcm`;
const NAMES_WITH_LIMITS = 'lim limsup liminf max min sup inf det gcd Pr argmax argmin';
const SPACES = ',1 :1 ;1 >1 !0 /0 -0 space1 enspace1 thinspace1 medspace1 thickspace1 negthinspace0 quad2 qquad4';
const CHARACTERS: [Role, string][] = [
  ['binary', '+−'],
  ['relation', '=:'],
  ['punctuation', ',;'],
];

let table: Map<string, Node> | undefined;

function build(): Map<string, Node> {
  const symbols = new Map<string, Node>();
  for (const [role, words] of Object.entries(GLYPHS) as [Role, string][]) {
    for (const word of words.split(/\s+/)) {
      const cut = word.search(/[^a-z]/i);
      const node = { ...atom(word.slice(cut), role), limits: role === 'large' && !word.includes('int') };
      symbols.set(`\\${word.slice(0, cut)}`, node);
      // A symbol typed as itself is spaced as its first command is.
      if (node.text !== '\\' && node.text !== '&' && !symbols.has(node.text)) symbols.set(node.text, node);
    }
  }
  for (const name of NAMES.split(/\s+/)) symbols.set(`\\${name}`, atom(name, 'name'));
  for (const name of NAMES_WITH_LIMITS.split(' ')) {
    symbols.set(`\\${name}`, { ...atom(name.replace(/^(lim|arg)(?=.)/, '$1 '), 'name'), limits: true });
  }
  for (const word of SPACES.split(' ')) symbols.set(`\\${word.slice(0, -1)}`, space(Number(word.at(-1))));
  for (const [role, chars] of CHARACTERS) for (const char of chars) symbols.set(char, atom(char, role));
  for (const char of '%$&#_') symbols.set(`\\${char}`, atom(char));
  for (const name of ['TeX', 'LaTeX', 'KaTeX']) symbols.set(`\\${name}`, atom(name));
  return symbols
    .set('-', atom('−', 'binary'))
    .set('\\{', atom('{', 'open'))
    .set('\\}', atom('}', 'close'))
    .set('\\|', atom('‖'))
    .set('\\bmod', atom('mod', 'binary'))
    .set('\\ ', space(1))
    .set('~', space(1));
}

/** What a token stands for, where it needs no argument. The nodes are shared, so nobody changes them. */
export function symbol(token: string): Node | undefined {
  table ??= build();
  return table.get(token);
}

export const ACCENTS: [names: string, accent: Accent][] = [
  ['hat widehat ^', { name: 'hat', mark: '\u0302', drawn: '^' }],
  ['tilde widetilde ~', { name: 'tilde', mark: '\u0303', drawn: '~' }],
  ['check widecheck v', { name: 'check', mark: '\u030c', drawn: 'ˇ' }],
  ['breve u', { name: 'breve', mark: '\u0306', drawn: '˘' }],
  ["acute '", { name: 'acute', mark: '\u0301', drawn: '´' }],
  ['grave `', { name: 'grave', mark: '\u0300', drawn: '`' }],
  ['dot .', { name: 'dot', mark: '\u0307', drawn: '.' }],
  ['ddot "', { name: 'ddot', mark: '\u0308', drawn: '¨' }],
  ['dddot', { name: 'dddot', mark: '\u20db', drawn: '…' }],
  ['mathring r', { name: 'ring', mark: '\u030a', drawn: '°' }],
  ['bar =', { name: 'bar', mark: '\u0304', drawn: '▁▁▁' }],
  ['overline overlinesegment', { name: 'bar', mark: '\u0305', drawn: '▁▁▁' }],
  ['vec overrightarrow Overrightarrow overrightharpoon', { name: 'vec', mark: '\u20d7', drawn: '──→' }],
  ['overleftarrow overleftharpoon', { name: 'leftvec', mark: '\u20d6', drawn: '←──' }],
  ['overleftrightarrow', { name: 'line', mark: '\u20e1', drawn: '←─→' }],
  ['overarc overparen wideparen overgroup', { name: 'arc', mark: '\u0311', drawn: '╭─╮' }],
  ['underline underbar underlinesegment', { name: 'underline', mark: '\u0332', drawn: '‾‾‾', under: true }],
  ['utilde', { name: 'undertilde', mark: '\u0330', drawn: '~', under: true }],
  ['undergroup', { name: 'underarc', mark: '\u032e', drawn: '╰─╯', under: true }],
  ['underrightarrow', { name: 'undervec', mark: '\u20ef', drawn: '──→', under: true }],
  ['underleftarrow', { name: 'underleftvec', mark: '\u20ee', drawn: '←──', under: true }],
  ['underleftrightarrow', { name: 'underarrow', mark: '\u034d', drawn: '←─→', under: true }],
  ['slashed', { name: 'slashed', mark: '\u0338', drawn: '' }],
  ['cancel bcancel xcancel sout', { name: 'cancel', mark: '\u0336', drawn: '' }],
];
