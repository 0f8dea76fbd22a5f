import { messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import { EMPTY_THREAD, type Item, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import { fileStamp } from './home-reader.ts';
import type { TaskFeed } from './task-feed.ts';

/** Most last exchanges fit in the first. The second is read when the prompt lies further back. */
const TAIL_BYTES = 128 * 1024;
const MORE_BYTES = 1024 * 1024;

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
  /** The version of the file that is shown or being read. */
  #reading: { stamp: string; abort: AbortController } | undefined;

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
      // Until the runs, the locks and the server have been asked, every task seems inactive.
      const { complete, link } = this.#feed.state.get();
      const isAbandoned = complete && link !== 'connecting' && rows.taskOf(this.id)?.status === 'inactive';
      const stamp = `${path} ${fileStamp(path)} ${isAbandoned}`;
      if (stamp !== this.#reading?.stamp) void this.#read(path, stamp, isAbandoned);
      return;
    }
    this.close();
    const thread = live ?? (watch?.statuses.has(this.id) ? EMPTY_THREAD : undefined);
    this.state.patch({ thread, problem: thread ? undefined : 'Its rollout is missing from the disk.' });
  }

  close(): void {
    this.#reading?.abort.abort();
    this.#reading = undefined;
  }

  async #read(path: string, stamp: string, isAbandoned: boolean): Promise<void> {
    this.close();
    this.#reading = { stamp, abort: new AbortController() };
    const { signal } = this.#reading.abort;
    try {
      const { readTail } = await import('../../codex/rollouts/read.ts');
      const reading = await readTail(path, { home: this.#home, bytes: TAIL_BYTES, signal });
      if (!lastExchange(reading.thread)?.items.some(({ kind }) => kind === 'user'))
        await reading.readEarlier({ bytes: MORE_BYTES, signal });
      const turn = lastExchange(reading.thread);
      const thread = { ...reading.thread, turns: turn ? [turn] : [] };
      // A file that ends mid-turn reads as running, but nobody is running this one.
      if (!signal.aborted) this.state.set({ thread: isAbandoned ? reduce(thread, [{ type: 'serverLost' }]) : thread });
    } catch (error) {
      if (!signal.aborted) this.state.set({ problem: messageOf(error) });
    }
  }
}

const isSaidOrDone = ({ kind }: Item) => kind !== 'context' && kind !== 'unknown';

function lastExchange({ turns }: Thread): Turn | undefined {
  const turn = turns.findLast(({ items, between, rolledBack }) => !between && !rolledBack && items.some(isSaidOrDone));
  return turn && { ...turn, items: turn.items.filter(isSaidOrDone) };
}
