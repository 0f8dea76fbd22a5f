import { useCallback, useDeferredValue, useMemo, useState } from 'react';
import { filterWords, isFiltering, MOST_HITS } from '../../trajectory/filter.ts';
import { ledgerRows } from '../../trajectory/ledger.ts';
import type { Section, Trajectory } from '../../trajectory/model.ts';
import type { Feed } from './feed.ts';
import { type HitRow, idOf, type Rows } from './ledger/rows.ts';
import type { Place } from './place.ts';
import { useList } from './use-list.ts';
import { usePass } from './use-pass.tsx';

const NO_FOLDS: ReadonlySet<string> = new Set();
const TYPING_MS = 150;
const ownId = ({ id }: { id: string }) => id;

/** The ledger's rows under the place's filters. Where the page cannot see every match, they are a search's hits. */
export function useFilter(
  feed: Feed,
  { sections, hasEarlier, hasLater }: Trajectory,
  here: Place,
  folds: ReadonlySet<string>,
) {
  const { kind, failed, file, range } = here;
  const query = useDeferredValue(here.query?.trim() ?? '');
  const filter = useMemo(() => ({ query, kind, failed, file }), [query, kind, failed, file]);
  const isFiltered = isFiltering(filter) || range !== undefined;
  const folded = isFiltered ? NO_FOLDS : folds;
  const rowsOf = useCallback(
    (section: Section) => ledgerRows([section], { ...filter, range, folded }),
    [filter, range, folded],
  );
  const matchesOf = useCallback(
    (section: Section) =>
      isFiltered ? rowsOf(section).flatMap((row) => (row.type === 'record' ? row.record : [])) : [],
    [isFiltered, rowsOf],
  );
  const loaded = useList(sections, rowsOf, idOf);
  const matching = useList(sections, matchesOf, ownId);

  const isPart = hasEarlier || hasLater === true;
  const [page, setPage] = useState({ filter, skip: 0 });
  const skip = page.filter === filter ? page.skip : 0;
  // Even a loaded record may hold only the start of a long output.
  const searches = isFiltering(filter) && (isPart || query !== '');
  const pass = usePass(
    useMemo(() => (searches ? feed.search({ ...filter, skip }) : undefined), [feed, searches, filter, skip]),
    TYPING_MS,
  );
  const { hits, total = 0 } = pass.data;
  const showsHits = searches && !range && (isPart || total > matching.entries.length);
  const hitRows = useMemo((): Rows => {
    const entries = (hits ?? []).map((link, index): HitRow => ({ type: 'hit', key: `${index}`, link }));
    return { entries, indexOf: (id) => entries.findIndex(({ link }) => link.id === id) };
  }, [hits]);

  return {
    query,
    words: filterWords(filter),
    isFiltered,
    matching,
    showsHits,
    rows: showsHits ? hitRows : loaded,
    hits: showsHits ? hits : undefined,
    found: showsHits ? total : matching.entries.length,
    pass: showsHits ? pass : undefined,
    pages: showsHits &&
      total > MOST_HITS && {
        first: skip + 1,
        last: Math.min(total, skip + MOST_HITS),
        turn: (by: 1 | -1) => setPage({ filter, skip: skip + by * MOST_HITS }),
      },
  };
}
