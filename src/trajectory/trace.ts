// Chrome's trace format, which Perfetto reads. Slices on one track must not overlap, so each lane has as many as it needs.
import { sectionTitle, shownState } from './format.ts';
import type { Section } from './model.ts';
import { spansOf } from './timeline.ts';

export interface TraceEvent {
  readonly name: string;
  /** The format has two letters for an instant, and Chrome DevTools drops those written as `i`. */
  readonly ph: 'M' | 'X' | 'I';
  readonly pid: 1;
  readonly tid: number;
  /** In microseconds, like `dur`. */
  readonly ts?: number;
  readonly dur?: number;
  readonly cat?: string;
  readonly s?: 't';
  readonly args: object;
}

const LANES = { turn: 'Turns', input: 'Input', model: 'Model', tool: 'Tools' };
type Lane = keyof typeof LANES;

interface Slice {
  readonly lane: Lane;
  readonly name: string;
  readonly start: number;
  readonly end?: number;
  readonly args: object;
}

const micros = (ms: number) => Math.round(ms * 1000);

/** Turns a thread's sections into events, oldest first and a few at a time. */
export class Tracer {
  readonly #tracks: { readonly lane: Lane; freeFrom: number }[] = [];

  events(section: Section): TraceEvent[] {
    return slicesOf(section).map(({ lane, name, start, end, args }) => {
      const [ts, until] = [micros(start), micros(end ?? start)];
      let index = this.#tracks.findIndex((track) => track.lane === lane && track.freeFrom <= ts);
      if (index < 0) index = this.#tracks.length;
      this.#tracks[index] = { lane, freeFrom: until };
      const shape = end === undefined ? ({ ph: 'I', s: 't' } as const) : ({ ph: 'X', dur: until - ts } as const);
      return { name, cat: lane, pid: 1, tid: index + 1, ts, ...shape, args };
    });
  }

  /** Names the process and the tracks that were used. */
  names(title: string): TraceEvent[] {
    const meta = (name: string, tid: number, args: object): TraceEvent => ({ name, ph: 'M', pid: 1, tid, args });
    const tracks = this.#tracks.flatMap(({ lane }, index) => {
      const rank = this.#tracks.slice(0, index).filter((track) => track.lane === lane).length;
      return [
        meta('thread_name', index + 1, { name: rank > 0 ? `${LANES[lane]} ${rank + 1}` : LANES[lane] }),
        meta('thread_sort_index', index + 1, { sort_index: Object.keys(LANES).indexOf(lane) * 1000 + rank }),
      ];
    });
    return [meta('process_name', 0, { name: title }), ...tracks];
  }
}

function slicesOf(section: Section): Slice[] {
  const records = new Map(section.records.map((record) => [record.id, record]));
  const slices = spansOf(section).map(({ id, lane, phase, start, end, state }): Slice => {
    const { label = '', kind, summary, parentId } = records.get(id) ?? {};
    if (phase === 'waiting') return { lane, name: 'waiting for the first token', start, end, args: {} };
    return { lane, name: label, start, end, args: { id, kind, state, summary, parentId } };
  });
  const { id, startedAt: start, durationMs, model, tokens } = section;
  if (start !== undefined && !section.between) {
    const end = durationMs === undefined ? undefined : start + durationMs;
    slices.push({
      lane: 'turn',
      name: sectionTitle(section),
      start,
      end,
      args: { id, state: shownState(section), model, tokens },
    });
  }
  return slices.sort((a, b) => a.start - b.start);
}
