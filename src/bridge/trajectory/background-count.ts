import { Counter } from './counter.ts';

const PROGRESS_MS = 100;

interface Listener {
  onProgress(share: number): void;
  onDone(): void;
  onError(error: unknown): void;
}

/** Counts one file's thread while it is shown, and then keeps up with it. A revert needs a new one. */
export class BackgroundCount {
  readonly counter: Counter;
  readonly done: Promise<unknown>;
  readonly #stop = new AbortController();
  #isBehind = false;

  constructor(path: string, home: string, listener: Listener) {
    const { signal } = this.#stop;
    let shownAt = performance.now();
    const onProgress = (share: number) => {
      if (share === 1 || performance.now() - shownAt < PROGRESS_MS) return;
      shownAt = performance.now();
      listener.onProgress(share);
    };
    this.counter = new Counter(path, { home, signal, onProgress });
    this.done = this.counter.advance().then(listener.onDone, (error) => signal.aborted || listener.onError(error));
  }

  /** Says whether it counted more. What is added during the first count waits for its end. */
  async keepUp(hasGrown: boolean): Promise<boolean> {
    this.#isBehind ||= hasGrown;
    if (!this.#isBehind || !this.counter.totals) return false;
    await this.counter.advance();
    this.#isBehind = false;
    return true;
  }

  stop(): void {
    this.#stop.abort();
  }
}
