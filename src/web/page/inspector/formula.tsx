import { createContext, useLayoutEffect, useRef } from 'react';
import temml from 'temml';
import './formula.css';
import type { Slot } from '../../../markdown/parse/piece.ts';
import { diagramsAsGrids } from '../../../math/diagram-grid.ts';
import { NO_MACROS } from '../../../math/macros.ts';
import { rewrite } from '../../../math/rewrite.ts';

/** The macros that hold where the inspected record begins. */
export const MacrosContext = createContext(NO_MACROS);

/** What the terminal's engines know and Temml does not. */
const MISSING = Object.fromEntries(
  String.raw`
    Q=\mathbb{Q} C=\mathbb{C} mathbbm=\mathbb mathds=\mathbb mbox=\text KaTeX=\mathrm{KaTeX} strut=\mathstrut
    slashed=\cancel{#1} centernot=\not nicefrac={}^{#1}/_{#2} mspace=\hspace vline=\vert
    ensuremath=\TextOrMath{$#1$}{#1} celsius={}^\circ\mathrm{C} micro=\mu ohm=\Omega perthousand=\text{‰}
    textbackslash=\TextOrMath{$\backslash$}{\backslash} textasciitilde=\text{∼} textasciicircum=\text{ˆ}
    textendash=\text{–} textemdash=\text{—} textdegree=\text{°} require=\hphantom{\mathrlap{#1}}
    red=\textcolor{red} green=\textcolor{green} blue=\textcolor{blue} orange=\textcolor{orange}
    cssId=\@secondoftwo htmlId=\@secondoftwo htmlClass=\@secondoftwo htmlStyle=\@secondoftwo`
    .trim()
    .split(/\s+/)
    .map((pair) => `\\${pair}`.split('=')),
);

/** Environments that Temml lacks, each with the nearest that it has. */
const withKnownEnvironments = (tex: string) =>
  tex
    .replace(/(\\(?:begin|end)\{[pb])small(?=matrix\})/g, '$1')
    .replace(/(\\(?:begin|end)\{)multlined\}/g, '$1gathered}');

export function Formula({ source, formula, markup }: Slot) {
  const holder = useRef<HTMLSpanElement>(null);
  const { tex, display = false } = formula ?? {};
  useLayoutEffect(() => {
    if (holder.current && !(tex && draw(withKnownEnvironments(diagramsAsGrids(tex)), display, holder.current)))
      holder.current.textContent = source;
  }, [source, tex, display]);
  if (markup?.length === 0) return null;
  return <span ref={holder} className={display ? 'formula formula-display' : 'formula'} title={source} />;
}

function draw(tex: string, displayMode: boolean, holder: HTMLElement): boolean {
  return [rewrite(tex, (token, { text }) => token > '~' || (text && '<>|'.includes(token))), tex].some((form) => {
    try {
      // Temml writes a formula's global definitions into `macros`.
      temml.render(form, holder, { displayMode, throwOnError: true, maxSize: [20, 200], macros: { ...MISSING } });
      return true;
    } catch {
      return false;
    }
  });
}
