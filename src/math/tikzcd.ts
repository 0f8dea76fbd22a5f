// Reads tikz-cd's commutative diagrams, so that TeX gets only what is listed and the other engines get a grid.
import { environmentOf, joinTokens, TokenStream, withoutComments } from './tokens.ts';

export interface Label {
  readonly tex: string;
  readonly keys: readonly string[];
}

export interface Arrow {
  readonly labels: readonly Label[];
  /** As written, with the direction among them. */
  readonly keys: readonly string[];
}

export interface Cell {
  readonly tex: string;
  readonly arrows: readonly Arrow[];
}

export interface Diagram {
  readonly keys: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

const MAX_SIDE = 30;
const DIAGRAM = /\\begin\s*\{tikzcd\}([\s\S]*?)(\\end\s*\{tikzcd\}|$)/g;
const ARROW = /^\\(?:arrow|ar|([rlud]|[ud][rl])ar)$/;

export const hasDiagram = (tex: string) => /\\begin\s*\{tikzcd\}/.test(tex);

/** Puts `write`'s TeX in each diagram's place. One that cannot be read stays as it is. */
export function replaceDiagrams(tex: string, write: (diagram: Diagram) => string): string {
  if (!hasDiagram(tex)) return tex;
  return withoutComments(tex).replace(DIAGRAM, (whole, body: string, end: string) => {
    try {
      return end ? write(readDiagram(body)) : whole;
    } catch (error) {
      if (error instanceof SyntaxError) return whole;
      throw error;
    }
  });
}

function readDiagram(body: string): Diagram {
  const stream = new TokenStream(body.replace(/\s+/g, ' '));
  const keys = splitKeys(stream.optional() ?? []).map(keyOf);
  const separator = keys.map((key) => /^ampersand replacement=(.*)/.exec(key)?.[1]).find(Boolean) ?? '&';
  const rows: Cell[][] = [[]];
  let [tokens, arrows, depth]: [string[], Arrow[], number] = [[], [], 0];
  const endCell = () => {
    rows.at(-1)?.push({ tex: joinTokens(tokens).trim(), arrows });
    [tokens, arrows] = [[], []];
  };
  for (let token = stream.next(); token !== undefined; token = stream.next()) {
    const arrow = depth === 0 && ARROW.exec(token);
    if (arrow) arrows.push(readArrow(stream, arrow[1]));
    else if (depth === 0 && (token === separator || token === '\\\\')) {
      endCell();
      if (token === '\\\\') rows.push([]);
      const gap = stream.optional();
      if (gap && !/^-?[\d.]+ ?[a-z]{2}$/.test(gap.join(''))) stream.putBack(['[', ...gap, ']']);
    } else {
      const environment = environmentOf(token);
      if (token === '{' || environment?.opens) depth++;
      else if (token === '}' || environment) depth--;
      tokens.push(token);
    }
  }
  endCell();
  if (rows.length > 1 && rows.at(-1)?.every(({ tex, arrows }) => !tex && arrows.length === 0)) rows.pop();
  if (rows.length > MAX_SIDE || rows.some((row) => row.length > MAX_SIDE)) throw new SyntaxError('Too large.');
  return { keys: keys.filter((key) => !key.startsWith('ampersand replacement')), rows };
}

function readArrow(stream: TokenStream, direction: string | undefined): Arrow {
  const keys = direction ? [direction] : [];
  const labels: Label[] = [];
  for (const option of splitKeys(stream.optional() ?? [])) {
    const rest = new TokenStream(joinTokens(option));
    if (!rest.take('"')) {
      keys.push(keyOf(option));
      continue;
    }
    const tex = joinTokens(rest.until('"'));
    const swap = rest.take("'") ? ['swap'] : [];
    const own = rest.take('{') ? rest.until('}') : remainder(rest);
    labels.push({ tex, keys: [...swap, ...splitKeys(own).map(keyOf)] });
  }
  // The older form is \arrow[options]{direction}[label's options]{label}.
  const hasDirection = keys.some((key) => /^(?:[rlud]+$|to=|from=)/.test(key));
  if (!hasDirection && stream.peek() === '{') keys.push(keyOf(stream.argument()));
  while ((direction || !hasDirection) && /^[[{]$/.test(stream.peek() ?? '')) {
    const own = splitKeys(stream.optional() ?? []).map(keyOf);
    labels.push({ tex: joinTokens(stream.argument()), keys: own });
  }
  return { keys, labels };
}

function remainder(stream: TokenStream): string[] {
  const tokens: string[] = [];
  for (let token = stream.next(); token !== undefined; token = stream.next()) tokens.push(token);
  return tokens;
}

const keyOf = (tokens: readonly string[]) => tokens.join('').trim().replace(/ ?= ?/, '=');

/** Splits at the commas that are outside braces and quotes. */
function splitKeys(tokens: readonly string[]): string[][] {
  const keys: string[][] = [[]];
  let [depth, quoted] = [0, false];
  for (const token of tokens) {
    if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (token === '"' && depth === 0) quoted = !quoted;
    if (token === ',' && depth === 0 && !quoted) keys.push([]);
    else keys.at(-1)?.push(token);
  }
  return keys.filter((key) => keyOf(key) !== '');
}
