// The one-line form. Brackets appear only where leaving them out would let the line be read another way.
// Each child is rendered once: a second time would double the cost at every level.
import { lowered, raised } from './alphabets.ts';
import { joinCells, type Node, type NodeOf, only, roleOf, type Table } from './formula.ts';
import { type Item, isBracketed, spaced } from './spacing.ts';

interface Piece {
  text: string;
  /** It ends in a bare script or radicand, into which a following operand would run. */
  loose?: boolean;
}

const ONE_CHARACTER = /^\P{M}\p{M}*$/u;
const WORD = /^[\p{Lu}\p{Ll}\p{Lo}\p{Nd}]+$/u;
const NUMBER = /^\d+(?:\.\d+)?$/;
// Marks that are drawn through or along every character that they cover.
const RUNNING_MARKS = '\u0305\u0332\u0336';

const textOf = (node: Node | undefined) => (node?.kind === 'atom' ? node.text : undefined);
const visible = (nodes: Node[]) => nodes.filter((node) => node.kind !== 'space');
const startsOperand = (item: Item) =>
  item.role === 'name' ||
  item.role === 'large' ||
  item.role === 'open' ||
  (item.role === 'plain' && !/^[.?，。；、]/.test(textOf(item.node) ?? ''));

/** Whether the nodes bind as one thing after a slash. */
function isFactor(nodes: Node[]): boolean {
  const [first, second, ...rest] = visible(nodes);
  if (!first || rest.length > 0) return false;
  if (!second) return first.kind === 'group' ? isFactor(first.body) : isUnit(first);
  if (textOf(second) === '!') return isUnit(first);
  if (roleOf(first) === 'name') return isBracketed(second);
  const variable = textOf(second.kind === 'scripts' ? second.base : second) ?? '';
  return textOf(first) === '∂' && WORD.test(variable);
}

function isUnit(node: Node): boolean {
  if (node.kind === 'scripts') return node.base.kind !== 'group' || isFactor(node.base.body);
  if (node.kind === 'fenced') return node.open !== '' && node.close !== '';
  if (node.kind === 'brace') return node.label.length > 0 || isFactor(node.body);
  if (node.kind === 'accent' && RUNNING_MARKS.includes(node.accent.mark))
    return node.accent.name === 'bar' || isFactor(node.body);
  return node.kind !== 'fraction' && !(node.kind === 'atom' && /.[/+-]./.test(node.text));
}

/** Whether the nodes bind as one thing before a slash. */
function isProduct(nodes: Node[]): boolean {
  return spaced(nodes).every(({ node, role, gap }, at, items) => {
    if (role === 'name') return isBracketed(items[at + 1]?.node ?? node);
    if (role === 'sign') return at === 0;
    if (node.kind === 'accent' || node.kind === 'brace') return isProduct(node.body) || isUnit(node);
    if (node.kind === 'scripts' && node.base.kind === 'group') return isProduct(node.base.body);
    return role === 'plain' && gap < 2 && isUnit(node) && textOf(node) !== '/';
  });
}

function fraction({ top, bottom }: NodeOf<'fraction'>, tight: boolean): string {
  const [above, below] = [oneLine(top, tight), oneLine(bottom, tight)];
  const derivative = above.startsWith('d') && /^d\p{L}[²³ⁿ]?$/u.test(below);
  return `${above && isProduct(top) ? above : `(${above})`}/${derivative || isFactor(bottom) ? below : `(${below})`}`;
}

function fractionNeedsBrackets(item: Item, left: Item | undefined, right: Item | undefined, tight: boolean): boolean {
  if (right && right.gap < 2 && (startsOperand(right) || (tight && /[·×]/.test(textOf(right.node) ?? '')))) {
    // A word after a space is prose, not a factor.
    if (right.gap === 0 || !/^(?:\p{L}{2}|\p{Lo})/u.test(textOf(right.node) ?? '') || right.role !== 'plain')
      return true;
  }
  if (!left || item.gap > 1) return false;
  if (left.role === 'name' || textOf(left.node) === '÷') return true;
  return (left.role === 'plain' || left.role === 'close') && item.gap === 0;
}

function script(sign: '^' | '_', nodes: Node[]): Piece {
  const text = oneLine(nodes, true);
  const small = sign === '^' ? raised(text) : lowered(text);
  if (small !== undefined) return { text: small };
  if (ONE_CHARACTER.test(text) || NUMBER.test(text) || (sign === '_' && WORD.test(text)))
    return { text: sign + text, loose: true };
  const lone = only(nodes);
  return {
    text: lone?.kind === 'fenced' && lone.open === '(' && lone.close === ')' ? sign + text : `${sign}(${text})`,
  };
}

function scripts({ base, sub, sup }: NodeOf<'scripts'>, tight: boolean): Piece {
  const { text } = piece(base, tight);
  const end = base.kind === 'group' ? base.body.at(-1) : base;
  const doubled =
    end?.kind === 'scripts' && ((end.sup.length > 0 && sup.length > 0) || (end.sub.length > 0 && sub.length > 0));
  const bracketed = doubled || end?.kind === 'fraction' || end?.kind === 'root';
  const [below, above] = [script('_', sub), script('^', sup)];
  return {
    text: (bracketed ? `(${text})` : text) + below.text + above.text,
    loose: above.text ? above.loose : below.loose,
  };
}

/** The radical sign with its index, where characters exist for that. */
export function radicalSign(index: string): string | undefined {
  const small = raised(index);
  return small === undefined ? undefined : `${small}√`;
}

function root({ body, index }: NodeOf<'root'>, tight: boolean): Piece {
  const degree = oneLine(index, true);
  const sign = radicalSign(degree);
  const text = oneLine(body, tight);
  if (!sign) return { text: `root(${degree}, ${text})` };
  const lone = only(body);
  if (lone?.kind === 'fenced' && isUnit(lone)) return { text: sign + text };
  const bare = lone && isUnit(lone) && (lone.kind === 'scripts' ? lone.sup.length === 0 : lone.kind !== 'root');
  return bare ? { text: sign + text, loose: true } : { text: `${sign}(${text})` };
}

/** An accent as one combining mark, where it sits on one character. */
export function markedLetter({ accent, body }: NodeOf<'accent'>): string | undefined {
  const lone = only(body);
  const letter = lone?.kind === 'scripts' && lone.sup.length === 0 ? lone.base : lone;
  if (letter?.kind !== 'atom' && letter?.kind !== 'accent') return undefined;
  if (letter.kind === 'accent' && only(letter.body)?.kind !== 'atom') return undefined;
  const text = letter.kind === 'atom' ? letter.text : markedLetter(letter);
  if (!text || !ONE_CHARACTER.test(text)) return undefined;
  return (text + accent.mark).normalize() + (lone?.kind === 'scripts' ? script('_', lone.sub).text : '');
}

function accented(node: NodeOf<'accent'>, tight: boolean): string {
  const marked = markedLetter(node);
  if (marked) return marked;
  const { mark, name } = node.accent;
  const text = oneLine(node.body, tight);
  const runs = RUNNING_MARKS.includes(mark) && !text.includes(mark) && (name !== 'bar' || WORD.test(text));
  if (runs && text === '') return '___';
  return runs ? text.replace(/\P{M}\p{M}*/gu, `$&${mark}`) : `${name}(${text})`;
}

function table({ rows, style }: Table, tight: boolean): string {
  let text = '';
  let last = '';
  for (const row of rows) {
    const joined = style === 'aligned' || style === 'lines';
    const cells = joined ? [joinCells(row, style)] : [...row.cells, ...(row.tag.length > 0 ? [row.tag] : [])];
    const first = visible(cells[0] ?? [])[0];
    const role = first && roleOf(first);
    const continued =
      joined && text !== '' && (role === 'relation' || (role === 'binary' && row.cells[0]?.length === 0));
    const line = cells
      .map((cell) => oneLine(cell, tight, continued))
      .filter((cell) => style === 'matrix' || cell !== '')
      .map((cell) => (joined ? cell : cell.replace(/[,;]$/, '')))
      .join(', ');
    if (line === '') continue;
    text += (text === '' ? '' : continued || /[,;]$/.test(last) ? ' ' : tight && joined ? ', ' : '; ') + line;
    last = line;
  }
  return text;
}

function piece(node: Node, tight: boolean): Piece {
  switch (node.kind) {
    case 'atom':
      return { text: node.text };
    case 'space':
      return { text: ' '.repeat(node.cells) };
    case 'group':
      return { text: oneLine(node.body, tight) };
    case 'scripts':
      return scripts(node, tight);
    case 'fraction':
      return { text: fraction(node, tight), loose: true };
    case 'binomial':
      return { text: `C(${oneLine(node.top, tight)}, ${oneLine(node.bottom, tight)})` };
    case 'root':
      return root(node, tight);
    case 'fenced': {
      // On one line nothing else would show where the cases start or end.
      const cases = only(node.body)?.kind === 'table' && /^[{}]$/.test(node.open + node.close);
      const body = oneLine(node.body, tight);
      const evaluated = node.open === '' && node.close === '|' && !isProduct(node.body);
      return { text: cases ? `{${body}}` : node.open + (evaluated ? `(${body})` : body) + node.close };
    }
    case 'accent':
      return { text: accented(node, tight) };
    case 'brace': {
      const [body, label] = [oneLine(node.body, tight), oneLine(node.label, tight)];
      return { text: label ? `${node.under ? 'under' : 'over'}brace(${body}, ${label})` : body };
    }
    case 'boxed':
      return { text: `⟦${oneLine(node.body, tight)}⟧` };
    case 'table':
      return { text: table(node, tight) };
  }
}

/** Whether the node's text starts with something that would read as a part of the operand before it. */
function startsLoose(node: Node, text: string): boolean {
  if (node.kind === 'root') return node.index.length > 0;
  return node.kind === 'binomial' || ((node.kind === 'accent' || node.kind === 'brace') && /^[a-z]{3,}\(/.test(text));
}

export function oneLine(nodes: Node[], tight = false, continued = false): string {
  const items = spaced(nodes, { tight, continued });
  let line = '';
  let loose = false;
  items.forEach((item, at) => {
    const left = items[at - 1];
    let { gap } = item;
    let current = piece(item.node, tight);
    if (item.node.kind === 'fraction') {
      const mixedNumber = /^\d+$/.test(textOf(left?.node) ?? '') && /^\d+\/\d+$/.test(current.text);
      if (mixedNumber && !fractionNeedsBrackets(item, undefined, items[at + 1], tight)) gap = 1;
      else if (fractionNeedsBrackets(item, left, items[at + 1], tight)) {
        current = { text: `(${current.text})` };
        if (left?.role === 'name' && !(left.node.kind === 'scripts' && left.node.limits)) gap = 0;
      }
    }
    const applied = left?.node.kind === 'scripts' && current.text.startsWith('(');
    if (gap === 0 && loose && startsOperand(item) && !applied && !/^(?:\/|\|$)/.test(current.text)) gap = 1;
    if (gap === 0 && left?.role === 'plain' && textOf(left.node) !== '/' && startsLoose(item.node, current.text))
      gap = 1;
    line += ' '.repeat(gap) + current.text;
    loose = current.loose === true;
  });
  return line;
}
