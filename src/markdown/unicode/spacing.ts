import { type Node, type Role, roleOf } from './formula.ts';

export interface Item {
  node: Node;
  /** A `sign` is a binary operator that lacks an operand, as in −x. */
  role: Role | 'sign';
  /** The cells before it. */
  gap: number;
}

export interface Spacing {
  /** As in a script: no room around operators and relations. */
  tight?: boolean;
  /** Something stands to the left, so a leading operator is binary. */
  continued?: boolean;
}

const PROSE = /^(?:if|for|when|and|or|where|is|mod)$/;

export function isBracketed(node: Node): boolean {
  return node.kind === 'scripts' ? isBracketed(node.base) : node.kind === 'fenced' && node.open !== '';
}

const isWord = ({ node }: Item) => node.kind === 'atom' && node.text === 'mod';
// Without a space, the next letter would read as a part of an unknown command's name.
const isBareCommand = ({ node }: Item) => node.kind === 'atom' && /^\\[a-z]+$/i.test(node.text);

function isSpaced(left: Item, right: Item, tight: boolean): boolean {
  if (left.role === 'open' || right.role === 'close' || right.role === 'punctuation') return false;
  if (isWord(left) || isWord(right) || (isBareCommand(left) && right.role === 'plain')) return true;
  if (left.role === 'relation' && right.role === 'relation') return false;
  if (left.role === 'punctuation') return !tight;
  if ([left.role, right.role].some((role) => role === 'relation' || role === 'binary')) return !tight;
  if (left.role === 'large') return true;
  if (left.role === 'name') return !isBracketed(right.node) && right.role !== 'open';
  if (right.role !== 'name' && right.role !== 'large') return false;
  return left.role !== 'sign' && !(left.node.kind === 'atom' && left.node.text === '/');
}

/** Decides the room between nodes by TeX's rules, in whole cells. Explicit spaces become gaps. */
export function spaced(nodes: Node[], { tight = false, continued = false }: Spacing = {}): Item[] {
  const items: Item[] = [];
  let gap = 0;
  for (const node of nodes) {
    if (node.kind === 'space') {
      gap = Math.max(gap, node.cells);
      continue;
    }
    const left = items.at(-1);
    const item: Item = { node, role: roleOf(node), gap };
    const afterOperand = left
      ? left.role === 'plain' || left.role === 'close' || (left.role === 'name' && !isSign(node))
      : continued;
    const afterProse = gap > 0 && left?.node.kind === 'atom' && PROSE.test(left.node.text);
    if (item.role === 'binary' && (!afterOperand || (afterProse && isSign(node)))) item.role = 'sign';
    if (!left) item.gap = 0;
    else if (gap === 0 && isSpaced(left, item, tight)) item.gap = 1;
    items.push(item);
    gap = 0;
  }
  return items;
}

/** Whether the item closes a clause or a bracket, and so clings to what is before it. */
export function clings({ node, role }: Item): boolean {
  return role === 'punctuation' || role === 'close' || (node.kind === 'atom' && /^[.?，。；、]$/.test(node.text));
}

function isSign(node: Node): boolean {
  return node.kind === 'atom' && '+−±∓'.includes(node.text);
}
