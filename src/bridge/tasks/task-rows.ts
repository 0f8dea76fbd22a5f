import { type CatalogEntry, newestFirst, titleOf } from '../../codex/catalog-entry.ts';
import type { ServerWatch } from '../../codex/rpc/server-watch.ts';
import { activityOf, firstLine } from '../../thread/activity.ts';
import { type InboxFacts, statusOf, type Task } from '../../thread/task.ts';
import type { ShownRun } from '../runs/run-watch.ts';

/** All that is known of a home's threads, apart from the catalog. */
export interface Surroundings {
  readonly watch: ServerWatch | undefined;
  readonly goals: ReadonlyMap<string, NonNullable<Task['goal']>>;
  /** The threads that a process other than the shared server has open. */
  readonly held: ReadonlySet<string>;
  /** The threads whose latest headless run is live or has failed. */
  readonly runs: ReadonlyMap<string, ShownRun>;
  /** What was sent from here. The index has a first prompt only a moment after the engine has taken it. */
  readonly prompts: ReadonlyMap<string, string>;
  readonly inbox: ReadonlyMap<string, InboxFacts>;
}

/** Turns catalog entries into tasks. What did not change keeps its identity, down to the list itself. */
export class TaskRows {
  #tasks: readonly Task[] = [];
  readonly #places = new Map<string, number>();
  #catalog: readonly CatalogEntry[] = [];
  #inbox: Surroundings['inbox'] | undefined;
  #entries: readonly CatalogEntry[] = [];
  #unstored: readonly CatalogEntry[] = [];
  /** The tasks that their surroundings have a say in. The rest change only with the catalog. */
  #lively = new Set<string>();

  taskOf(id: string): Task | undefined {
    return this.#tasks[this.#places.get(id) ?? -1];
  }

  entryOf(id: string): CatalogEntry | undefined {
    return this.#entries[this.#places.get(id) ?? -1];
  }

  /** The loaded threads that the catalog lacks. */
  get unstored(): readonly CatalogEntry[] {
    return this.#unstored;
  }

  build(catalog: readonly CatalogEntry[], around: Surroundings): readonly Task[] {
    const loaded = [...(around.watch?.entries.values() ?? [])];
    const lively = new Set([
      ...(around.watch?.statuses.keys() ?? []),
      ...around.goals.keys(),
      ...around.held,
      ...around.runs.keys(),
    ]);
    const sameRows =
      catalog === this.#catalog &&
      around.inbox === this.#inbox &&
      loaded.every(({ id }) => this.#places.has(id)) &&
      this.#unstored.every((entry) => loaded.includes(entry));
    const tasks = sameRows
      ? this.#touchUp([...this.#lively, ...lively], around)
      : this.#layOut(catalog, loaded, lively, around);
    this.#lively = lively;
    this.#inbox = around.inbox;
    if (tasks.length !== this.#tasks.length || tasks.some((task, at) => task !== this.#tasks[at])) this.#tasks = tasks;
    return this.#tasks;
  }

  #touchUp(ids: string[], around: Surroundings): Task[] {
    const tasks = this.#tasks.slice();
    for (const id of ids) {
      const place = this.#places.get(id) ?? -1;
      const entry = this.#entries[place];
      if (entry) tasks[place] = keep(tasks[place], taskOf(entry, around));
    }
    return tasks;
  }

  #layOut(catalog: readonly CatalogEntry[], loaded: CatalogEntry[], lively: Set<string>, around: Surroundings): Task[] {
    const unstored = new Map(loaded.map((entry) => [entry.id, entry]));
    if (unstored.size > 0) for (const { id } of catalog) unstored.delete(id);
    const entries = unstored.size > 0 ? [...unstored.values(), ...catalog].sort(newestFirst) : catalog;
    const tasks = entries.map((entry, at) => {
      const place = entry === this.#entries[at] ? at : (this.#places.get(entry.id) ?? -1);
      const before = this.#tasks[place];
      const isQuiet = !this.#lively.has(entry.id) && !lively.has(entry.id) && entry === this.#entries[place];
      if (!before || !isQuiet) return keep(before, taskOf(entry, around));
      const inbox = around.inbox.get(entry.id);
      return inbox === before.inbox ? before : { ...before, inbox };
    });
    if (entries !== this.#entries) {
      this.#places.clear();
      entries.forEach(({ id }, place) => void this.#places.set(id, place));
    }
    this.#catalog = catalog;
    this.#entries = entries;
    this.#unstored = [...unstored.values()];
    return tasks;
  }
}

function taskOf(entry: CatalogEntry, { watch, goals, held, runs, prompts, inbox }: Surroundings): Task {
  const { id } = entry;
  const loaded = watch?.statuses.get(id);
  const thread = loaded && watch?.threads.get(id);
  const run = loaded ? undefined : runs.get(id);
  // A failure is old news once the thread has gone on.
  const shownRun = run?.status === 'failed' && (held.has(id) || entry.updatedAt > run.staleAfter) ? undefined : run;
  return {
    id,
    name: entry.name,
    title: titleOf(entry) || (prompts.get(id) ?? ''),
    cwd: entry.cwd,
    updatedAt: entry.updatedAt,
    parentId: entry.parentId,
    headless: entry.source === 'exec',
    internal: entry.source === 'subagent' && !entry.parentId,
    pinned: entry.pinned,
    archived: entry.archived,
    status: statusOf({ loaded, held: held.has(id) }),
    goal: goals.get(id),
    activity: thread && loaded !== 'ready' ? activityOf(thread) : undefined,
    approval: thread?.approvals[0],
    inbox: inbox.get(id),
    ...(shownRun && { status: shownRun.status, activity: firstLine(shownRun.activity) }),
  };
}

function keep(before: Task | undefined, task: Task): Task {
  if (!before) return task;
  for (const key in task) {
    if (key !== 'goal' && before[key as keyof Task] !== task[key as keyof Task]) return task;
  }
  return before.goal?.objective === task.goal?.objective && before.goal?.status === task.goal?.status ? before : task;
}
