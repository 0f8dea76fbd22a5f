import type { Section, TrajectoryRecord } from './model.ts';
import { extentOf, type Lane, laneOf } from './record.ts';

export const EDGE_KINDS = ['prompt', 'result', 'call', 'subcall', 'loop'] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

export interface Edge {
  readonly from: string;
  readonly to: string;
  readonly kind: EdgeKind;
}

export interface GraphNode {
  readonly record: TrajectoryRecord;
  readonly lane: Lane;
  readonly row: number;
}

export interface Band {
  readonly section: Section;
  readonly firstRow: number;
  readonly lastRow: number;
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly bands: readonly Band[];
  readonly edges: readonly Edge[];
  /** The loaded records that lie outside the window. */
  readonly before: number;
  readonly after: number;
}

export const GRAPH_WINDOW = 400;

/** The `size` records that end with the `end`th. */
export function graph(sections: readonly Section[], options: { end?: number; size?: number } = {}): Graph {
  const total = sections.reduce((sum, { records }) => sum + records.length, 0);
  const { size = GRAPH_WINDOW } = options;
  const end = Math.min(total, Math.max(size, options.end ?? total));
  const before = Math.max(0, end - size);
  const nodes: GraphNode[] = [];
  const bands: Band[] = [];
  let passed = 0;
  for (const section of sections) {
    const [from, to] = [Math.max(0, before - passed), Math.min(section.records.length, end - passed)];
    passed += section.records.length;
    if (from >= to) continue;
    bands.push({ section, firstRow: nodes.length, lastRow: nodes.length + to - from - 1 });
    for (const record of section.records.slice(from, to))
      nodes.push({ record, lane: laneOf(record), row: nodes.length });
  }
  const shown = new Set(nodes.map(({ record }) => record.id));
  const edges = edgesOf(bands.map(({ section }) => section)).filter(({ from, to }) => shown.has(from) && shown.has(to));
  return { nodes, bands, edges, before, after: total - end };
}

/**
 * A request is drawn as the records that it wrote. Its first one is fed by the `prompt`s and, as a `loop`, by the calls
 * answered since the request before. Inside it, prose leads to the next prose as a `result` and to each `call`.
 */
export function edgesOf(sections: readonly Section[]): Edge[] {
  const edges: Edge[] = [];
  for (const { records } of sections) {
    let feeds: Omit<Edge, 'to'>[] = [];
    let fed: typeof feeds = [];
    let step = 0;
    let prose: string | undefined;
    for (const record of records) {
      const { id, item, parentId } = record;
      if (parentId) edges.push({ from: parentId, to: id, kind: 'subcall' });
      else if (item.kind === 'user' || (item.kind === 'context' && item.role === 'agent'))
        feeds.push({ from: id, kind: 'prompt' });
      else if (record.step) {
        if (record.step > step) [step, fed, feeds, prose] = [record.step, feeds, [], undefined];
        const isCall = laneOf(record) === 'tool';
        if (prose) edges.push({ from: prose, to: id, kind: isCall ? 'call' : 'result' });
        else for (const { from, kind } of fed.splice(0)) edges.push({ from, to: id, kind });
        if (!isCall) prose = id;
        else if (item.call?.output !== undefined) feeds.push({ from: id, kind: 'loop' });
      }
    }
  }
  return edges;
}

export const REPLAY_SPEEDS = [1, 2, 4] as const;
const SHORTEST_MS = 90;
const LONGEST_MS = 1100;

/** How long a replay stays on `record`: the recorded gap to the next, clamped, and then divided by the speed. */
export function replayDelay(record: TrajectoryRecord, next: TrajectoryRecord | undefined, speed: number): number {
  const [from, to] = [extentOf(record), next && extentOf(next)];
  const gap = from && to ? to[0] - from[0] : 0;
  return Math.min(LONGEST_MS, Math.max(SHORTEST_MS, gap)) / speed;
}
