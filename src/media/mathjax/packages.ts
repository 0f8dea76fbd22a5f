// What MathJax is taught. Left out on purpose: require, autoload and setoptions, which load or change packages;
// html and texhtml, which write markup; unicode, which remembers fonts; noerrors and noundefined, which draw errors.
import '@mathjax/src/js/input/tex/ams/AmsConfiguration.js';
import '@mathjax/src/js/input/tex/amscd/AmsCdConfiguration.js';
import '@mathjax/src/js/input/tex/bbox/BboxConfiguration.js';
import '@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js';
import '@mathjax/src/js/input/tex/braket/BraketConfiguration.js';
import '@mathjax/src/js/input/tex/cancel/CancelConfiguration.js';
import '@mathjax/src/js/input/tex/centernot/CenternotConfiguration.js';
import '@mathjax/src/js/input/tex/color/ColorConfiguration.js';
import '@mathjax/src/js/input/tex/colortbl/ColortblConfiguration.js';
import '@mathjax/src/js/input/tex/configmacros/ConfigMacrosConfiguration.js';
import '@mathjax/src/js/input/tex/enclose/EncloseConfiguration.js';
import '@mathjax/src/js/input/tex/extpfeil/ExtpfeilConfiguration.js';
import '@mathjax/src/js/input/tex/gensymb/GensymbConfiguration.js';
import '@mathjax/src/js/input/tex/mathtools/MathtoolsConfiguration.js';
import '@mathjax/src/js/input/tex/mhchem/MhchemConfiguration.js';
import '@mathjax/src/js/input/tex/newcommand/NewcommandConfiguration.js';
import '@mathjax/src/js/input/tex/physics/PhysicsConfiguration.js';
import '@mathjax/src/js/input/tex/textcomp/TextcompConfiguration.js';
import '@mathjax/src/js/input/tex/textmacros/TextMacrosConfiguration.js';
import '@mathjax/src/js/input/tex/units/UnitsConfiguration.js';
import '@mathjax/src/js/input/tex/upgreek/UpgreekConfiguration.js';
import '@mathjax/src/js/input/tex/verb/VerbConfiguration.js';

export const PACKAGES = `base ams amscd bbox boldsymbol braket cancel centernot color colortbl configmacros enclose
  extpfeil gensymb mathtools mhchem newcommand textcomp textmacros units upgreek verb`.split(/\s+/);

const each = (names: string, macro: string | [body: string, count: number]) =>
  Object.fromEntries(names.split(' ').map((name) => [name, macro]));

/** The names of tex/preamble.tex, and others that KaTeX or a common package has. */
export const MACROS = {
  ...Object.fromEntries([...'RNZQC'].map((letter) => [letter, `\\mathbb{${letter}}`])),
  ...each('mathbbm mathds', '\\mathbb'),
  ...each('argmax', '\\operatorname*{arg\\,max}'),
  ...each('argmin', '\\operatorname*{arg\\,min}'),
  ...each('label require', ['', 1]),
  ...each('nonumber notag relax', ''),
  ...each('href class style cssId htmlClass htmlId htmlStyle', ['{#2}', 2]),
  ...Object.fromEntries(['red', 'green', 'blue', 'orange'].map((name) => [name, `\\textcolor{${name}}`])),
  KaTeX: '\\mathrm{KaTeX}',
  sout: '\\enclose{horizontalstrike}',
  slashed: ['{\\centernot{#1}}', 1],
  pounds: '\\text{£}',
  bm: '\\boldsymbol',
  gdef: '\\def',
  providecommand: '\\newcommand',
  ensuremath: ['{#1}', 1],
  emph: '\\textit',
  textsc: '\\text',
  eqref: ['\\text{(#1)}', 1],
  ref: '\\text',
  raisebox: ['\\raise{#1}{\\text{#2}}', 2],
  llbracket: '\\mathopen{⟦}',
  rrbracket: '\\mathclose{⟧}',
};
