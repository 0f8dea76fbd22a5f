import { foundNothing } from '../thread/outcome.ts';
import { type Link, linkTo } from './link.ts';
import type { RecordKind, Section, TrajectoryRecord } from './model.ts';
import { excerptOf, matches, matchesSection, rowHolds } from './search.ts';

/** A record passes when it meets every part that is given. */
export interface Filter {
  readonly query?: string;
  /** `tool` includes the calls of a code-mode cell. */
  readonly kind?: RecordKind;
  readonly failed?: boolean;
  /** A path, or its end from some folder on. */
  readonly file?: string;
}

export interface Found {
  /** In the thread's order: at most `MOST_HITS`, after the first `skip`. */
  readonly hits: readonly Link[];
  readonly total: number;
}

export const MOST_HITS = 1000;
export const FILTER_KINDS: readonly RecordKind[] = [
  'tool',
  'user',
  'assistant',
  'reasoning',
  'subagent',
  'compaction',
  'notice',
];

export const isFiltering = ({ query, kind, failed, file }: Filter) => Boolean(query?.trim() || kind || failed || file);

/** A search that matched nothing has not failed. */
export const isFailure = ({ state, item }: TrajectoryRecord) =>
  state === 'failed' && !(item.kind === 'command' && foundNothing(item));

/** The last record of a turn that failed stands for the turn. */
const endsFailedTurn = (record: TrajectoryRecord, { state, records }: Section) =>
  state === 'failed' && record === records.at(-1);

/** Only a patch records which files it is for. What a command changed is not known. */
export const patchedFiles = ({ item }: TrajectoryRecord): string[] =>
  item.kind === 'patch' ? item.changes.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path)) : [];

const isSameFile = (a: string, b: string) => a === b || a.endsWith(`/${b}`) || (b[0] === '/' && b.endsWith(`/${a}`));

/** `holdsQuery` says that text which the record no longer has did match. */
export function passes(record: TrajectoryRecord, section: Section, filter: Filter, holdsQuery = false): boolean {
  const { kind, failed, file } = filter;
  const query = filter.query?.trim();
  if (kind && kind !== record.kind && !(kind === 'tool' && record.kind === 'nested-tool')) return false;
  if (failed && !isFailure(record) && !endsFailedTurn(record, section)) return false;
  if (file && !patchedFiles(record).some((path) => isSameFile(path, file))) return false;
  if (!query || holdsQuery || matches(record, query)) return true;
  // A turn's own row is found through its first record.
  return record === section.records[0] && matchesSection(section, query);
}

export const NOTHING_FOUND: Found = { hits: [], total: 0 };

/** `found` and what these next sections add to it. `lostMatch` is an excerpt of text that a record no longer has. */
export function findIn(
  sections: readonly Section[],
  filter: Filter & { readonly skip?: number },
  found = NOTHING_FOUND,
  lostMatch?: (record: TrajectoryRecord) => string | undefined,
): Found {
  const added: Link[] = [];
  const query = filter.query?.trim();
  let { total } = found;
  for (const section of sections) {
    for (const record of section.records) {
      const lost = lostMatch?.(record);
      if (!passes(record, section, filter, lost !== undefined)) continue;
      if (total++ < (filter.skip ?? 0) || found.hits.length + added.length >= MOST_HITS) continue;
      const excerpt = query && !rowHolds(record, query) ? (lost ?? excerptOf(record.item, query)) : undefined;
      added.push({ ...linkTo(record, section), excerpt });
    }
  }
  return total === found.total ? found : { hits: added.length > 0 ? [...found.hits, ...added] : found.hits, total };
}

/** `failed · tool · a.ts · /word`. */
export const filterWords = ({ query, kind, failed, file }: Filter) =>
  [failed && 'failed', kind, file, query?.trim() && `/${query.trim()}`].filter(Boolean).join(' · ');
