import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { TrajectoryRecord } from '../../../trajectory/model.ts';
import type { List } from '../use-list.ts';
import type { RecordWindow } from './use-window.ts';

/** The loaded records that match, in the window or not. It starts at the first that is not behind the window. */
export function useSearch(
  { indexes, start, show }: RecordWindow,
  matching: List<TrajectoryRecord>,
  query: string,
  onSelect: (id: string) => void,
) {
  const found = useMemo(() => (query ? matching.entries.map(({ id }) => id) : undefined), [matching, query]);
  const ids = useMemo(() => found && new Set(found), [found]);
  const [currentId, setCurrentId] = useState<string>();
  const at = found?.indexOf(currentId ?? '') ?? -1;

  function goTo(id: string | undefined) {
    setCurrentId(id);
    show(id);
  }

  function cycle(by: 1 | -1) {
    const id = found?.at((at + by) % found.length);
    goTo(id);
    if (id !== undefined) onSelect(id);
  }

  const begin = useEffectEvent(() => goTo(found?.find((id) => (indexes.get(id) ?? 0) >= start) ?? found?.at(-1)));
  useEffect(() => {
    if (query) begin();
  }, [query]);

  // The search box is the page's, shared with the ledger.
  const onKey = useEffectEvent(({ key, shiftKey, isComposing, target }: KeyboardEvent) => {
    if (key !== 'Enter' || isComposing) return;
    if (target instanceof HTMLInputElement && target.type === 'search') cycle(shiftKey ? -1 : 1);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);

  return ids && { ids, at, currentId, cycle };
}

export type Search = ReturnType<typeof useSearch>;
