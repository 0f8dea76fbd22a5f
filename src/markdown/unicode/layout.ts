// The two-dimensional form. Scripts and limits stay on one line, as they would be small in print.
import { lowered, raised } from './alphabets.ts';
import { type Box, beside, blank, compose, heightOf, stack, stroke, textBox, widest } from './box.ts';
import { type Node, type NodeOf, only, roleOf } from './formula.ts';
import { grid } from './grid.ts';
import { markedLetter, oneLine, radicalSign } from './one-line.ts';
import { delimiter, fractionBar, frame, horizontalBrace, radical } from './shapes.ts';
import { clings, type Item, spaced } from './spacing.ts';

export interface Placed extends Item {
  box: Box;
}

const STRETCHED = new Map([
  ['→', '──→'],
  ['←', '←──'],
  ['↔', '←─→'],
  ['⇒', '══⇒'],
  ['⇐', '⇐══'],
]);

/** Scripts and accents add rows too, but brackets read better if they do not grow for those. */
function isTall(node: Node): boolean {
  if (node.kind === 'atom' || node.kind === 'space') return false;
  if (node.kind === 'scripts') return node.limits || roleOf(node) === 'large' || isTall(node.base);
  if (node.kind === 'boxed' || !('body' in node)) return true;
  return node.body.some(isTall);
}

function small(nodes: Node[]): Box {
  const lone = only(nodes);
  if (lone?.kind !== 'table' || lone.style !== 'lines') return textBox(oneLine(nodes, true));
  return stack(
    lone.rows.map((row) => textBox(oneLine(row.cells.flat(), true))),
    'centre',
  );
}

function limits({ base, sub, sup }: NodeOf<'scripts'>): Box {
  const over = sup.length > 0 ? [small(sup)] : [];
  const under = sub.length > 0 ? [small(sub)] : [];
  const arrow = base.kind === 'atom' ? STRETCHED.get(base.text) : undefined;
  const middle = arrow ? stroke(arrow, widest([...over, ...under]) + 2) : nodeBox(base);
  return stack([...over, middle, ...under], 'centre', over.length);
}

function scripts(node: NodeOf<'scripts'>): Box {
  if (node.limits) return limits(node);
  const { base, sub, sup } = node;
  const end = base.kind === 'group' ? base.body.at(-1) : base;
  const ambiguous =
    end?.kind === 'fraction' ||
    end?.kind === 'root' ||
    (end?.kind === 'scripts' && end.sup.length > 0 && sup.length > 0);
  const box = ambiguous ? fence({ kind: 'fenced', open: '(', close: ')', body: [base] }) : nodeBox(base);
  const [below, above] = [oneLine(sub, true), oneLine(sup, true)];
  const [low, high] = roleOf(base) === 'large' ? [] : [lowered(below), raised(above)];
  const x = box.width;
  const parts = [{ box, x: 0, y: 0 }];
  if (heightOf(box) > 1 && isTall(base)) {
    parts.push({ box: textBox(high ?? above), x, y: -box.above }, { box: textBox(low ?? below), x, y: box.below });
  } else if (low !== undefined && high !== undefined) parts.push({ box: textBox(low + high), x, y: 0 });
  else {
    if (above) parts.push({ box: textBox(high ?? above), x, y: high === undefined ? -1 : 0 });
    if (below) parts.push({ box: textBox(low ?? below), x, y: low === undefined ? 1 : 0 });
  }
  return compose(parts);
}

function fence({ open, close, body }: NodeOf<'fenced'>): Box {
  const lone = only(body);
  const table = lone?.kind === 'table' ? lone : undefined;
  const inner = table ? grid(table, layout, open === '{' || close === '}') : layout(body);
  if (!body.some(isTall)) return beside([textBox(open), inner, textBox(close)]);
  const padding = table && heightOf(inner) > 1 ? 1 : 0;
  return beside([
    delimiter(open, inner),
    blank(open ? padding : 0),
    inner,
    blank(close ? padding : 0),
    delimiter(close, inner),
  ]);
}

function accented(node: NodeOf<'accent'>): Box {
  const { drawn, under } = node.accent;
  if (!drawn || markedLetter(node)) return textBox(oneLine([node]));
  const body = layout(node.body);
  const mark = drawn.length === 1 ? wideMark(drawn, body.width) : stroke(drawn, body.width);
  return under ? stack([body, mark], 'centre', 0) : stack([mark, body], 'centre', 1);
}

/** A lone mark over several characters would seem to belong to one of them. */
function wideMark(mark: string, width: number): Box {
  if (width < 2) return textBox(mark);
  if (mark === '~') return stroke('~~~', width);
  return mark === '^' ? stroke('╱‾╲', width) : stack([textBox(mark), stroke('╭─╮', width)], 'centre');
}

function root(node: NodeOf<'root'>): Box {
  const degree = oneLine(node.index, true);
  const sign = radicalSign(degree);
  if (sign && only(node.body)?.kind === 'atom') return textBox(oneLine([node]));
  const body = layout(node.body);
  if (sign && heightOf(body) === 1) return beside([textBox(sign.slice(0, -1)), radical(body, blank(0))]);
  return radical(body, textBox(degree));
}

function nodeBox(node: Node): Box {
  switch (node.kind) {
    case 'atom':
      return textBox(node.text);
    case 'space':
      return blank(node.cells);
    case 'group':
      return layout(node.body);
    case 'scripts':
      return scripts(node);
    case 'fraction': {
      // The longer bar shows which division comes last.
      const nested = [...node.top, ...node.bottom].some((child) => child.kind === 'fraction');
      return fractionBar(layout(node.top), layout(node.bottom), nested ? 1 : 0);
    }
    case 'binomial': {
      const inner = stack([layout(node.top), blank(0), layout(node.bottom)], 'centre', 1);
      return beside([delimiter('(', inner), inner, delimiter(')', inner)]);
    }
    case 'root':
      return root(node);
    case 'fenced':
      return fence(node);
    case 'accent':
      return accented(node);
    case 'brace': {
      const body = layout(node.body);
      const boxes = [
        body,
        horizontalBrace(body.width, node.under),
        ...(node.label.length > 0 ? [layout(node.label)] : []),
      ];
      return node.under ? stack(boxes, 'centre', 0) : stack(boxes.reverse(), 'centre', boxes.length - 1);
    }
    case 'boxed':
      return frame(layout(node.body));
    case 'table':
      return grid(node, layout);
  }
}

const isDrawnAccent = (node: Node) => node.kind === 'accent' && !markedLetter(node);

/** A bar would run into its neighbour, and a radicand or a limit would seem to include it. */
function needsRoom(left: Item, right: Item): boolean {
  if (left.role === 'open' || clings(right)) return false;
  if (left.node.kind === 'fraction' || right.node.kind === 'fraction') return true;
  if (right.node.kind === 'root' && right.node.index.length > 0 && left.role === 'plain') return true;
  if (isDrawnAccent(left.node) && isDrawnAccent(right.node)) return true;
  if (left.node.kind === 'root') return !(right.node.kind === 'atom' && right.node.text === '/');
  return left.node.kind === 'scripts' && left.node.limits;
}

export function place(nodes: Node[], continued = false): Placed[] {
  return spaced(nodes, { continued }).map((item, at, items) => {
    const left = items[at - 1];
    return { ...item, gap: item.gap || (left && needsRoom(left, item) ? 1 : 0), box: nodeBox(item.node) };
  });
}

export function join(items: Placed[]): Box {
  return beside(items.flatMap(({ box, gap }, at) => (at > 0 && gap > 0 ? [blank(gap), box] : [box])));
}

function layout(nodes: Node[], continued = false): Box {
  return join(place(nodes, continued));
}
