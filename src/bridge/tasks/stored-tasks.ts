import type { Readable } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { type PreviewState, TaskPreview } from './preview.ts';
import { TaskFeed } from './task-feed.ts';

/** The threads of a home as they are stored. It neither starts nor joins the server, so statuses are not known. */
export class StoredTasks {
  readonly state: TaskFeed['state'];
  readonly #home: string;
  readonly #feed: TaskFeed;
  #preview: TaskPreview | undefined;

  /** Fills in the first rows, and `load` the rest. */
  constructor(installation: Installation) {
    this.#home = installation.home;
    this.#feed = new TaskFeed(installation, () => this.#preview?.update());
    this.state = this.#feed.state;
  }

  async load(): Promise<void> {
    await this.#feed.wholeCatalog();
  }

  preview(id: string): Readable<PreviewState> {
    this.#preview?.close();
    this.#preview = new TaskPreview(this.#home, id, this.#feed);
    return this.#preview.state;
  }

  async *search(text: string, signal: AbortSignal): AsyncIterable<{ threadId: string; snippet: string }> {
    const { searchRollouts } = await import('../../codex/rollouts/search.ts');
    const files = (await this.#feed.wholeCatalog()).map(({ id, path }) => ({ threadId: id, path }));
    yield* searchRollouts(files, text, { signal, perThread: 1 });
  }

  close(): void {
    this.#preview?.close();
    this.#feed.close();
  }
}
