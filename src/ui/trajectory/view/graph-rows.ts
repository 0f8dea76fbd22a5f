// The graph as text. Each record has a row to itself, so an edge can leave and enter sideways without crossing one.

import { formatNumber } from '../../../base/text.ts';
import { paint, type Style } from '../../../terminal/style.ts';
import { fit, textWidth, truncate } from '../../../terminal/width.ts';
import { sectionTitle, shownState } from '../../../trajectory/format.ts';
import { EDGE_KINDS, type EdgeKind, type Graph, type GraphNode } from '../../../trajectory/graph.ts';
import type { Section } from '../../../trajectory/model.ts';
import { matches } from '../../../trajectory/search.ts';
import { rememberLast } from '../../kit/remember-last.ts';
import { scrolledTo } from '../../kit/scroll.ts';
import { spread } from '../../kit/text-rows.ts';
import type { Explorer } from '../explorer.ts';
import { nameOf, STATES, styleOf, summaryOf, took } from './styles.ts';
import { type Point, Wires } from './wires.ts';

type Layout = { rows: (GraphNode | Section)[]; places: Map<string, { node: GraphNode; y: number }> };

const LANES = ['input', 'model', 'tool'];
const EDGES: Record<EdgeKind, Style> = {
  prompt: paint.cyan,
  result: paint.blue,
  call: paint.green,
  subcall: paint.magenta,
  loop: paint.yellow,
};
const GUTTER = 6;
const MARGIN = 2;
const remember = rememberLast<Layout>();

/** `moving` says that the next tick would look different. */
export function graphRows(
  page: Explorer,
  width: number,
  height: number,
  tick: number,
): { rows: string[]; moving: boolean } {
  const { walk } = page;
  const { graph, current, flight } = walk;
  const { rows, places } = remember([graph], () => layOut(graph));
  const room = Math.max(1, height - 2);
  const cursor = places.get(current?.id ?? '')?.y ?? 0;
  const top = scrolledTo(cursor, walk.window.top, room, rows.length);
  walk.window = { top, size: room };
  const laneWidth = Math.max(4, Math.floor((width - MARGIN - 2 * GUTTER - 1) / 3));
  const leftOf = ({ lane }: GraphNode) => MARGIN + LANES.indexOf(lane) * (laneWidth + GUTTER);
  const isAhead = (y: number) => walk.replaying && y > cursor;
  const chipOf = ({ record }: GraphNode) => {
    const state =
      record.state === 'completed'
        ? ''
        : `${{ running: '◦', interrupted: '■', unfinished: '◌' }[record.state as string] ?? '✗'} `;
    return truncate(
      `${state}${record.retried ? '↻ ' : ''}${nameOf(record)} ${summaryOf(record, page.trajectory.thread.cwd)}`.trimEnd(),
      laneWidth,
    );
  };

  const wires = new Wires(top, room);
  const nextId = walk.records[walk.index + 1]?.id;
  let moving = flight !== undefined;
  for (const edge of graph.edges) {
    const [from, to] = [places.get(edge.from), places.get(edge.to)];
    if (!from || !to || Math.max(from.y, to.y) < top || Math.min(from.y, to.y) >= top + room) continue;
    const side = Math.sign(leftOf(to.node) - leftOf(from.node));
    const rightOf = (node: GraphNode) => leftOf(node) + textWidth(chipOf(node)) + 1;
    const track = side < 0 ? leftOf(to.node) + laneWidth + 2 : Math.max(0, leftOf(to.node) - (side > 0 ? 3 : 2));
    const start: Point = [side > 0 ? rightOf(from.node) : leftOf(from.node) - 1, from.y];
    const end: Point = [side < 0 ? rightOf(to.node) : leftOf(to.node) - 1, to.y];
    const isDim = isAhead(to.y) || (walk.highlighted !== undefined && walk.highlighted !== edge.kind);
    const path = wires.draw(start, track, end, isDim ? undefined : EDGES[edge.kind]);
    const flows = to.node.record.state === 'running' && page.trajectory.live && !walk.replaying && !walk.paused;
    if (flows) wires.packet(path[tick % path.length], EDGES[edge.kind]);
    if (flight !== undefined && edge.to === nextId)
      wires.packet(path[Math.floor(flight * (path.length - 1))], EDGES[edge.kind]);
    moving ||= flows;
  }

  const query = page.ledger.query.trim();
  const body = rows.slice(top, top + room).map((row, at) => {
    const y = top + at;
    if (!('record' in row)) {
      const title = ` ${[paint.bold(sectionTitle(row)), STATES[shownState(row)], took(row) && paint.dim(took(row))].filter(Boolean).join(' ')} `;
      return title + wires.cells(y, textWidth(title), width - 1, paint.dim('┄'));
    }
    const { record } = row;
    const chip = chipOf(row);
    const name = chip.slice(
      0,
      chip.indexOf(nameOf(record)) < 0 ? undefined : chip.indexOf(nameOf(record)) + nameOf(record).length,
    );
    const isDim = isAhead(y) || (query !== '' && !matches(record, query));
    const shown =
      y === cursor
        ? paint.cyan.inverse(chip)
        : isDim
          ? paint.dim(chip)
          : styleOf(record)(name) + chip.slice(name.length);
    const before = y === cursor ? `›${wires.cells(y, 1, leftOf(row))}` : wires.cells(y, 0, leftOf(row));
    return before + shown + wires.cells(y, leftOf(row) + textWidth(chip), width - 1).trimEnd();
  });
  const heads =
    ' '.repeat(MARGIN) + LANES.map((lane) => paint.dim(fit(lane.toUpperCase(), laneWidth))).join(' '.repeat(GUTTER));
  return { rows: [toolbarRow(page, graph, width), heads, ...body], moving };
}

function layOut({ nodes, bands }: Graph): Layout {
  const starts = new Map(bands.map(({ section, firstRow }) => [firstRow, section]));
  const layout: Layout = { rows: [], places: new Map() };
  for (const node of nodes) {
    const section = starts.get(node.row);
    if (section) layout.rows.push(section);
    layout.places.set(node.record.id, { node, y: layout.rows.push(node) - 1 });
  }
  return layout;
}

function toolbarRow({ walk, trajectory }: Explorer, { before, after }: Graph, width: number): string {
  const legend = EDGE_KINDS.map((kind) =>
    kind === walk.highlighted ? paint.inverse(EDGES[kind](kind)) : EDGES[kind](kind),
  );
  const more = trajectory.hasEarlier ? '+' : '';
  const outside = [
    before > 0 ? `${formatNumber(before)}${more} before` : more && 'more before',
    after > 0 && `${formatNumber(after)} after`,
  ].filter(Boolean);
  const playing = [
    walk.replaying && 'replay',
    walk.paused && 'paused',
    (walk.replaying || walk.speed > 1) && `×${walk.speed}`,
  ].filter(Boolean);
  return spread(
    ` ${legend.join(' ')}`,
    [paint.dim(outside.join(', ')), paint.cyan(playing.join(' '))].filter(Boolean).join('  '),
    width - 1,
  );
}
