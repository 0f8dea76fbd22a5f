export type Unsubscribe = () => void;

/** A value that can be read and watched. Its shape fits React's `useSyncExternalStore`. */
export interface Readable<State> {
  get(): State;
  subscribe(listener: () => void): Unsubscribe;
}

/** Holds one immutable value and tells its listeners, at once, when it is replaced. */
export class Store<State> implements Readable<State> {
  #state: State;
  readonly #listeners = new Set<() => void>();

  constructor(initial: State) {
    this.#state = initial;
  }

  readonly get = (): State => this.#state;

  readonly subscribe = (listener: () => void): Unsubscribe => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  set(state: State): void {
    if (Object.is(state, this.#state)) return;
    this.#state = state;
    for (const listener of [...this.#listeners]) listener();
  }

  /** Replaces some fields. Listeners hear nothing when every field already has its value. */
  patch(fields: Partial<State>): void {
    const keys = Object.keys(fields) as (keyof State)[];
    if (keys.some((key) => !Object.is(fields[key], this.#state[key]))) this.set({ ...this.#state, ...fields });
  }
}

/** Resolves once `isSo`, which is asked now and after each change, or else when `patienceMs` is up. */
export function when<State>(
  store: Readable<State>,
  isSo: (state: State) => unknown,
  patienceMs?: number,
): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    };
    const timer = patienceMs === undefined ? undefined : setTimeout(finish, patienceMs).unref();
    const unsubscribe = store.subscribe(() => isSo(store.get()) && finish());
    if (isSo(store.get())) finish();
  });
}

/** Calls `listener` now, and after each change. */
export function follow<State>(store: Readable<State>, listener: (state: State) => unknown): Unsubscribe {
  const unsubscribe = store.subscribe(() => listener(store.get()));
  listener(store.get());
  return unsubscribe;
}
