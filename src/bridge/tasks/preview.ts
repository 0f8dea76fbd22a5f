import { messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import { EMPTY_THREAD, type Thread } from '../../thread/model.ts';
import { fileStamp } from './home-reader.ts';
import type { TaskFeed } from './task-feed.ts';

/** Most last exchanges fit in the first, and the second bounds the wait on a huge rollout. */
const TAIL_BYTES = [128 * 1024, 1024 * 1024];

/** Empty while it is being read. */
export interface PreviewState {
  readonly thread?: Thread;
  readonly problem?: string;
}

/** The last turn of one task: from the server while it is followed, else from the end of its rollout. */
export class TaskPreview {
  readonly state = new Store<PreviewState>({});
  readonly id: string;
  readonly #home: string;
  readonly #feed: TaskFeed;
  /** The version of the file that is shown or being read. A read of any other is dropped. */
  #stamp: string | undefined;

  constructor(home: string, id: string, feed: TaskFeed) {
    this.#home = home;
    this.id = id;
    this.#feed = feed;
    this.update();
  }

  update(): void {
    const { watch, rows } = this.#feed;
    const live = watch?.follower.threadOf(this.id);
    const entry = rows.entryOf(this.id);
    const path = !live && entry && locateRollout(entry.path);
    if (path) {
      const stamp = `${path} ${fileStamp(path)}`;
      if (stamp !== this.#stamp) void this.#read(path, stamp);
      return;
    }
    this.#stamp = undefined;
    const thread = live ?? (watch?.statuses.has(this.id) ? EMPTY_THREAD : undefined);
    this.state.patch({ thread, problem: thread ? undefined : 'Its rollout is missing from the disk.' });
  }

  close(): void {
    this.#stamp = undefined;
  }

  async #read(path: string, stamp: string): Promise<void> {
    this.#stamp = stamp;
    try {
      const { readTail } = await import('../../codex/rollouts/read.ts');
      for (const bytes of TAIL_BYTES) {
        if (this.#stamp !== stamp) return;
        const { thread, truncated } = await readTail(path, { home: this.#home, bytes });
        const turn = thread.turns.findLast(({ items }) => items.length > 0);
        const isWhole = !truncated || turn?.items.some(({ kind }) => kind === 'user');
        if (!isWhole && bytes !== TAIL_BYTES.at(-1)) continue;
        if (this.#stamp === stamp) this.state.set({ thread: { ...thread, turns: turn ? [turn] : [] } });
        return;
      }
    } catch (error) {
      if (this.#stamp === stamp) this.state.set({ problem: messageOf(error) });
    }
  }
}
