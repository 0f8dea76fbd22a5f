import { Store } from '../../base/store.ts';
import type { TrajectorySource } from '../../bridge/trajectory/source.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { Dialogue } from '../dialogue.ts';
import type { TextField } from '../field/text-field.ts';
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
  /** The first row of the help in view, while that is open. */
  readonly help?: number;
  /** The search field, while it has the keys. */
  readonly search?: TextField;
  readonly loading: boolean;
}

/** The state of one thread's trajectory page. It knows nothing of the terminal. */
export class TrajectoryPage {
  readonly state = new Store<PageState>({ view: 'ledger', inspecting: false, loading: false });
  readonly dialogue = new Dialogue();
  readonly source: TrajectorySource;
  readonly ledger: LedgerList;
  readonly axis: TimeAxis;
  readonly walk: GraphWalk;
  readonly inspector: Inspector;
  /** The cursor among the slowest tools. */
  slowIndex = 0;
  /** A record that names several subagents opens each in turn. */
  subagentVisits = 0;
  readonly #closed = new AbortController();

  /** `changed` hears of what changes with no key and outside the stores. */
  constructor(source: TrajectorySource, changed: () => void) {
    this.source = source;
    this.ledger = new LedgerList(source.state);
    this.axis = new TimeAxis(source.state);
    this.walk = new GraphWalk(source.state, changed);
    this.inspector = new Inspector(source, (work) => this.dialogue.attempt(work.then(changed)));
  }

  get trajectory(): Trajectory {
    return this.source.state.get();
  }

  /** What the cursor of the current view is on. */
  get subject(): Subject | undefined {
    const isGraph = this.state.get().view === 'graph';
    const row = isGraph ? undefined : this.ledger.current;
    if (row && row.type !== 'record') return { section: row.section };
    const record = isGraph ? this.walk.current : row?.record;
    const section = record && this.trajectory.sections.findLast(({ id }) => id === record.sectionId);
    return section && { section, record };
  }

  /** The cursor stays on its record from one view to the next. */
  show(view: ViewName): void {
    const { ledger, walk, subject } = this;
    const from = this.state.get().view;
    const record = subject?.record ?? subject?.section.records[0];
    walk.replay(false);
    if (view === 'graph' && from !== 'graph') walk.select(ledger.following ? undefined : record?.id);
    if (from === 'graph' && walk.following) ledger.following = true;
    else if (from === 'graph' && record) ledger.select(record.id);
    const time = timeOf(subject);
    if (view === 'time' && time !== undefined) this.axis.point(time);
    this.axis.anchor = undefined;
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
    if (this.state.get().view === 'graph') {
      this.walk.replay(false);
      this.walk.select(subject.record?.id);
    } else this.ledger.following = false;
    this.inspector.show(subject);
    this.state.patch({ inspecting: true });
  }

  load(amount: 'page' | 'all'): void {
    if (this.state.get().loading || !this.trajectory.hasEarlier) return;
    this.state.patch({ loading: true });
    const work = amount === 'all' ? this.source.loadAll(this.#closed.signal) : this.source.loadEarlier();
    this.dialogue.attempt(work.finally(() => this.state.patch({ loading: false })));
  }

  close(): void {
    this.#closed.abort();
    this.walk.replay(false);
    this.inspector.show(undefined);
  }
}
