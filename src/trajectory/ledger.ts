import type { Request, Section, TimeRange, TrajectoryRecord } from './model.ts';
import { extentOf } from './record.ts';
import { matches } from './search.ts';

export type LedgerRow =
  | { readonly type: 'section'; readonly key: string; readonly section: Section; readonly folded: boolean }
  | { readonly type: 'request'; readonly key: string; readonly section: Section; readonly request: Request }
  | {
      readonly type: 'record';
      /** The record's id. */
      readonly key: string;
      readonly record: TrajectoryRecord;
      readonly depth: number;
      readonly foldable: boolean;
      readonly folded: boolean;
    };

export interface LedgerOptions {
  /** The ids of folded sections and code-mode cells. A search looks inside them all the same. */
  readonly folded: ReadonlySet<string>;
  readonly query?: string;
  /** Keeps the records that were active at some moment of it. */
  readonly range?: TimeRange;
}

const NONE: ReadonlySet<string> = new Set();
const made = new WeakMap<Section, { readonly key: string; readonly rows: readonly LedgerRow[] }>();

export function ledgerRows(sections: readonly Section[], options: LedgerOptions): LedgerRow[] {
  const query = options.query?.trim() || undefined;
  const folded = query ? NONE : options.folded;
  const filter = `${options.range}\n${query ?? ''}\n`;
  const rows: LedgerRow[] = [];
  for (const section of sections) {
    const folds = folded.size > 0 ? [section, ...section.records].filter(({ id }) => folded.has(id)) : [];
    const key = filter + folds.map(({ id }) => id).join('\n');
    let known = made.get(section);
    if (known?.key !== key) {
      known = { key, rows: sectionRows(section, { folded, query, range: options.range }) };
      made.set(section, known);
    }
    for (const row of known.rows) rows.push(row);
  }
  return rows;
}

function sectionRows(section: Section, { folded, query, range }: LedgerOptions): LedgerRow[] {
  const isFiltered = query !== undefined || range !== undefined;
  const records = section.records.filter(
    (record) => (!range || isActiveIn(record, range)) && (!query || matches(record, query)),
  );
  if (isFiltered && records.length === 0) return [];
  const rows: LedgerRow[] = [
    { type: 'section', key: `section:${section.id}`, section, folded: folded.has(section.id) },
  ];
  if (folded.has(section.id)) return rows;
  const parents = new Set(records.map(({ parentId }) => parentId));
  let step = 0;
  const openRequests = (upTo: number) => {
    // A request that wrote nothing still cost tokens, but it matches no filter.
    for (const request of section.requests.slice(isFiltered ? Math.max(step, upTo - 1) : step, upTo)) {
      rows.push({ type: 'request', key: `request:${section.id}:${request.step}`, section, request });
    }
    step = Math.max(step, upTo);
  };
  for (const record of records) {
    const { id, parentId } = record;
    if (parentId && folded.has(parentId)) continue;
    if (record.step) openRequests(record.step);
    const foldable = parents.has(id) || folded.has(id);
    rows.push({ type: 'record', key: id, record, depth: parentId ? 1 : 0, foldable, folded: folded.has(id) });
  }
  if (!isFiltered) openRequests(section.requests.length);
  return rows;
}

function isActiveIn(record: TrajectoryRecord, [from, to]: TimeRange): boolean {
  const extent = extentOf(record);
  return extent !== undefined && extent[0] <= to && (extent[1] >= from || record.state === 'running');
}
