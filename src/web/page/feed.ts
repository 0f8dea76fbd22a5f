// Where the page gets a thread from: its server, or the data inside an exported file.

import { type Readable, Store } from '../../base/store.ts';
import type { Details, Trajectory } from '../../trajectory/model.ts';
import { applyUpdate, type Exported, type Figures, type Problem, type Update } from '../protocol.ts';

export interface FeedState {
  readonly trajectory?: Trajectory;
  readonly problem?: string;
  readonly loadingEarlier?: boolean;
}

export interface Feed {
  readonly exported: boolean;
  readonly state: Readable<FeedState>;
  /** Keeps `state` current until the function that it returns is called. */
  watch(): () => void;
  loadEarlier(): void;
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
    loadEarlier() {
      if (state.get().loadingEarlier) return;
      state.patch({ loadingEarlier: true });
      ask(address('earlier'), 'POST')
        .catch((error: Error) => state.patch({ problem: error.message }))
        .finally(() => state.patch({ loadingEarlier: false }));
    },
    details: (record) => ask(address('details', { record }), 'GET'),
    figures: (record) => ask(address('figures', { record }), 'GET'),
  };
}

export function exportedFeed(exported: Exported, thread: string): Feed {
  const found = new Map(exported).get(thread) ?? { problem: 'This file does not hold that thread.' };
  const details = new Map('details' in found ? found.details : []);
  const figures = new Map('figures' in found ? found.figures : []);
  return {
    exported: true,
    state: new Store<FeedState>(found),
    watch: () => () => {},
    loadEarlier() {},
    details: async (id) => details.get(id) ?? Promise.reject(new Error('This file does not hold that record.')),
    figures: async (id) => figures.get(id) ?? [],
  };
}
