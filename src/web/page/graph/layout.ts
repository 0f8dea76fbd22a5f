// Pixels for the graph: records run down the page, and lanes across it.
import type { Edge, EdgeKind, Graph as Flow } from '../../../trajectory/graph.ts';
import type { Section, TrajectoryRecord } from '../../../trajectory/model.ts';

export interface Chip {
  readonly record: TrajectoryRecord;
  readonly lane: number;
  readonly x: number;
  readonly y: number;
  readonly width: number;
}

export interface Wire {
  readonly key: string;
  readonly kind: EdgeKind;
  readonly from: Chip;
  readonly to: Chip;
  /** In SVG's syntax. */
  readonly path: string;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly lanes: readonly { readonly label: string; readonly x: number; readonly width: number }[];
  readonly bands: readonly { readonly section: Section; readonly y: number; readonly height: number }[];
  readonly chips: ReadonlyMap<string, Chip>;
  readonly wires: readonly Wire[];
}

export const CHIP_HEIGHT = 30;
const ROW_GAP = 16;
export const ROW_PITCH = CHIP_HEIGHT + ROW_GAP;
const BAND_HEAD = 36;
const BAND_GAP = 10;
/** Below the last band, for the controls that float there. */
const CONTROLS_ROOM = 48;
const SIDE = 36;
const GUTTER = 64;
const INDENT = 30;
const CORNER = 8;
const NARROWEST = 720;
const WIDEST = 1400;
const LANES = [
  { name: 'input', label: 'Input', share: 0.27 },
  { name: 'model', label: 'Model', share: 0.33 },
  { name: 'tool', label: 'Tools', share: 0.4 },
];

export function layoutOf(flow: Flow, room: number): Layout {
  const width = Math.min(Math.max(room, NARROWEST), WIDEST);
  let x = SIDE;
  const lanes = LANES.map(({ label, share }) => {
    const lane = { label, x, width: Math.round((width - 2 * SIDE - 2 * GUTTER) * share) };
    x += lane.width + GUTTER;
    return lane;
  });
  const chips = new Map<string, Chip>();
  let y = BAND_GAP;
  const bands = flow.bands.map(({ section, firstRow, lastRow }) => {
    const top = y;
    y += BAND_HEAD;
    for (const { record, lane: name, row } of flow.nodes) {
      if (row < firstRow || row > lastRow) continue;
      const lane = LANES.findIndex((each) => each.name === name);
      const { x = 0, width = 0 } = lanes[lane] ?? {};
      const indent = record.parentId === undefined ? 0 : INDENT;
      chips.set(record.id, { record, lane, x: x + indent, y, width: width - indent });
      y += ROW_PITCH;
    }
    y += BAND_GAP;
    return { section, y: top, height: y - BAND_GAP - top };
  });
  return {
    width,
    height: y + CONTROLS_ROOM,
    lanes,
    bands,
    chips,
    wires: flow.edges.flatMap((edge) => wireOf(edge, chips)),
  };
}

function wireOf({ kind, ...ends }: Edge, chips: ReadonlyMap<string, Chip>): Wire | [] {
  const [from, to] = [chips.get(ends.from), chips.get(ends.to)];
  return from && to ? { key: `${kind} ${ends.from} ${ends.to}`, kind, from, to, path: route(from, to) } : [];
}

/** Keeps to the gutters, so that no wire crosses a chip. Wires arrive above a chip's middle and leave below it. */
function route(from: Chip, to: Chip): string {
  const [leave, arrive] = [from.y + CHIP_HEIGHT / 2 + 5, to.y + CHIP_HEIGHT / 2 - 5];
  if (to.lane > from.lane) return detour(from.x + from.width, leave, from.x + from.width + 38, to.x, arrive);
  if (to.lane < from.lane) return detour(from.x, leave, to.x + to.width + 22, to.x + to.width, arrive);
  const bottom = from.y + CHIP_HEIGHT;
  if (to.x > from.x) {
    const middle = to.y + CHIP_HEIGHT / 2;
    return `M${from.x + 12} ${bottom}V${middle - CORNER}q0 ${CORNER} ${CORNER} ${CORNER}H${to.x}`;
  }
  if (to.y - bottom === ROW_GAP) return `M${to.x + to.width / 2} ${bottom}V${to.y}`;
  return detour(from.x, leave, to.x - 18, to.x, arrive);
}

/** Across to `channel`, along it, and across again, with round corners. */
function detour(x0: number, y0: number, channel: number, x1: number, y1: number): string {
  const [out, along, back] = [channel - x0, y1 - y0, x1 - channel].map((by) => Math.sign(by) * CORNER) as [
    number,
    number,
    number,
  ];
  return `M${x0} ${y0}H${channel - out}q${out} 0 ${out} ${along}V${y1 - along}q0 ${along} ${back} ${along}H${x1}`;
}
