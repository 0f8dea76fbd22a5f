import type { Env } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import type { TrajectoryFeed } from '../../bridge/host.ts';
import type { Trajectory, TrajectoryRecord } from '../../trajectory/model.ts';
import { slowestTools } from '../../trajectory/stats.ts';
import type { TextField } from '../field/text-field.ts';
import { Help } from '../kit/help.tsx';
import { Notices } from '../kit/notices.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { nearestIndex } from '../kit/scroll.ts';
import type { LiveDrawings } from '../live-drawings.ts';
import { GraphWalk } from './graph-walk.ts';
import { Inspector, type Subject, timeOf } from './inspector.ts';
import { LedgerList } from './ledger-list.ts';
import { TimeAxis } from './time-axis.ts';

export const VIEWS = ['ledger', 'time', 'graph', 'statistics'] as const;
export type ViewName = (typeof VIEWS)[number];

interface PageState {
  readonly view: ViewName;
  /** The inspector has the keys. */
  readonly inspecting: boolean;
  /** The search field, while it has the keys. It is the inspector's while that is open. */
  readonly search?: TextField;
  readonly loading: boolean;
}

/** What the page around an explorer does for it. */
export interface Frame {
  readonly env: Env;
  readonly drawings: LiveDrawings;
  /** How many subagents deep it is. */
  readonly depth: number;
  /** Missing where Esc does not leave. */
  readonly back?: () => void;
  close(): void;
  openSubagent(threadId: string): Promise<void>;
  /** Hears of what changes with no key and outside the stores. */
  changed(): void;
}

const SLOWEST = 10;

/** The state of one thread's trajectory page. It knows nothing of the terminal. */
export class Explorer {
  readonly state = new Store<PageState>({ view: 'ledger', inspecting: false, loading: false });
  readonly notices = new Notices();
  readonly help = new Help();
  readonly source: TrajectoryFeed;
  readonly frame: Frame;
  readonly ledger: LedgerList;
  readonly axis: TimeAxis;
  readonly walk: GraphWalk;
  readonly inspector: Inspector;
  /** The cursor among the slowest tools. */
  slowIndex = 0;
  /** A record that names several subagents opens each in turn. */
  subagentVisits = 0;
  readonly #rememberSlowest = rememberLast<readonly TrajectoryRecord[]>();
  readonly #closed = new AbortController();

  constructor(source: TrajectoryFeed, frame: Frame) {
    this.source = source;
    this.frame = frame;
    this.ledger = new LedgerList(source);
    this.axis = new TimeAxis(source);
    this.walk = new GraphWalk(source, frame.changed);
    this.inspector = new Inspector(source, (work) => this.notices.attempt(work.then(frame.changed)));
  }

  get trajectory(): Trajectory {
    return this.source.get();
  }

  get view(): ViewName {
    return this.state.get().view;
  }

  /** What has the cursor, outside the statistics. */
  get list(): LedgerList | GraphWalk {
    return this.view === 'graph' ? this.walk : this.ledger;
  }

  get slowest(): readonly TrajectoryRecord[] {
    const { sections } = this.trajectory;
    return this.#rememberSlowest([sections], () => slowestTools(sections, SLOWEST));
  }

  /** What the cursor of the current view is on. */
  get subject(): Subject | undefined {
    const isGraph = this.view === 'graph';
    const row = isGraph ? undefined : this.ledger.current;
    if (row && row.type !== 'record') return { section: row.section };
    const record = isGraph ? this.walk.current : row?.record;
    const section = record && this.trajectory.sections.findLast(({ id }) => id === record.sectionId);
    return section && { section, record };
  }

  /** The cursor stays on its record from one view to the next. */
  show(view: ViewName): void {
    const { ledger, walk, subject } = this;
    const from = this.view;
    const record = subject?.record ?? subject?.section.records[0];
    walk.replay(false);
    if (view === 'graph' && from !== 'graph') walk.select(ledger.following ? undefined : record?.id);
    if (from === 'graph' && walk.following) ledger.following = true;
    else if (from === 'graph' && record) ledger.select(record.id);
    const time = timeOf(subject);
    if (view === 'time' && time !== undefined) this.axis.point(time);
    this.axis.anchor = undefined;
    this.inspector.search.reset();
    this.state.patch({ view, inspecting: false });
  }

  /** Gives the inspector the keys, on a record that then stays put while the thread grows. */
  inspect(recordId?: string): void {
    if (recordId) {
      this.show('ledger');
      this.ledger.select(recordId);
    }
    const { subject } = this;
    if (!subject) return;
    if (this.view === 'graph') {
      this.walk.replay(false);
      this.walk.select(subject.record?.id);
    } else this.ledger.following = false;
    this.inspector.show(subject);
    this.state.patch({ inspecting: true });
  }

  move(distance: number): void {
    const { view, list, axis } = this;
    if (this.state.get().inspecting) this.inspector.pager.scroll(distance);
    else if (view === 'statistics') this.slowIndex = nearestIndex(this.slowIndex + distance, this.slowest.length);
    else {
      if (distance < 0 && list.index <= 0) this.load('page');
      list.moveBy(distance);
      const time = timeOf(this.subject);
      if (view === 'time' && time !== undefined && axis.anchor === undefined) axis.point(time);
    }
  }

  movePage(direction: 1 | -1): void {
    const size = this.state.get().inspecting ? this.inspector.pager.height : this.list.window.size;
    this.move(direction * Math.max(1, size - 1));
  }

  moveToMatch(direction: 1 | -1): void {
    if (this.view !== 'graph') this.ledger.moveToNext('record', direction);
    else if (!this.walk.moveToMatch(this.ledger.query.trim(), direction))
      this.notices.say('info', 'No loaded record matches.');
  }

  back(): void {
    const { ledger, axis, walk } = this;
    this.inspector.search.reset();
    if (this.state.get().inspecting) this.state.patch({ inspecting: false });
    else if (walk.replaying) walk.replay(false);
    else if (ledger.query) ledger.query = '';
    else if (ledger.range) [ledger.range, axis.anchor] = [undefined, undefined];
    else this.frame.back?.();
  }

  load(amount: 'page' | 'all'): void {
    if (this.state.get().loading || !this.trajectory.hasEarlier) return;
    this.state.patch({ loading: true });
    const work =
      amount === 'all'
        ? this.source.call('loadAllRecords', {}, { signal: this.#closed.signal })
        : this.source.call('loadEarlierRecords');
    this.notices.attempt(work.finally(() => this.state.patch({ loading: false })));
  }

  close(): void {
    this.#closed.abort();
    this.walk.replay(false);
    this.inspector.show(undefined);
    this.source.close();
  }
}
