import type { Env } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import type { TrajectoryFeed } from '../../bridge/host.ts';
import { type Filter, isFiltering } from '../../trajectory/filter.ts';
import { type Finding, type FindingGroup, findingsOf } from '../../trajectory/findings.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { matches, rowHolds } from '../../trajectory/search.ts';
import type { Survey } from '../../trajectory/survey.ts';
import type { TextField } from '../field/text-field.ts';
import { Help } from '../kit/help.tsx';
import { Notices } from '../kit/notices.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { nearestIndex } from '../kit/scroll.ts';
import type { PageDrawings } from '../surface.ts';
import { GraphWalk } from './graph-walk.ts';
import { Inspector, type Subject, timeOf } from './inspector.ts';
import { LedgerList } from './ledger-list.ts';
import { TimeAxis } from './time-axis.ts';
import { Hits, Watched } from './whole-thread.ts';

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
  readonly drawings: PageDrawings;
  /** The thread's paths name files of another machine. */
  readonly isFar?: boolean;
  /** How many subagents deep it is. */
  readonly depth: number;
  /** Missing where Esc does not leave. */
  readonly back?: () => void;
  close(): void;
  openSubagent(threadId: string): Promise<void>;
  /** Hears of what changes with no key and outside the stores. */
  changed(): void;
}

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
  readonly hits: Hits;
  readonly failures: Hits;
  readonly survey: Watched<Survey>;
  /** The cursor among the findings. */
  findingIndex = 0;
  /** A record that names several subagents opens each in turn. */
  subagentVisits = 0;
  readonly #rememberFindings = rememberLast<readonly FindingGroup[]>();
  #load = new AbortController();

  constructor(source: TrajectoryFeed, frame: Frame) {
    this.source = source;
    this.frame = frame;
    this.ledger = new LedgerList(source);
    this.axis = new TimeAxis(source);
    this.walk = new GraphWalk(source, frame.changed);
    this.inspector = new Inspector(source, (work) => this.notices.attempt(work.then(frame.changed)));
    this.hits = new Hits(source, frame.changed);
    this.failures = new Hits(source, frame.changed);
    this.survey = new Watched(frame.changed);
    // The overview of a long thread waits for the count, so as not to slow it down.
    const look = () => {
      const { summary, hasEarlier, hasLater } = this.trajectory;
      if (summary && (hasEarlier || hasLater) && this.survey.key === undefined) this.startSurvey();
    };
    source.subscribe(look);
    look();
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

  get groups(): readonly FindingGroup[] {
    const survey = this.survey.state;
    return this.#rememberFindings([survey], () => (survey ? findingsOf(survey, this.trajectory.thread.cwd) : []));
  }

  get findings(): readonly Finding[] {
    return this.groups.flatMap(({ findings }) => findings);
  }

  /** The hits of the whole thread take the ledger's place. */
  get isListing(): boolean {
    return (this.view === 'ledger' || this.view === 'time') && this.ledger.needsHits && !this.ledger.isAround;
  }

  /** To be called when the filter has changed. */
  refilter(only = this.ledger.only): void {
    [this.ledger.only, this.ledger.isAround] = [only, false];
    if (this.ledger.needsHits) this.notices.attempt(this.hits.seek(this.ledger.filter));
    else this.hits.clear();
  }

  /** Filters the ledger, from whichever view. */
  narrow(only: Omit<Filter, 'query'>): void {
    if (this.view !== 'time') this.show('ledger');
    this.state.patch({ inspecting: false });
    this.refilter({ ...this.ledger.only, ...only });
  }

  startSurvey(): void {
    this.notices.attempt(this.survey.start('', () => this.source.watch('trajectorySurvey')));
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
    if (view === 'statistics') this.startSurvey();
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
    const { query } = this.ledger.filter;
    const { record } = subject;
    if (query && record && !rowHolds(record, query) && (record.item.clipped || matches(record, query)))
      this.inspector.search.setQuery(query);
    this.state.patch({ inspecting: true });
  }

  move(distance: number): void {
    const { view, list, axis } = this;
    if (this.state.get().inspecting) this.inspector.pager.scroll(distance);
    else if (view === 'statistics')
      this.findingIndex = nearestIndex(this.findingIndex + distance, this.findings.length);
    else if (this.isListing) {
      const { hits } = this;
      const [to, direction] = [
        nearestIndex(hits.index + distance, hits.state?.hits.length ?? 0),
        distance < 0 ? -1 : 1,
      ] as const;
      if (to === hits.index && hits.state && hits.hasPage(direction)) this.notices.attempt(hits.turnPage(direction));
      else hits.index = to;
    } else if (distance === Infinity && this.trajectory.hasLater) {
      this.notices.attempt(
        this.source
          .call('showLatestRecords')
          .then(() => this.move(Infinity))
          .then(this.frame.changed),
      );
    } else {
      if (distance < 0 && list.index <= 0) this.load('page');
      const from = list.index;
      list.moveBy(distance);
      if (distance > 0 && list.index === from) this.load('later');
      const time = timeOf(this.subject);
      if (view === 'time' && time !== undefined && axis.anchor === undefined) axis.point(time);
    }
  }

  movePage(direction: 1 | -1): void {
    const size = this.state.get().inspecting ? this.inspector.pager.height : this.list.window.size;
    this.move(direction * Math.max(1, size - 1));
  }

  moveToMatch(direction: 1 | -1): void {
    if (this.isListing) this.move(direction);
    else if (this.view !== 'graph') this.ledger.moveToNext('record', direction);
    else if (!this.walk.moveToMatch(this.ledger.query.trim(), direction))
      this.notices.say('info', 'No record matches.');
  }

  back(): void {
    const { ledger, axis, walk } = this;
    this.inspector.search.reset();
    const shown = this.isListing ? this.hits : this.view === 'statistics' ? this.survey : undefined;
    const running = [this.failures, shown].find((pass) => pass?.isRunning);
    if (this.trajectory.loading !== undefined) this.#load.abort();
    else if (running) running.stop();
    else if (this.state.get().inspecting) this.state.patch({ inspecting: false });
    else if (walk.replaying) walk.replay(false);
    else if (ledger.isAround) ledger.isAround = false;
    else if (isFiltering(ledger.filter) || ledger.query) {
      ledger.clearFilter();
      this.hits.clear();
    } else if (ledger.range) [ledger.range, axis.anchor] = [undefined, undefined];
    else this.frame.back?.();
  }

  load(amount: 'page' | 'later' | 'all'): void {
    const { hasEarlier, hasLater } = this.trajectory;
    if (this.state.get().loading || !{ page: hasEarlier, later: hasLater, all: hasEarlier || hasLater }[amount]) return;
    this.state.patch({ loading: true });
    const work =
      amount === 'all'
        ? this.#loadMany()
        : this.source.call(amount === 'page' ? 'loadEarlierRecords' : 'loadLaterRecords');
    this.notices.attempt(work.finally(() => this.state.patch({ loading: false })));
  }

  async #loadMany(): Promise<void> {
    this.#load = new AbortController();
    const { signal } = this.#load;
    try {
      await this.source.call('loadManyRecords', {}, { signal });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (signal.aborted) this.notices.say('info', 'Loading stopped.');
    else if (this.trajectory.hasEarlier)
      this.notices.say('info', 'The rest is too long to hold. Search and Stats cover all of it.');
  }

  close(): void {
    this.#load.abort();
    for (const pass of [this.hits, this.failures, this.survey]) pass.stop();
    this.walk.replay(false);
    this.inspector.show(undefined);
    this.source.close();
  }
}
