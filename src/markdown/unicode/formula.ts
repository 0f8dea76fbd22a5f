// The tree that the parser makes and both renderers read.

/** TeX's atom classes, which decide spacing. `name` is an operator such as sin, and `large` one such as ∑. */
export type Role = 'plain' | 'name' | 'large' | 'binary' | 'relation' | 'open' | 'close' | 'punctuation';

export interface Accent {
  /** Written as a function where no combining mark fits. */
  name: string;
  mark: string;
  /** The left end, the filling and the right end of the drawn form. Without a filling, the left end is centred. */
  drawn: string;
  under?: boolean;
}

export interface Row {
  cells: Node[][];
  ruleAbove: boolean;
  tag: Node[];
}

export interface Table {
  kind: 'table';
  style: 'matrix' | 'cases' | 'aligned' | 'lines';
  rows: Row[];
  /** An array's preamble, as `l`, `c`, `r` and `|`. */
  columns: string;
  ruleBelow: boolean;
}

export type Node =
  | { kind: 'atom'; text: string; role: Role; limits?: boolean }
  | { kind: 'space'; cells: number }
  | { kind: 'group'; body: Node[]; role?: Role; limits?: boolean }
  | { kind: 'scripts'; base: Node; sub: Node[]; sup: Node[]; limits: boolean }
  | { kind: 'fraction'; top: Node[]; bottom: Node[] }
  | { kind: 'binomial'; top: Node[]; bottom: Node[] }
  | { kind: 'root'; body: Node[]; index: Node[] }
  | { kind: 'fenced'; open: string; close: string; body: Node[] }
  | { kind: 'accent'; accent: Accent; body: Node[] }
  | { kind: 'brace'; under: boolean; body: Node[]; label: Node[] }
  | { kind: 'boxed'; body: Node[] }
  | Table;

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export const atom = (text: string, role: Role = 'plain'): NodeOf<'atom'> => ({ kind: 'atom', text, role });
export const space = (cells: number): Node => ({ kind: 'space', cells });
export const group = (body: Node[]): Node => ({ kind: 'group', body });
export const fenced = (open: string, body: Node[], close: string): Node => ({ kind: 'fenced', open, close, body });

export function only(nodes: Node[]): Node | undefined {
  return nodes.length === 1 ? nodes[0] : undefined;
}

export function roleOf(node: Node): Role {
  if (node.kind === 'scripts') return roleOf(node.base);
  return (node.kind === 'atom' || node.kind === 'group' ? node.role : undefined) ?? 'plain';
}

export function lines(rows: Node[][]): Table {
  return {
    kind: 'table',
    style: 'lines',
    rows: rows.map((row) => ({ cells: [row], ruleAbove: false, tag: [] })),
    columns: '',
    ruleBelow: false,
  };
}

/** A row's cells as one run. Alignment marks within a pair of columns take no room. */
export function joinCells(row: Row, style: Table['style']): Node[] {
  const cells = row.cells.flatMap((cell, at) =>
    at > 0 && (style !== 'aligned' || at % 2 === 0) ? [space(2), ...cell] : cell,
  );
  return row.tag.length > 0 ? [...cells, space(3), ...row.tag] : cells;
}
