import { follow, type Readable, Store } from '../../base/store.ts';
import type { StateOf, TasksFeed } from '../../bridge/host.ts';
import type { Task } from '../../thread/task.ts';
import { Notices } from '../kit/notices.ts';
import type { Surface } from '../surface.ts';
import type * as Exchange from './exchange-rows.ts';
import { TaskList } from './task-list.ts';

const TYPING_PAUSE_MS = 200;
/** A cursor that only passes over a row reads nothing. */
const REST_MS = 40;

interface BrowserState {
  readonly isSearching?: boolean;
  /** The last exchange of the thread under the cursor. */
  readonly preview?: StateOf<'taskPreview'> & { readonly id: string };
  /** The code that draws one is large, so it loads once there are rows on screen. */
  readonly exchange?: typeof Exchange;
}

/** What the agents page and the picker share: a list of tasks, its search, and a preview. It outlives a visit. */
export class TaskBrowser {
  readonly state = new Store<BrowserState>({});
  readonly notices = new Notices();
  readonly board: TasksFeed;
  readonly list: TaskList;
  readonly surface: Surface;
  #search: (() => void) | undefined;
  #preview: { id?: string; stop?(): void } = {};

  constructor(board: TasksFeed, surface: Surface) {
    this.board = board;
    this.surface = surface;
    this.list = new TaskList(board);
  }

  /** For the pictures and links of a task's preview. */
  surfaceOf(_task: Task): Surface {
    return this.surface;
  }

  get stores(): Readable<unknown>[] {
    return [this.board, this.state, this.list.options, this.notices.state, this.surface.drawings.progress];
  }

  /** Narrows the list by title at once, and adds the threads whose messages match as they are found. */
  find(text: string): void {
    if (text.trim() === this.list.options.get().query) return;
    this.list.show({ query: text.trim(), hits: {} });
    this.resume();
  }

  resume(): void {
    const { query: text, hits: known } = this.list.options.get();
    this.#search?.();
    this.state.patch({ isSearching: text !== '' });
    if (!text) return;
    this.#search = this.#watchSoon(
      TYPING_PAUSE_MS,
      () => this.board.watch('taskSearch', { text }),
      ({ hits, isDone, problem }) => {
        this.list.options.patch({ hits: { ...known, ...hits } });
        this.state.patch({ isSearching: !isDone });
        if (problem) this.notices.say('error', `Only titles were searched. ${problem}`);
      },
    );
  }

  pause(): void {
    this.#search?.();
    this.previewTask(undefined);
  }

  previewTask(id: string | undefined): void {
    if (id === this.#preview.id) return;
    this.#preview.stop?.();
    this.#preview = { id };
    if (!id) return;
    const open = async () => {
      this.state.patch({ exchange: await import('./exchange-rows.ts') });
      return this.board.watch('taskPreview', { threadId: id });
    };
    this.#preview.stop = this.#watchSoon(REST_MS, open, (preview) => this.state.patch({ preview: { ...preview, id } }));
  }

  /** Gives the way to stop, which also works before the feed is open. */
  #watchSoon<State>(
    ms: number,
    open: () => Promise<Readable<State> & { close(): void }>,
    listener: (state: State) => void,
  ) {
    let isStopped = false;
    let opening: ReturnType<typeof open> | undefined;
    const timer = setTimeout(() => {
      opening = open();
      this.notices.attempt(opening.then((feed) => follow(feed, (state) => isStopped || listener(state))));
    }, ms);
    return () => {
      isStopped = true;
      clearTimeout(timer);
      opening?.then((feed) => feed.close()).catch(() => {});
    };
  }
}
