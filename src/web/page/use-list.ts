import { useMemo } from 'react';
import type { Section } from '../../trajectory/model.ts';
import { sharedHead } from '../../trajectory/shared-head.ts';

export interface List<Entry> {
  readonly entries: readonly Entry[];
  /** -1 where no entry has the id. */
  indexOf(id: string | undefined): number;
}

/**
 * The entries of all sections, in order. While `entriesOf` stays the same function, only the sections from the first
 * that changed are gone through again, so a live update costs what it adds.
 */
export function useList<Entry>(
  sections: readonly Section[],
  entriesOf: (section: Section) => readonly Entry[],
  idOf: (entry: Entry) => string | undefined,
): List<Entry> {
  const update = useMemo(() => listMaker(entriesOf, idOf), [entriesOf, idOf]);
  return useMemo(() => update(sections), [update, sections]);
}

function listMaker<Entry>(
  entriesOf: (section: Section) => readonly Entry[],
  idOf: (entry: Entry) => string | undefined,
) {
  let last = { sections: [] as readonly Section[], entries: [] as readonly Entry[] };
  const ends: number[] = [];
  const indexes = new Map<string | undefined, number>();
  return (sections: readonly Section[]): List<Entry> => {
    ends.length = sharedHead(last.sections, sections);
    const kept = ends.at(-1) ?? 0;
    const added: Entry[] = [];
    for (const section of sections.slice(ends.length)) {
      for (const entry of entriesOf(section)) indexes.set(idOf(entry), kept + added.push(entry) - 1);
      ends.push(kept + added.length);
    }
    const entries = (kept === last.entries.length ? last.entries : last.entries.slice(0, kept)).concat(added);
    last = { sections, entries };
    return {
      entries,
      indexOf(id) {
        // The index may be that of an entry which has gone since.
        const index = indexes.get(id) ?? -1;
        const entry = entries[index];
        return id !== undefined && entry !== undefined && idOf(entry) === id ? index : -1;
      },
    };
  };
}
