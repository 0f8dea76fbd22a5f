import { type Filter, isFiltering, passes } from './filter.ts';
import type { Request, Section, TimeRange, TrajectoryRecord } from './model.ts';
import { extentOf } from './record.ts';
import { sharedHead } from './shared-head.ts';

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

export interface LedgerOptions extends Filter {
  /** The ids of folded sections and code-mode cells. A search looks inside them all the same. */
  readonly folded: ReadonlySet<string>;
  /** Keeps the records that were active at some moment of it. */
  readonly range?: TimeRange;
}

const NONE: ReadonlySet<string> = new Set();
const made = new WeakMap<Section, { readonly key: string; readonly rows: readonly LedgerRow[] }>();

/** The last rows that were made, and where those of each section end. */
let last:
  | { sections: readonly Section[]; filter: string; folded: unknown; rows: LedgerRow[]; ends: number[] }
  | undefined;

export function ledgerRows(sections: readonly Section[], options: LedgerOptions): LedgerRow[] {
  const { query, kind, failed, file, range } = options;
  const folded = isFiltering(options) || options.folded.size === 0 ? NONE : options.folded;
  const filter = JSON.stringify([range, query?.trim() || undefined, kind, failed, file]);
  const same = last?.filter === filter && last.folded === folded ? last : undefined;
  const kept = same ? sharedHead(sections, same.sections) : 0;
  const ends = same?.ends.slice(0, kept) ?? [];
  const start = ends.at(-1) ?? 0;
  const added: LedgerRow[] = [];
  for (const section of sections.slice(kept)) {
    const folds = folded.size > 0 ? [section, ...section.records].filter(({ id }) => folded.has(id)) : [];
    const key = filter + folds.map(({ id }) => id).join('\n');
    let known = made.get(section);
    if (known?.key !== key) {
      known = { key, rows: sectionRows(section, { ...options, folded }) };
      made.set(section, known);
    }
    for (const row of known.rows) added.push(row);
    ends.push(start + added.length);
  }
  const rows = (!same ? [] : start === same.rows.length ? same.rows : same.rows.slice(0, start)).concat(added);
  last = { sections, filter, folded, rows, ends };
  return rows;
}

/** How many records pass the filter and the range, folded away or not. */
export const countRecords = (sections: readonly Section[], options: Omit<LedgerOptions, 'folded'>) =>
  sections.reduce((sum, section) => sum + keptRecords(section, options).length, 0);

const keptRecords = (section: Section, options: Omit<LedgerOptions, 'folded'>) =>
  section.records.filter(
    (record) => (!options.range || isActiveIn(record, options.range)) && passes(record, section, options),
  );

function sectionRows(section: Section, options: LedgerOptions): LedgerRow[] {
  const { folded, range } = options;
  const isFiltered = isFiltering(options) || range !== undefined;
  const records = keptRecords(section, options);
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
