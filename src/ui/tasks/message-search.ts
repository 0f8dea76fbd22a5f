import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { TaskBoard } from '../../bridge/tasks/task-board.ts';
import type { Dialogue } from '../dialogue.ts';
import type { TaskList } from './task-list.ts';

const TYPING_PAUSE_MS = 200;
const BATCH_MS = 100;

/** Narrows the list by title at once, and adds the threads whose messages match as they are found. */
export class MessageSearch {
  readonly running = new Store(false);
  readonly #board: Pick<TaskBoard, 'search'>;
  readonly #list: TaskList;
  readonly #dialogue: Dialogue;
  #current: AbortController | undefined;

  constructor(board: Pick<TaskBoard, 'search'>, list: TaskList, dialogue: Dialogue) {
    this.#board = board;
    this.#list = list;
    this.#dialogue = dialogue;
  }

  find(text: string): void {
    const query = text.trim();
    if (query === this.#list.options.get().query) return;
    this.#list.show({ query, hits: new Map() });
    this.resume();
  }

  resume(): void {
    this.stop();
    const { query } = this.#list.options.get();
    if (!query) return;
    this.#current = new AbortController();
    this.running.set(true);
    void this.#run(query, this.#current.signal);
  }

  stop(): void {
    this.#current?.abort();
    this.running.set(false);
  }

  async #run(query: string, signal: AbortSignal): Promise<void> {
    const hits = new Map(this.#list.options.get().hits);
    let batch: NodeJS.Timeout | undefined;
    const publish = () => {
      clearTimeout(batch);
      batch = undefined;
      if (!signal.aborted) this.#list.options.patch({ hits: new Map(hits) });
    };
    try {
      await sleep(TYPING_PAUSE_MS, undefined, { signal });
      for await (const { threadId, snippet } of this.#board.search(query, signal)) {
        hits.set(threadId, snippet);
        batch ??= setTimeout(publish, BATCH_MS);
      }
    } catch (error) {
      if (!signal.aborted) this.#dialogue.say('error', `Only titles were searched. ${messageOf(error)}`);
    }
    publish();
    if (!signal.aborted) this.running.set(false);
  }
}
