import { type Box, beside, blank, heightOf, stack } from './box.ts';
import { atom, joinCells, type Node, only } from './formula.ts';
import { join, type Placed, place } from './layout.ts';
import { delimiter, fractionBar, frame } from './shapes.ts';
import { clings } from './spacing.ts';

// Each level lays its part out again, so the levels are few.
const MAX_LEVELS = 4;
const INDENT = 2;

/** Where a row may end, from the best place to the worst. */
const BREAKS: ((left: Placed, right: Placed) => boolean)[] = [
  (_, right) => right.gap > 1,
  (left, right) => right.role === 'relation' && left.role !== 'relation',
  (left, right) => right.role === 'binary' || left.role === 'punctuation',
  (left, right) => right.gap > 0 && left.role === 'plain',
  (left, right) => left.role === 'plain' && right.role === 'plain' && right.node.kind !== 'atom',
];

const widthOf = (items: Placed[]) => items.reduce((sum, item, at) => sum + item.box.width + (at > 0 ? item.gap : 0), 0);

/** Cuts the items into runs that fit, each at the best kind of break that will do. */
function runs(items: Placed[], width: number, rank = 0): Placed[][] {
  const breaks = BREAKS[rank];
  if (!breaks || widthOf(items) <= width) return [items];
  const parts: Placed[][] = [];
  items.forEach((item, at) => {
    const left = items[at - 1];
    if (!left || (breaks(left, item) && !clings(item))) parts.push([item]);
    else parts.at(-1)?.push(item);
  });
  return parts.flatMap((part) => runs(part, width, rank + 1));
}

function rowsOf(boxes: Box[]): Box {
  const apart = boxes.some((box) => heightOf(box) > 1);
  return stack(apart ? boxes.flatMap((box, at) => (at > 0 ? [blank(0), box] : [box])) : boxes, 'left');
}

/** A narrower form of a node that is too wide, as nodes that can be broken or as a finished box. */
function narrowed(node: Node, width: number, level: number): Node[] | Box | undefined {
  const inner = (nodes: Node[], room = width, continued = false) => broken(nodes, room, level + 1, continued);
  if (node.kind === 'boxed') {
    const body = inner(node.body, width - 4);
    return body && frame(body);
  }
  if (node.kind === 'fraction') {
    const [top, bottom] = [inner(node.top, width - 2), inner(node.bottom, width - 2)];
    return top && bottom && fractionBar(top, bottom, 1);
  }
  if (node.kind === 'table' && node.style !== 'matrix') {
    const rows = node.rows.map((row, at) =>
      inner(joinCells(row, node.style), width, at > 0 && row.cells[0]?.length === 0),
    );
    return rows.every((row) => row !== undefined) ? rowsOf(rows) : undefined;
  }
  if (node.kind !== 'fenced') return undefined;
  if (only(node.body)?.kind !== 'table') return [atom(node.open, 'open'), ...node.body, atom(node.close, 'close')];
  const body = inner(node.body, width - (node.close ? 4 : 2));
  return (
    body && beside([delimiter(node.open, body), blank(1), body, blank(node.close ? 1 : 0), delimiter(node.close, body)])
  );
}

function broken(nodes: Node[], width: number, level: number, continued = false): Box | undefined {
  const items = place(nodes, continued);
  if (widthOf(items) <= width) return join(items);
  if (level >= MAX_LEVELS) return undefined;

  const room = items.length === 1 ? width : width - INDENT;
  const opened = new Map<Node, Node[]>();
  for (const [at, item] of items.entries()) {
    // The operator before an item and the punctuation after it stay on its row.
    const [left, right] = [items[at - 1], items[at + 1]];
    const lead = left && left.role !== 'plain' ? left.box.width + item.gap : 0;
    const available = room - lead - (right && clings(right) ? right.gap + right.box.width : 0);
    if (item.box.width <= available) continue;
    const narrow = narrowed(item.node, available, level);
    if (Array.isArray(narrow)) opened.set(item.node, narrow);
    else if (narrow) item.box = narrow;
  }
  if (opened.size > 0)
    return broken(
      nodes.flatMap((node) => opened.get(node) ?? [node]),
      width,
      level + 1,
      continued,
    );

  const rows: Placed[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const run of runs(items, room)) {
    const size = widthOf(run);
    used += (run[0]?.gap ?? 0) + size;
    if (used > width) {
      used = size + (rows.length > 0 ? INDENT : 0);
      if (used > width) return undefined;
      rows.push([]);
    }
    for (const item of run) rows.at(-1)?.push(item);
  }
  return rowsOf(rows.map((row, at) => (at > 0 ? beside([blank(INDENT), join(row)]) : join(row))));
}

/** The formula within `width`, whole or broken at relations and operators, if that can be done. */
export function fitted(nodes: Node[], width: number): Box | undefined {
  return broken(nodes, width, 0);
}
