import type { ItemState } from '../thread/model.ts';
import type { Section, TimeRange } from './model.ts';
import { extentOf, type Lane, laneOf } from './record.ts';
import { sharedHead } from './shared-head.ts';

export interface Span {
  /** A record's id, or a section's for the wait for its first token. */
  readonly id: string;
  readonly lane: Lane;
  readonly phase?: 'waiting' | 'decoding';
  readonly start: number;
  /** Without it the span is only a mark. */
  readonly end?: number;
  readonly state: ItemState | 'unfinished';
}

export interface Timeline {
  readonly from: number;
  /** Always later than `from`. */
  readonly to: number;
  readonly spans: readonly Span[];
}

const NARROWEST_MS = 10;
const made = new WeakMap<Section, readonly Span[]>();

/** The last spans that were gathered, with their count and extent up to each section. */
let last: { sections: readonly Section[]; spans: Span[]; reach: { length: number; from: number; to: number }[] } = {
  sections: [],
  spans: [],
  reach: [],
};

/** Missing where no time was recorded. It starts at the first section that has changed. */
export function timeline(sections: readonly Section[]): Timeline | undefined {
  const kept = sharedHead(sections, last.sections);
  const reach = last.reach.slice(0, kept);
  let { length, from, to } = reach.at(-1) ?? { length: 0, from: Infinity, to: -Infinity };
  const added: Span[] = [];
  for (const section of sections.slice(kept)) {
    const own = made.get(section) ?? spansOf(section);
    made.set(section, own);
    for (const span of own) {
      added.push(span);
      from = Math.min(from, span.start);
      to = Math.max(to, span.end ?? span.start);
    }
    reach.push({ length: length + added.length, from, to });
  }
  const spans = last.spans.slice(0, length).concat(added);
  last = { sections, spans, reach };
  return spans.length > 0 ? { from, to: Math.max(to, from + 1), spans } : undefined;
}

export function spansOf({ id, startedAt, timeToFirstTokenMs, records }: Section): Span[] {
  const spans: Span[] = [];
  if (startedAt !== undefined && timeToFirstTokenMs !== undefined) {
    const end = startedAt + timeToFirstTokenMs;
    spans.push({ id, lane: 'model', phase: 'waiting', start: startedAt, end, state: 'completed' });
  }
  for (const record of records) {
    const extent = extentOf(record);
    if (!extent) continue;
    const isTimed = record.startedAt !== undefined && record.durationMs !== undefined;
    const phase = isTimed && (record.kind === 'assistant' || record.kind === 'reasoning') ? 'decoding' : undefined;
    const [start, end] = extent;
    spans.push({
      id: record.id,
      lane: laneOf(record),
      phase,
      start,
      end: isTimed ? end : undefined,
      state: record.state,
    });
  }
  return spans;
}

/** A `factor` over 1 zooms in. The time `anchor` stays where it is on the screen. */
export function zoomed([from, to]: TimeRange, factor: number, anchor: number, bounds: TimeRange): [number, number] {
  const width = Math.min(bounds[1] - bounds[0], Math.max(NARROWEST_MS, (to - from) / factor));
  const start = anchor - (to > from ? (anchor - from) / (to - from) : 0.5) * width;
  return panned([start, start + width], 0, bounds);
}

/** Moves a view by some milliseconds, as far as the bounds allow. */
export function panned([from, to]: TimeRange, by: number, [first, last]: TimeRange): [number, number] {
  const width = Math.min(to - from, last - first);
  const start = Math.max(first, Math.min(from + by, last - width));
  return [start, start + width];
}
