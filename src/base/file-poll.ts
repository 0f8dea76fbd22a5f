import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from './errors.ts';

/** For what gives no event, such as another machine's write to a network disk. */
const REST_MS = 10_000;
/** An event may come before its change can be seen: a lock's file is made first, and SQLite commits after it writes. */
const AFTER_EVENT = { waitMs: 50, looksOnMs: 2500 };
const MOST_PATHS = 100;

interface Pace {
  /** The pace while things change or cannot be watched. No two looks are closer. */
  readonly everyMs: number;
  readonly signal: AbortSignal;
  /** The files and folders that a look reads, there or not. On macOS a folder tells nothing of a file that is kept open. */
  paths(): readonly string[];
  /** The longest pause, while something may happen that no file tells of. */
  restMs?(): number | undefined;
}

/** `poll` for a page that stays open: it rests until a file changes, and does not keep the process alive. */
export class FilePoll {
  readonly #watchers = new Map<string, FSWatcher>();
  #changedAt = performance.now();
  #rest: AbortController | undefined;

  /** For a change that is not a file's. */
  readonly wake = (): void => {
    this.#changedAt = performance.now();
    this.#rest?.abort('woken');
  };

  async run<Found>(look: () => Found | Promise<Found>, { everyMs, signal, paths, restMs }: Pace): Promise<Found> {
    const pause = (ms: number, until = signal) => sleep(ms, undefined, { signal: until, ref: false }).catch(() => {});
    signal.addEventListener('abort', this.wake);
    try {
      for (;;) {
        const lookedAt = performance.now();
        const found = await look();
        if (found || signal.aborted) return found;
        if (!this.#keepWatching(attempt(paths))) this.wake();
        const nextAt = performance.now() + everyMs;
        if (lookedAt - this.#changedAt > AFTER_EVENT.looksOnMs) {
          this.#rest = new AbortController();
          await pause(restMs?.() ?? REST_MS, this.#rest.signal);
          if (!this.#rest.signal.aborted) continue;
        }
        await pause(Math.max(AFTER_EVENT.waitMs, nextAt - performance.now()));
      }
    } finally {
      signal.removeEventListener('abort', this.wake);
      this.#keepWatching([]);
    }
  }

  /** Says whether all of them were watched already, so that nothing can have been missed. */
  #keepWatching(paths: readonly string[] | undefined): boolean {
    const canWatch = paths !== undefined && paths.length <= MOST_PATHS;
    const wanted = new Set(canWatch ? paths : []);
    for (const path of this.#watchers.keys()) if (!wanted.delete(path)) this.#drop(path);
    for (const path of wanted) attempt(() => this.#watch(path));
    return canWatch && wanted.size === 0;
  }

  /** A watcher serves once. So a burst costs one event, and a file that was made or replaced is found anew. */
  #watch(path: string): void {
    let [there, missing]: [string, string?] = [path];
    while (!existsSync(there) && there !== dirname(there)) [there, missing] = [dirname(there), basename(there)];
    const changed = () => {
      this.#drop(path);
      this.wake();
    };
    const watcher = watch(there, { persistent: false }, (_, name) => {
      if (!missing || !name || name === missing || name === basename(there)) changed();
    });
    this.#watchers.set(path, watcher.on('error', changed));
  }

  #drop(path: string): void {
    this.#watchers.get(path)?.close();
    this.#watchers.delete(path);
  }
}
