// Where the page gets a thread from: its server, or the data inside an exported file.

import { type Readable, Store } from '../../base/store.ts';
import { type Filter, type Found, findIn } from '../../trajectory/filter.ts';
import type { Link } from '../../trajectory/link.ts';
import type { Details, Progress, Trajectory, TrajectoryRecord, TurnChanges } from '../../trajectory/model.ts';
import { excerptOf } from '../../trajectory/search.ts';
import { type Survey, surveyOf } from '../../trajectory/survey.ts';
import { applyUpdate, type Exported, type Figures, type Problem, type Update } from '../protocol.ts';

export interface FeedState {
  readonly trajectory?: Trajectory;
  readonly problem?: string;
  readonly loading?: boolean;
}

export type Search = Filter & { readonly skip?: number };
/** Reports on the whole thread until the function that it returns is called. */
export type Pass<Data> = (report: (state: Partial<Data> & Progress) => void) => () => void;

export interface Feed {
  readonly exported: boolean;
  readonly state: Readable<FeedState>;
  /** Keeps `state` current until the function that it returns is called. */
  watch(): () => void;
  load(part: 'earlier' | 'later' | 'latest'): void;
  /** Loads a record among its neighbours. */
  show(link: Link): void;
  survey: Pass<Survey>;
  search(search: Search): Pass<Found>;
  changes(sectionId: string): Promise<TurnChanges>;
  details(recordId: string): Promise<Details>;
  figures(recordId: string): Promise<Figures>;
}

const GONE = 'codexy is no longer serving this page. Run codexy trajectory --web again.';

export function servedFeed(thread: string): Feed {
  const state = new Store<FeedState>({});
  const address = (route: string, more = {}) => `${route}?${new URLSearchParams({ thread, ...more })}`;
  async function ask(url: string, method: string) {
    const response = await fetch(url, { method }).catch(() => Promise.reject(new Error(GONE)));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  /** A browser opens only six connections to a server, so a finished pass keeps its own only while it can be seen to grow. */
  const pass =
    <Data>(url: string): Pass<Data> =>
    (report) => {
      let events: EventSource | undefined;
      let isDone = false;
      const end = () => {
        events?.close();
        events = undefined;
      };
      const mayGrow = () => state.get().trajectory?.live && !document.hidden;
      function listen() {
        if (events) return;
        events = new EventSource(url);
        events.onerror = () => {
          events?.close();
          if (!isDone) report({ progress: 1, problem: GONE } as Partial<Data> & Progress);
        };
        events.onmessage = ({ data }) => {
          const message: Data & Progress = JSON.parse(data);
          if (message.progress < 1 && isDone) return;
          isDone = message.progress === 1;
          report(message);
          if (isDone && !mayGrow()) end();
        };
      }
      const review = () => (mayGrow() ? listen() : document.hidden && isDone && end());
      const unsubscribe = state.subscribe(review);
      document.addEventListener('visibilitychange', review);
      listen();
      return () => {
        unsubscribe();
        document.removeEventListener('visibilitychange', review);
        end();
      };
    };
  const move = (url: string) => ask(url, 'POST').catch((error: Error) => state.patch({ problem: error.message }));
  return {
    exported: false,
    state,
    watch() {
      const events = new EventSource(address('updates'));
      events.onerror = () => state.patch({ problem: GONE });
      events.onmessage = ({ data }) => {
        const message: Update | Problem = JSON.parse(data);
        if ('problem' in message) {
          events.close();
          state.patch(message);
        } else state.patch({ trajectory: applyUpdate(message, state.get().trajectory), problem: undefined });
      };
      return () => events.close();
    },
    load(part) {
      if (state.get().loading) return;
      state.patch({ loading: true });
      move(address(part)).finally(() => state.patch({ loading: false }));
    },
    show: ({ id, kind, place }) => move(address('show', { input: JSON.stringify({ id, kind, place }) })),
    survey: pass(address('survey')),
    search: (search) => pass(address('search', { input: JSON.stringify(search) })),
    changes: (turn) => ask(address('changes', { turn }), 'GET'),
    details: (record) => ask(address('details', { record }), 'GET'),
    figures: (record) => ask(address('figures', { record }), 'GET'),
  };
}

export function exportedFeed(exported: Exported, thread: string): Feed {
  const found = new Map(exported).get(thread) ?? { problem: 'This file does not hold that thread.' };
  const details = new Map('details' in found ? found.details : []);
  const figures = new Map('figures' in found ? found.figures : []);
  const changes = new Map('changes' in found ? found.changes : []);
  const sections = 'trajectory' in found ? found.trajectory.sections : [];
  return {
    exported: true,
    state: new Store<FeedState>(found),
    watch: () => () => {},
    load() {},
    show() {},
    survey: atOnce(() => surveyOf(sections)),
    search(search) {
      const lostMatch = ({ id }: TrajectoryRecord) => {
        const whole = details.get(id)?.whole;
        return whole && excerptOf(whole.item, search.query ?? '');
      };
      return atOnce(() => findIn(sections, search, undefined, lostMatch));
    },
    changes: async (id) => changes.get(id) ?? Promise.reject(new Error('This file does not hold that turn.')),
    details: async (id) => details.get(id) ?? Promise.reject(new Error('This file does not hold that record.')),
    figures: async (id) => figures.get(id) ?? [],
  };
}

const atOnce =
  <Data>(gather: () => Data): Pass<Data> =>
  (report) => {
    report({ ...gather(), progress: 1 });
    return () => {};
  };
