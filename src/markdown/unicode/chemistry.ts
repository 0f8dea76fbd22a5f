const ARROWS = new Map([
  ['->', 'rightarrow'],
  ['<-', 'leftarrow'],
  ['<->', 'leftrightarrow'],
  ['<-->', 'rightleftarrows'],
  ['<=>', 'rightleftharpoons'],
  ['<=>>', 'rightleftharpoons'],
  ['<<=>', 'rightleftharpoons'],
]);
const PART = new RegExp(
  [
    /(?<arrow><-->|<->|<=>>|<<=>|<=>|->|<-)(?:\[(?<over>[^\]]{0,80})\])?(?:\[(?<under>[^\]]{0,80})\])?/,
    /(?<kept>\\text\{[^{}]*\}|\$[^$]{0,200}\$|\\[a-zA-Z]+ ?|\\.|[_^]\{[^{}]*\})/,
    /(?<=\s)(?<phase>[v^])(?=\s|$)/,
    /(?<script>\^(?:\d+[+-]?|[+-])|_\d+)/,
    /(?<=[a-zA-Z)\]])(?<count>\d+)/,
    /(?<=[\w)\]])(?<charge>[+-])(?=[\s)\]]|$|\([a-z]{1,2}\))/,
    /(?<=\S)(?<bond>[-=#*]|\.(?!\d)|(?<![\s\d])\.|\.(?=\d+[A-Z]))(?=\S)/,
    /\s+/,
  ]
    .map((part) => part.source)
    .join('|'),
  'g',
);

function convert(source: string): string {
  let tex = '';
  let at = 0;
  for (const match of source.matchAll(PART)) {
    const { arrow, over = '', under = '', kept, phase, script, count, charge, bond } = match.groups ?? {};
    tex += source.slice(at, match.index);
    at = match.index + match[0].length;
    if (arrow) tex += `\\x${ARROWS.get(arrow)}[${convert(under)}]{${convert(over)}}`;
    else if (kept) tex += kept.replaceAll('$', ' ');
    else if (phase) tex += phase === 'v' ? '\\text{↓}' : '\\text{↑}';
    else if (script) tex += `${script.charAt(0)}{${script.slice(1)}}`;
    else if (count) tex += `_{${count}}`;
    else if (charge) tex += `^{${charge}}`;
    else if (bond) tex += `\\text{${bond.replace('#', '≡').replace(/[*.]/, '·')}}`;
    else tex += '~';
  }
  return tex + source.slice(at);
}

/** The argument of mhchem's `\ce` as ordinary TeX. */
export function chemistryTex(source: string): string {
  // A nested \ce would be converted once more at each level.
  return convert(source.replace(/\\ce(?![a-zA-Z])/g, ' ').trim());
}
