// Where the reader is. It lives in the address, after the `#`, so that Back, Forward and a reload keep it.
import { Store } from '../../base/store.ts';
import { FILTER_KINDS, type Filter } from '../../trajectory/filter.ts';
import type { Link } from '../../trajectory/link.ts';
import type { TimeRange } from '../../trajectory/model.ts';
import { ROOT_THREAD } from '../protocol.ts';

export const VIEWS = ['ledger', 'graph', 'summary', 'files'] as const;

export interface Place extends Filter {
  readonly thread: string;
  /** The threads that led here, each with the record that opened the next. */
  readonly trail: readonly (readonly [thread: string, record: string])[];
  readonly view: (typeof VIEWS)[number];
  /** A record's id, or a section's. */
  readonly record?: string;
  /** The offset of its line in the rollout, which finds it when it is not loaded. */
  readonly line?: number;
  /** It is the system prompt, which can share its line with a compaction. */
  readonly system?: boolean;
  /** The file of that line. It stays in the browser's history, out of an address that may be passed on. */
  readonly rollout?: string;
  readonly range?: TimeRange;
}

export const NO_FILTERS = { range: undefined, query: undefined, kind: undefined, file: undefined, failed: undefined };
const RETRY_MS = 1000;

function read(): Place {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (name: string) => fields.get(name) || undefined;
  const [, from, to] = /^(\d{1,15})-(\d{1,15})$/.exec(text('range') ?? '') ?? [];
  const records = fields.getAll('at');
  return {
    thread: text('thread') ?? ROOT_THREAD,
    trail: fields.getAll('via').map((thread, index) => [thread, records[index] ?? '']),
    view: VIEWS.find((view) => view === text('view')) ?? 'ledger',
    record: text('record'),
    line: /^\d{1,15}$/.test(text('line') ?? '') ? Number(text('line')) : undefined,
    system: fields.has('system') || undefined,
    rollout: history.state ?? undefined,
    range: from ? [Number(from), Number(to)] : undefined,
    query: text('query'),
    kind: FILTER_KINDS.find((kind) => kind === text('kind')),
    file: text('file'),
    failed: fields.has('failed') || undefined,
  };
}

function addressOf({ trail, view, range, rollout: _, ...rest }: Place): string {
  const all = { ...rest, view: view !== 'ledger' && view, range: range?.join('-') };
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(all)) if (value || value === 0) fields.set(name, String(value));
  for (const [thread, record] of trail) {
    fields.append('via', thread);
    fields.append('at', record);
  }
  return location.href.replace(/#.*|$/, fields.size > 0 ? `#${fields}` : '');
}

export const place = new Store(read());
window.addEventListener('popstate', () => place.set(read()));
let retry: number | undefined;

function write(method: 'pushState' | 'replaceState'): void {
  const address = addressOf(place.get());
  if (address === location.href) return;
  // A browser ignores or refuses changes that come as fast as a held key repeats.
  window.clearTimeout(retry);
  retry = window.setTimeout(write, RETRY_MS, 'replaceState');
  try {
    history[method](place.get().rollout, '', address);
  } catch {
    // The retry writes it.
  }
}

/** A move that Back undoes. */
export function go(changes: Partial<Place>): void {
  place.patch(changes);
  write('pushState');
}

/** A small move, such as a typed letter or an arrow key, which adds nothing to the history. */
export function adjust(changes: Partial<Place>): void {
  place.patch(changes);
  write('replaceState');
}

/** The part of a place that selects a record, or nothing. */
export const at = (link?: Pick<Link, 'id' | 'kind' | 'place'>) => ({
  record: link?.id,
  line: link?.place?.offset,
  rollout: link?.place?.path,
  system: link?.kind === 'system' || undefined,
});

export function openSubagent(thread: string, fromRecord: string): void {
  const { trail, thread: parent } = place.get();
  go({ ...NO_FILTERS, thread, trail: [...trail, [parent, fromRecord]], view: 'ledger', ...at() });
}

export function leaveSubagent(): void {
  const { trail } = place.get();
  const [thread, record] = trail.at(-1) ?? [ROOT_THREAD];
  go({ ...NO_FILTERS, thread, trail: trail.slice(0, -1), view: 'ledger', ...at(), record });
}
