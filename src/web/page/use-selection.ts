import { useEffect, useEffectEvent, useMemo } from 'react';
import { isLinked, type Link, linkedRecord, linkTo } from '../../trajectory/link.ts';
import type { Section } from '../../trajectory/model.ts';
import type { Feed } from './feed.ts';
import { at, type Place } from './place.ts';
import { useList } from './use-list.ts';

const recordsOf = ({ records }: Section) => records;
const itself = (section: Section) => [section];
const ownId = ({ id }: { id: string }) => id;

/** What the place selects. It is loaded if it has to be. */
export function useSelection(feed: Feed, sections: readonly Section[], { record: id, line, rollout, system }: Place) {
  const records = useList(sections, recordsOf, ownId);
  const turns = useList(sections, itself, ownId);
  const recordOf = (id: string | undefined) => records.entries[records.indexOf(id)];
  const turnOf = (id: string | undefined) => turns.entries[turns.indexOf(id)];
  const path =
    line === undefined
      ? undefined
      : (rollout ?? records.entries.findLast(({ item }) => item.places)?.item.places?.[0]?.path);
  const wanted = useMemo(() => {
    const place = line === undefined || path === undefined ? undefined : { path, offset: line };
    return id === undefined ? undefined : ({ id, kind: system ? 'system' : 'unknown', place } as Link);
  }, [id, line, path, system]);
  const named = recordOf(id);
  const isNamed = wanted && named && isLinked(named, wanted);
  const record = isNamed ? named : wanted && !turnOf(id) ? linkedRecord(sections, wanted) : undefined;
  const section = turnOf(record?.sectionId ?? id);

  // Only a new place loads anything: a reader who moves on from the selection is not pulled back to it.
  const load = useEffectEvent(() => wanted && !section && feed.show(wanted));
  useEffect(() => void load(), [id, line]);

  return {
    records,
    record,
    section,
    id: record?.id ?? section?.id,
    link: section && linkOf(record ?? section.records[0], section),
    /** The part of a place that selects a loaded record or turn. */
    placeOf(id: string) {
      const first = recordOf(id) ?? turnOf(id)?.records[0];
      return { ...at(first && linkTo(first, {})), record: id };
    },
  };
}

const linkOf = (record: Section['records'][number] | undefined, section: Section) => record && linkTo(record, section);
