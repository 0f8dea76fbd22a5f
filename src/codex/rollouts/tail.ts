import { EMPTY_THREAD, type Thread } from '../../thread/model.ts';
import { readIndexEntry } from '../catalog-index.ts';
import { databasePaths } from '../database.ts';
import { listRollouts, locateRollout, rolloutIdOf } from './files.ts';
import { type Reading, readTail } from './read.ts';

/** How often the index is asked whether the thread goes on in another file. */
const INDEX_MS = 1000;

interface Source {
  readonly home: string;
  /** Missing for a task that Codex has not written yet. */
  readonly path?: string;
  /** With it, the tail moves to the file that a first turn or a revert begins. Without it, it stays on `path`. */
  readonly threadId?: string;
}

/** The one reader of a growing rollout. It needs neither the engine nor the thread's lock. */
export class RolloutTail {
  /** Missing until there is a file. Another file gets another one. */
  reading: Reading | undefined;
  path: string | undefined;
  readonly #source: Source;
  readonly #bytes: number;
  #askedAt = performance.now();

  /** `bytes` is how much of a file's end is read at first. */
  constructor(source: Source, bytes: number) {
    this.#source = source;
    this.#bytes = bytes;
    this.path = source.path;
  }

  get thread(): Thread {
    return this.reading?.thread ?? EMPTY_THREAD;
  }

  /** The files whose change may give `catchUp` something new. */
  get paths(): string[] {
    const { home, threadId } = this.#source;
    return [...(this.path ? [this.path] : []), ...(threadId ? databasePaths(home, 'state') : [])];
  }

  /** Takes in what is new, and says whether that was in a file that it `opened` or in the one that `grew`. */
  async catchUp(signal?: AbortSignal): Promise<'opened' | 'grew' | undefined> {
    const path = this.#newerFile() ?? (this.reading ? undefined : this.path);
    if (!path) return (await this.reading?.readAppended(signal)) ? 'grew' : undefined;
    this.reading = await readTail(path, { bytes: this.#bytes, home: this.#source.home, signal });
    this.path = path;
    return 'opened';
  }

  /** Catches up, and goes back in growing pages until `isEnough`, the thread's start, or about `mostBytes`. */
  async readBack(isEnough: (thread: Thread) => unknown, mostBytes: number, signal?: AbortSignal): Promise<Thread> {
    await this.catchUp(signal);
    for (let read = this.#bytes; this.reading?.truncated && read < mostBytes && !isEnough(this.thread); read *= 2)
      await this.reading.readEarlier({ bytes: read, signal });
    return this.thread;
  }

  #newerFile(): string | undefined {
    const { home, threadId } = this.#source;
    if (!threadId || (this.path && performance.now() - this.#askedAt < INDEX_MS)) return undefined;
    this.#askedAt = performance.now();
    const path =
      readIndexEntry(home, threadId)?.path ??
      (this.path ? undefined : listRollouts(home).find((file) => file.threadId === threadId)?.path);
    return path && rolloutIdOf(path) !== rolloutIdOf(this.path ?? '') && locateRollout(path) ? path : undefined;
  }
}
