// What tex/preamble.tex offers a formula. It is pdflatex's allowlist, so nothing listed here may define a macro, name
// one indirectly, assign globally or touch a file.
const words = (list: string) => new Set(list.trim().split(/\s+/));

export const ENVIRONMENTS = words(`
  aligned alignedat gathered array subarray cases cases* dcases dcases* rcases drcases multlined
  matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix smallmatrix psmallmatrix bsmallmatrix matrix* pmatrix* bmatrix*`);

export const COMMANDS = words(`
  alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi
  rho varrho sigma varsigma tau upsilon phi varphi chi psi omega digamma
  Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
  varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega

  aleph beth gimel daleth hbar hslash imath jmath ell wp Re Im mho eth Bbbk partial nabla infty prime backprime
  emptyset varnothing forall exists nexists neg lnot top bot angle measuredangle sphericalangle surd complement
  triangle triangledown blacktriangle blacktriangledown square blacksquare Box Diamond lozenge blacklozenge bigstar
  clubsuit diamondsuit heartsuit spadesuit flat natural sharp checkmark backslash degree R N Z Q
  dots ldots cdots vdots ddots dotsb dotsc dotsi dotsm dotso cdotp ldotp colon therefore because

  pm mp times div cdot ast star circ bullet cap cup uplus sqcap sqcup vee wedge lor land setminus smallsetminus wr
  diamond bigtriangleup bigtriangledown triangleleft triangleright lhd rhd unlhd unrhd oplus ominus otimes oslash
  odot bigcirc dagger ddagger amalg dotplus ltimes rtimes boxplus boxminus boxtimes boxdot circledast circledcirc
  circleddash intercal barwedge veebar curlyvee curlywedge centerdot Cap Cup divideontimes

  le leq ge geq lt gt ne neq not equiv sim simeq approx approxeq cong propto asymp doteq ll gg lll ggg prec succ
  preceq succeq preccurlyeq succcurlyeq precsim succsim leqslant geqslant leqq geqq lesssim gtrsim lessapprox
  gtrapprox lessgtr gtrless lessdot gtrdot eqsim backsim thicksim thickapprox triangleq circeq risingdotseq
  fallingdotseq coloneqq coloneq Coloneqq eqqcolon eqcolon vcentcolon subset supset subseteq supseteq subseteqq
  supseteqq subsetneq supsetneq subsetneqq supsetneqq varsubsetneq Subset Supset sqsubset sqsupset sqsubseteq
  sqsupseteq in ni notin owns mid nmid shortmid parallel nparallel perp models vdash dashv vDash Vdash nvdash
  nvDash smile frown bowtie Join pitchfork vartriangle vartriangleleft vartriangleright trianglelefteq
  trianglerighteq ntriangleleft ntrianglelefteq blacktriangleleft blacktriangleright nless ngtr nleq ngeq
  nleqslant ngeqslant lneq gneq lneqq gneqq nsim ncong nprec nsucc npreceq nsucceq nsubseteq nsupseteq

  to gets mapsto longmapsto iff implies impliedby leftarrow rightarrow leftrightarrow Leftarrow Rightarrow
  Leftrightarrow longleftarrow longrightarrow longleftrightarrow Longleftarrow Longrightarrow Longleftrightarrow
  uparrow downarrow updownarrow Uparrow Downarrow Updownarrow nearrow searrow swarrow nwarrow hookleftarrow
  hookrightarrow leftharpoonup leftharpoondown rightharpoonup rightharpoondown rightleftharpoons leftrightharpoons
  rightleftarrows leftrightarrows rightrightarrows leftleftarrows twoheadrightarrow twoheadleftarrow rightarrowtail
  leftarrowtail leadsto rightsquigarrow leftrightsquigarrow curvearrowleft curvearrowright circlearrowleft
  circlearrowright dashrightarrow dashleftarrow upharpoonright restriction multimap nleftarrow nrightarrow
  nleftrightarrow nLeftarrow nRightarrow nLeftrightarrow xleftarrow xrightarrow xleftrightarrow xLeftarrow
  xRightarrow xLeftrightarrow xmapsto xhookleftarrow xhookrightarrow xrightleftharpoons xleftrightharpoons

  sum prod coprod int iint iiint iiiint idotsint oint smallint bigcap bigcup bigsqcup bigvee bigwedge bigodot
  bigoplus bigotimes biguplus limits nolimits substack sideset operatorname
  arccos arcsin arctan arg argmax argmin cos cosh cot coth csc deg det dim exp gcd hom inf injlim projlim ker lg
  lim liminf limsup varliminf varlimsup varinjlim varprojlim ln log max min Pr sec sin sinh sup tan tanh
  mod bmod pmod pod

  left middle right big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm
  langle rangle lceil rceil lfloor rfloor lbrace rbrace lbrack rbrack lparen rparen vert Vert lvert rvert lVert rVert
  lgroup rgroup lmoustache rmoustache ulcorner urcorner llcorner lrcorner

  frac dfrac tfrac cfrac genfrac binom dbinom tbinom over atop choose brace brack sqrt boxed fbox
  hat widehat tilde widetilde bar vec dot ddot dddot ddddot acute grave breve check mathring overline underline
  overbrace underbrace overbracket underbracket overleftarrow overrightarrow overleftrightarrow underleftarrow
  underrightarrow underleftrightarrow overset underset stackrel prescript slashed

  mathbb mathbf mathcal mathfrak mathit mathnormal mathrm mathscr mathsf mathtt boldsymbol bm pmb rm bf it sf tt cal
  text textrm textbf textit textsf texttt textsc textup textnormal emph mbox ensuremath
  textbackslash textasciitilde textasciicircum textendash textemdash ss ae oe o O c v u H r LaTeX TeX
  displaystyle textstyle scriptstyle scriptscriptstyle
  mathbin mathclose mathinner mathop mathopen mathord mathpunct mathrel

  quad qquad enspace thinspace medspace thickspace negthinspace negmedspace negthickspace space hspace mspace
  kern mkern hskip mskip phantom hphantom vphantom smash strut mathstrut mathclap mathllap mathrlap llap rlap
  raisebox rule allowbreak nobreak relax hline vline multicolumn tag eqref label nonumber notag`);
