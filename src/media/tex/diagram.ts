// TikZ keys can run code, so a diagram is written anew for TeX, from listed keys and checked formulas.

import { rewrite } from '../../math/rewrite.ts';
import { type Arrow, type Diagram, replaceDiagrams } from '../../math/tikzcd.ts';
import type { Refusal } from '../engine.ts';
import { objectionTo } from './allowlist.ts';

const NUMBER = String.raw`-?(?:\d{1,3}(?:\.\d{0,4})?|\.\d{1,4})`;
const LENGTH = `${NUMBER} ?(?:pt|em|ex|mm|cm)`;
const KEY = new RegExp(
  `^(?:${[
    '[rlud]{1,12}|(?:from|to|name)=[a-zA-Z0-9-]{1,20}',
    'swap|description|sloped|phantom|marking|crossing over|cramped|draw=none|(?:very )?(?:near|at) (?:start|end)|midway',
    'above|below|left|right|(?:above|below) (?:left|right)|anchor=(?:center|north|south|east|west)|allow upside down',
    "hook'?|harpoon'?|tail(?: reversed)?|two heads|to head|no head|no tail|maps to|mapsto|mapsfrom|dash|equals?",
    '(?:hook|twohead|dash)?(?:right|left)arrow|(?:right|left)arrowtail|leftrightarrow|(?:Right|Left|Leftright)arrow',
    'squiggly|rightsquigarrow|dashed|dotted|solid|thick|thin|-|->|<-|<->|->>|loop(?: (?:left|right|above|below))?',
    `(?:bend|shift) (?:left|right)(?:=(?:${NUMBER}|${LENGTH}))?|(?:pos|in|out|looseness|rotate)=${NUMBER}`,
    `(?:[xy]shift|shorten(?: ?[<>])?|distance|(?:inner|outer) sep)=${LENGTH}`,
    `(?:row |column )?sep=(?:tiny|small|scriptsize|normal|large|huge|${LENGTH})`,
  ].join('|')})$`,
);
/** A formula has one ink. */
const COLOUR = /^(?:(?:color|draw|text)=)?(?:red|green|blue|cyan|magenta|orange|purple|violet|teal|brown|gray|black)$/;
/** Holds a diagram's place while what is around it is checked. */
const PLACE = '\\mathinner{\\relax\\relax}';

/** A formula with diagrams as TeX that is safe to run, or why there is none. */
export function diagramTex(source: string): string | Refusal {
  let reason: string | undefined;
  const math = (tex: string) => {
    const rewritten = rewrite(tex);
    reason ??= objectionTo(rewritten);
    return `{${rewritten}}`;
  };
  const listed = (keys: readonly string[]) => {
    const kept = keys.filter((key) => !COLOUR.test(key));
    const other = kept.find((key) => !KEY.test(key));
    if (other) reason ??= `The TikZ key ${other.slice(0, 40)} is not allowed in pdflatex.`;
    return kept.map((key) => key.replace(/^shorten=(.*)/, 'shorten <=$1,shorten >=$1'));
  };
  const arrowTex = ({ keys, labels }: Arrow) =>
    `\\arrow[${[...listed(keys), ...labels.map(({ tex, keys }) => `"${math(tex)}"{${listed(keys)}}`)]}]`;
  const write = ({ keys, rows }: Diagram) => {
    const body = rows.map((cells) =>
      cells.map(({ tex, arrows }) => math(tex) + arrows.map(arrowTex).join('')).join('\\codexycell '),
    );
    const options = ['ampersand replacement=\\codexycell', ...listed(keys)];
    return `\\begin{tikzcd}[${options}]${body.join('\\\\')}\\end{tikzcd}`;
  };
  const diagrams: string[] = [];
  const around = replaceDiagrams(source, (diagram) => {
    diagrams.push(write(diagram));
    return PLACE;
  });
  const tex = math(around).slice(1, -1);
  return reason ? { reason } : tex.replaceAll(PLACE, () => diagrams.shift() ?? '');
}
