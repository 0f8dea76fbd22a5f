// A commutative diagram as an array, for the engines that have no TikZ.
import { type Arrow, type Diagram, replaceDiagrams } from './tikzcd.ts';

type Place = readonly [row: number, column: number];

/** An arrow's keys, and its sign to the right and to the left. */
const KINDS: [keys: RegExp, right: string, left: string][] = [
  [/^(?:phantom|draw=none)$/, '', ''],
  [/^(?:equals?|=)$/, '=', '='],
  [/^(?:dash|no head|-)$/, '-', '-'],
  [/^hook/, '\\hookrightarrow', '\\hookleftarrow'],
  [/^(?:two heads|twoheadrightarrow|->>)$/, '\\twoheadrightarrow', '\\twoheadleftarrow'],
  [/^(?:tail|rightarrowtail)$/, '\\rightarrowtail', '\\leftarrowtail'],
  [/^(?:maps ?to|\|->)$/, '\\mapsto', '\\leftarrow\\!\\mid'],
  [/^(?:dashed|dotted|dashrightarrow)$/, '\\dashrightarrow', '\\dashleftarrow'],
  [/^(?:leftrightarrow|<->)$/, '\\leftrightarrow', '\\leftrightarrow'],
  [/^Leftrightarrow$/, '\\Leftrightarrow', '\\Leftrightarrow'],
  [/^(?:Rightarrow|Leftarrow)$/, '\\Rightarrow', '\\Leftarrow'],
  [/^(?:squiggly|rightsquigarrow)$/, '\\rightsquigarrow', '\\leftarrow'],
];
const PLAIN = ['\\longrightarrow', '\\longleftarrow'] as const;
/** By the step down, and then the step to the right. */
const SIGNS = [
  ['\\nwarrow', '\\uparrow', '\\nearrow'],
  ['', '', ''],
  ['\\swarrow', '\\downarrow', '\\searrow'],
];

/** By the sign to the right: up, and down. */
const UPRIGHT: Record<string, string[]> = {
  '=': ['\\Vert', '\\Vert'],
  '-': ['\\vert', '\\vert'],
  '\\Rightarrow': ['\\Uparrow', '\\Downarrow'],
  '\\leftrightarrow': ['\\updownarrow', '\\updownarrow'],
};

export const diagramsAsGrids = (tex: string) => replaceDiagrams(tex, gridOf);

/** Arrows between neighbours stand between them. Any other is a line of its own under the grid, so none is lost. */
function gridOf({ rows }: Diagram): string {
  const width = 2 * Math.max(...rows.map((row) => row.length)) - 1;
  const grid = Array.from({ length: 2 * rows.length - 1 }, () => Array.from({ length: width }, (): string[] => []));
  const named = new Map(
    rows
      .flatMap((row) => row.flatMap(({ arrows }) => arrows.flatMap(({ labels }) => labels)))
      .flatMap(({ tex, keys }) => keys.flatMap((key) => (key.startsWith('name=') ? [[key.slice(5), tex]] : []))),
  );
  const nameOf = (end: Place | string) =>
    (typeof end === 'string' ? named.get(end) : rows[end[0]]?.[end[1]]?.tex) || '\\cdot';
  const lines: string[] = [];
  for (const [row, cells] of rows.entries()) {
    for (const [column, { tex, arrows }] of cells.entries()) {
      if (tex) grid[2 * row]?.[2 * column]?.push(`{${tex}}`);
      for (const arrow of arrows) {
        const [from, to] = endsOf(arrow, [row, column]);
        const placed = typeof from !== 'string' && typeof to !== 'string' && between(arrow, from, to);
        const slot = placed && grid[placed.at[0]]?.[placed.at[1]];
        if (slot) slot.push(placed.tex);
        else lines.push(`{${nameOf(from)}} ${level(arrow, 1)} {${nameOf(to)}}`);
      }
    }
  }
  const stacked = (parts: string[], row: number) =>
    parts.length > 1 && row % 2 === 0 ? `\\begin{matrix}${parts.join('\\\\')}\\end{matrix}` : parts.join('\\;');
  const body = grid.map((cells, row) => cells.map((parts) => stacked(parts, row)).join(' & ')).join(' \\\\ ');
  const array = `\\begin{array}{${'c'.repeat(width)}}${body}\\end{array}`;
  return lines.length > 0 ? `\\begin{gathered}${[array, ...lines].join(' \\\\ ')}\\end{gathered}` : array;
}

/** An end is a cell, or the name of another arrow's label. */
function endsOf({ keys }: Arrow, [row, column]: Place): [from: Place | string, to: Place | string] {
  const end = (text = ''): Place | string => {
    const [, down, across] = /^(\d+)-(\d+)$/.exec(text) ?? [];
    if (down) return [Number(down) - 1, Number(across) - 1];
    const steps = (letter: string) => text.split(letter).length - 1;
    return /^[rlud]*$/.test(text) ? [row + steps('d') - steps('u'), column + steps('r') - steps('l')] : text;
  };
  const value = (pattern: RegExp) => keys.map((key) => pattern.exec(key)?.[1]).findLast(Boolean);
  const [from, to] = [end(value(/^from=(.*)/)), end(value(/^to=(.*)/) ?? value(/^([rlud]+)$/))];
  const isBackwards = keys.some((key) =>
    /^(?:(?:hook|twohead|dash)?leftarrow(?:tail)?|Leftarrow|mapsfrom|<-)$/.test(key),
  );
  return isBackwards ? [to, from] : [from, to];
}

function between(arrow: Arrow, from: Place, to: Place): { at: Place; tex: string } | undefined {
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  if (Math.max(Math.abs(down), Math.abs(across)) !== 1) return undefined;
  const at: Place = [from[0] + to[0], from[1] + to[1]];
  if (down === 0) return { at, tex: level(arrow, across) };
  const kind = kindOf(arrow)?.[1];
  const upright = across === 0 && kind ? UPRIGHT[kind]?.[down > 0 ? 1 : 0] : undefined;
  const sign = kind === undefined ? SIGNS[down + 1]?.[across + 1] : kind && upright;
  // No sign is both upright and hooked or dashed, and a plain one would say less than was written.
  if (sign === undefined) return undefined;
  const label = labelOf(arrow);
  const small = `{\\scriptstyle ${label}}`;
  return { at, tex: label ? `\\phantom${small}\\,{${sign}}\\,${small}` : `{${sign}}` };
}

function level(arrow: Arrow, across: number): string {
  const [right, left] = kindOf(arrow)?.slice(1) ?? PLAIN;
  const [sign, label] = [across > 0 ? right : left, labelOf(arrow)];
  if (sign === '') return `{${label}}`;
  return label ? `\\overset{${label}}{${sign}}` : `${sign}`;
}

const kindOf = ({ keys }: Arrow) => KINDS.find(([names]) => keys.some((key) => names.test(key)));
const labelOf = ({ labels }: Arrow) => labels.flatMap(({ tex }) => tex || []).join(',\\,');
