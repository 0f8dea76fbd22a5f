import { useSyncExternalStore } from 'react';
import type { Readable } from '../base/store.ts';

/** Draws again only when the selected value changes, so select a field and not a new object. */
export function useStore<State, Value = State>(store: Readable<State>, select?: (state: State) => Value): Value {
  return useSyncExternalStore(store.subscribe, () =>
    select ? select(store.get()) : (store.get() as unknown as Value),
  );
}
