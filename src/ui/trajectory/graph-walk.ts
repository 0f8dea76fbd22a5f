import type { Readable } from '../../base/store.ts';
import { EDGE_KINDS, type EdgeKind, GRAPH_WINDOW, type Graph, graph, replayDelay } from '../../trajectory/graph.ts';
import type { Trajectory, TrajectoryRecord } from '../../trajectory/model.ts';
import { matches } from '../../trajectory/search.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { nearestIndex } from '../kit/scroll.ts';

/** The graph with its cursor, which a replay moves. The window of records goes where the cursor does. */
export class GraphWalk {
  following = true;
  replaying = false;
  paused = false;
  speed: 1 | 2 | 4 = 1;
  highlighted: EdgeKind | undefined;
  /** The first row in view and how many fit, as the last frame had them. */
  window = { top: 0, size: 1 };
  readonly #trajectory: Readable<Trajectory>;
  readonly #changed: () => void;
  readonly #rememberRecords = rememberLast<TrajectoryRecord[]>();
  readonly #rememberIndex = rememberLast<number>();
  readonly #rememberGraph = rememberLast<Graph>();
  #id: string | undefined;
  #end = Infinity;
  #hop: { timer: NodeJS.Timeout; at: number; ms: number } | undefined;

  constructor(trajectory: Readable<Trajectory>, changed: () => void) {
    this.#trajectory = trajectory;
    this.#changed = changed;
  }

  get records(): readonly TrajectoryRecord[] {
    const { sections } = this.#trajectory.get();
    return this.#rememberRecords([sections], () => sections.flatMap(({ records }) => records));
  }

  get index(): number {
    const { records } = this;
    const found = this.following
      ? -1
      : this.#rememberIndex([records, this.#id], () => records.findLastIndex(({ id }) => id === this.#id));
    return found < 0 ? records.length - 1 : found;
  }

  get current(): TrajectoryRecord | undefined {
    return this.records[this.index];
  }

  get graph(): Graph {
    const { records, index } = this;
    const { sections } = this.#trajectory.get();
    const wanted = Math.min(Math.max(this.#end, index + 1, GRAPH_WINDOW), index + GRAPH_WINDOW);
    this.#end = Math.min(wanted, records.length);
    return this.#rememberGraph([sections, this.#end], () => graph(sections, { end: this.#end, size: GRAPH_WINDOW }));
  }

  /** How far the replay's packet has come on its way to the next record, from 0 to 1. */
  get flight(): number | undefined {
    return this.#hop && Math.min(1, (performance.now() - this.#hop.at) / this.#hop.ms);
  }

  select(id: string | undefined): void {
    this.following = id === undefined;
    this.#id = id;
    this.#schedule();
  }

  moveBy(distance: number): void {
    const { records } = this;
    const index = nearestIndex(this.index + distance, records.length);
    this.select(distance > 0 && index === records.length - 1 ? undefined : records[index]?.id);
  }

  moveWindow(direction: 1 | -1): void {
    this.#end += direction * GRAPH_WINDOW;
    this.moveBy(direction * GRAPH_WINDOW);
  }

  /** Goes round the ends. Says whether anything matches. */
  moveToMatch(query: string, direction: 1 | -1): boolean {
    const { records, index } = this;
    for (let distance = 1; distance <= records.length; distance++) {
      const record = records.at((index + direction * distance) % records.length);
      if (!record || !matches(record, query)) continue;
      this.select(record.id);
      return true;
    }
    return false;
  }

  /** Replays from the cursor, or from the start when the cursor is at the end. */
  replay(on: boolean): void {
    this.replaying = on;
    this.paused &&= !on;
    if (on && this.index === this.records.length - 1) this.select(this.records[0]?.id);
    else this.#schedule();
  }

  pause(on: boolean): void {
    this.paused = on;
    this.#schedule();
  }

  nextSpeed(): void {
    this.speed = ({ 1: 2, 2: 4, 4: 1 } as const)[this.speed];
    this.#schedule();
  }

  highlightNext(): void {
    this.highlighted = EDGE_KINDS[this.highlighted ? EDGE_KINDS.indexOf(this.highlighted) + 1 : 0];
  }

  #schedule(): void {
    clearTimeout(this.#hop?.timer);
    this.#hop = undefined;
    if (!this.replaying) return;
    const [record, next] = [this.current, this.records[this.index + 1]];
    if (!record || !next) this.replaying = false;
    if (!record || !next || this.paused) return;
    const ms = replayDelay(record, next, this.speed);
    const arrive = () => {
      this.moveBy(1);
      this.#changed();
    };
    this.#hop = { timer: setTimeout(arrive, ms), at: performance.now(), ms };
  }
}
