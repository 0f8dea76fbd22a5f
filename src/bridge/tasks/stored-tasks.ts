import type { Readable } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { type PreviewState, TaskPreview } from './preview.ts';
import { TaskFeed } from './task-feed.ts';

/** The threads of a home as they are stored. It neither starts nor joins the server, so statuses are not known. */
export class StoredTasks {
  readonly state: TaskFeed['state'];
  protected readonly installation: Installation;
  protected readonly feed: TaskFeed;
  #preview: TaskPreview | undefined;

  /** Fills in the first rows, and `load` the rest. */
  constructor(installation: Installation) {
    this.installation = installation;
    this.feed = new TaskFeed(installation, () => this.#preview?.update());
    this.state = this.feed.state;
  }

  async load(): Promise<void> {
    await this.feed.wholeCatalog();
  }

  /** A task's last exchange. Asking for another task's ends the updates of this one. */
  preview(id: string): Readable<PreviewState> {
    if (this.#preview?.id === id) {
      this.#preview.update();
    } else {
      this.#preview = new TaskPreview(this.installation.home, id, this.feed);
    }
    return this.#preview.state;
  }

  /** The tasks whose messages hold `text`, newest first, as they are found. */
  async *search(text: string, signal: AbortSignal): AsyncIterable<{ threadId: string; snippet: string }> {
    const { searchRollouts } = await import('../../codex/rollouts/search.ts');
    const files = (await this.feed.wholeCatalog()).map(({ id, path }) => ({ threadId: id, path }));
    for await (const { threadId, snippet } of searchRollouts(files, text, { signal, perThread: 1 }))
      yield { threadId, snippet };
  }

  /** Tasks keep running. */
  close(): void {
    this.feed.close();
  }
}
