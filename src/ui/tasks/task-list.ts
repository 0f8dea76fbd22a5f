import { type Readable, Store } from '../../base/store.ts';
import type { Task } from '../../thread/task.ts';
import { REACTION_MS } from '../kit/commands.ts';
import { nearestIndex } from '../kit/scroll.ts';
import { type BoardState, FILTERS, type Listing, type ListOptions, listTasks, type Row, type Tab } from './listing.ts';

/** The list with its cursor and selection. The cursor is on a thread, not on a place, and follows it as rows move. */
export class TaskList {
  readonly options = new Store<ListOptions>({
    tab: 'tasks',
    filter: 'all',
    grouping: 'status',
    query: '',
    hits: {},
  });
  readonly marked = new Set<string>();
  /** The threads that this window is taking off the list. The user expects the cursor to leave those. */
  readonly leaving = new Set<string>();
  /** The first row in view and how many fit, as the last frame had them. */
  window = { top: 0, size: 1 };
  readonly #board: Readable<BoardState>;
  readonly #cursors: Partial<Record<Tab, string>> = {};
  #built: { state: BoardState; options: ListOptions; listing: Listing } | undefined;
  #index = 0;
  #moves = 0;
  #wanted: string | undefined;
  #displacedAt = -Infinity;

  constructor(board: Readable<BoardState>) {
    this.#board = board;
  }

  /** Built again only when the tasks or the options have changed, never for a move of the cursor. */
  get listing(): Listing {
    const [state, options, built] = [this.#board.get(), this.options.get(), this.#built];
    if (built?.options === options && built.state.tasks === state.tasks && built.state.bin === state.bin)
      return built.listing;

    const { tab, filter } = options;
    const id = this.#cursors[tab];
    const sameView = built?.options.tab === tab && built.options.filter === filter;
    const listing = listTasks(state, options, sameView ? id : undefined);
    this.#built = { state, options, listing };

    const find = (wanted?: string) => (wanted ? listing.rows.findIndex(({ task }) => task.id === wanted) : -1);
    const wanted = find(this.#wanted);
    let index = wanted >= 0 ? wanted : find(id);
    if (wanted >= 0) {
      if (id && this.#wanted !== id) this.#displacedAt = performance.now();
      this.#wanted = undefined;
    }
    if (index < 0) {
      const unasked = built?.options === options;
      index = unasked ? this.#index : 0;
      if (unasked && id && !this.leaving.has(id)) this.#displacedAt = performance.now();
    }
    this.#place(index, listing.rows);
    return listing;
  }

  get index(): number {
    return this.listing && this.#index;
  }

  get current(): Row | undefined {
    return this.listing.rows[this.#index];
  }

  /** The cursor has just left its thread unasked, so the row under it is not the one that a key was meant for. */
  get displaced(): boolean {
    return this.listing && performance.now() - this.#displacedAt < REACTION_MS;
  }

  /** The selected tasks that are listed. */
  get selection(): Task[] {
    if (this.marked.size === 0) return [];
    return this.listing.rows.filter(({ task }) => this.marked.has(task.id)).map(({ task }) => task);
  }

  /** What a key acts on: the selection, or else the row under the cursor. */
  get targets(): Task[] {
    const { current } = this;
    return this.marked.size > 0 || !current ? this.selection : [current.task];
  }

  /** The targets without those that go along with a selected ancestor. */
  get targetRoots(): Task[] {
    const { targets } = this;
    if (targets.length < 2) return targets;
    const parents = new Map(this.listing.rows.map(({ task }) => [task.id, task.parentId]));
    const covered = (id?: string | null): boolean =>
      !!id && parents.has(id) && (this.marked.has(id) || covered(parents.get(id)));
    return targets.filter((task) => !covered(task.parentId));
  }

  moveTo(index: number): void {
    this.#moves++;
    this.#place(index, this.listing.rows);
    this.#wanted = undefined;
    this.#displacedAt = -Infinity;
  }

  moveBy(distance: number): void {
    this.moveTo(this.index + distance);
  }

  moveByGroup(direction: 1 | -1): void {
    const { index, listing } = this;
    const starts = (row: Row, at: number) => row.heading && (at - index) * direction > 0;
    const start = direction > 0 ? listing.rows.findIndex(starts) : listing.rows.findLastIndex(starts);
    if (start >= 0) this.moveTo(start);
  }

  /** Puts the cursor on a thread, now or when it is listed, unless the user moves first. */
  select(id: string): void {
    const index = this.listing.rows.findIndex(({ task }) => task.id === id);
    if (index >= 0) this.moveTo(index);
    else this.#wanted = id;
  }

  /** A `select` for when some work has ended. It does nothing if the user has moved on by then. */
  selectLater(): (id: string) => void {
    const moves = this.#moves;
    return (id) => moves === this.#moves && this.select(id);
  }

  /** The work on these tasks has ended. The cursor first takes in what it did, while that still counts as expected. */
  settle(tasks: readonly Task[]): void {
    void this.listing;
    for (const { id } of tasks) this.leaving.delete(id);
  }

  toggleMark(): void {
    const id = this.current?.task.id;
    if (id && !this.marked.delete(id)) this.marked.add(id);
    this.moveBy(1);
  }

  /** Changes what is listed. The selection ends, since it could be left holding rows that are out of sight. */
  show(options: Partial<ListOptions>): void {
    this.marked.clear();
    this.#wanted = undefined;
    this.options.patch(options);
  }

  toggleTab(tab: Tab): void {
    this.show({ tab: this.options.get().tab === tab ? 'tasks' : tab });
  }

  cycleFilter(direction: 1 | -1): void {
    const index = FILTERS.indexOf(this.options.get().filter) + direction;
    this.show({ filter: FILTERS.at(index % FILTERS.length) });
  }

  #place(index: number, rows: readonly Row[]): void {
    this.#index = nearestIndex(index, rows.length);
    this.#cursors[this.options.get().tab] = rows[this.#index]?.task.id;
  }
}
