import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { Sequence } from '../../base/sequence.ts';
import { count } from '../../base/text.ts';
import type { Task } from '../../thread/task.ts';
import type { TaskBrowser } from '../tasks/browser.ts';
import { nameOf } from '../tasks/labels.ts';

const WAYS = {
  bin: {
    put: 'binPut',
    back: 'binRestore',
    verb: 'move to the bin',
    done: (name: string) => `Moved ${name} to the bin`,
  },
  archive: { put: 'archive', back: 'unarchive', verb: 'archive', done: (name: string) => `Archived ${name}` },
} as const;
type Way = keyof typeof WAYS;

interface Page extends Pick<TaskBrowser, 'board' | 'list' | 'notices'> {
  synced(work: Promise<unknown>): Promise<unknown>;
}

/** Takes tasks off the list and brings them back. It is one queue, so an undo waits for what it undoes. */
export class Removals {
  readonly #page: Page;
  #history: { way: Way; tasks: Task[] }[] = [];
  readonly #queue = new Sequence();

  constructor(page: Page) {
    this.#page = page;
  }

  remove(way: Way, undoKey: string): void {
    const { put, verb, done } = WAYS[way];
    this.#onTargets(async (tasks) => {
      const first = await this.#each(tasks, put);
      const running = first.failed.filter(({ error }) => codeOf(error) === 'would_stop');
      const reason =
        running.length === 1 ? problemOf(running[0]?.error) : `Work is running in ${count(running.length, 'task')}.`;
      const stopping = running.map(({ task }) => task);
      const agreed = running.length > 0 && (await this.#page.notices.ask(reason, `stop it and ${verb}`));
      const second = await this.#each(agreed ? stopping : [], put, { yes: true });

      const removed = [...first.done, ...second.done];
      if (removed.length > 0) this.#history.push({ way, tasks: removed });
      const failed = [...first.failed.filter((one) => !running.includes(one)), ...second.failed];
      this.#report({ done: removed, failed }, (name) => `${done(name)} · ${undoKey} to undo`);
    });
  }

  bringBack(way: Way): void {
    this.#onTargets((tasks) => this.#bringBack(way, tasks));
  }

  undo(): void {
    const select = this.#page.list.selectLater();
    this.#enqueue(async () => {
      const last = this.#history.pop();
      if (!last) return this.#page.notices.say('info', 'There is nothing to undo.');
      const [first] = await this.#bringBack(last.way, last.tasks);
      if (first) select(first.id);
    });
  }

  deleteForGood(): void {
    this.#onTargets(async (tasks) => {
      const entries = this.#page.board.get().bin.filter((entry) => tasks.some(({ id }) => id === entry.id));
      const subagents = entries.reduce((sum, { members }) => sum + members.length - 1, 0);
      const all = nameOf(tasks) + (subagents > 0 ? ` and ${count(subagents, 'subagent')}` : '');
      if (!(await this.#page.notices.ask(`Delete ${all} for good? This cannot be undone.`, 'delete for good'))) return;
      const outcome = await this.#each(tasks, 'binDelete', { yes: true });
      this.#forget(outcome.done);
      this.#report(outcome, (name) => `Deleted ${name} for good${outcome.notes.map((note) => `. ${note}`).join('')}`);
    });
  }

  async #bringBack(way: Way, tasks: Task[]): Promise<Task[]> {
    const outcome = await this.#each(tasks, WAYS[way].back);
    this.#forget(outcome.done, way);
    const archived = new Set(this.#page.board.get().tasks.flatMap((task) => (task.archived ? [task.id] : [])));
    const isArchived = outcome.done.every(({ id }) => archived.has(id));
    this.#report(outcome, (name) => `Restored ${name}${isArchived ? ' to the archive' : ''}`);
    return outcome.done;
  }

  /** One failure does not keep the other tasks from their turn. */
  async #each(tasks: readonly Task[], operation: (typeof WAYS)[Way]['put' | 'back'] | 'binDelete', more = {}) {
    const outcome: Outcome & { notes: string[] } = { done: [], failed: [], notes: [] };
    for (const task of tasks) {
      await this.#page.synced(this.#page.board.call(operation, { thread: task.id, ...more })).then(
        (result) => {
          outcome.done.push(task);
          const { left } = result as { left?: string | null };
          if (left) outcome.notes.push(left.replace(/\.$/, ''));
        },
        (error) => outcome.failed.push({ task, error }),
      );
    }
    return outcome;
  }

  #onTargets(work: (tasks: Task[]) => Promise<unknown>): void {
    const list = this.#page.list;
    if (list.displaced && list.marked.size === 0) {
      this.#page.notices.say('info', 'The list changed under the cursor, so nothing was done.');
      return;
    }
    const tasks = list.targetRoots.filter(({ id }) => !list.leaving.has(id));
    if (tasks.length === 0) return;
    list.marked.clear();
    for (const { id } of tasks) list.leaving.add(id);
    this.#enqueue(() => work(tasks).finally(() => list.settle(tasks)));
  }

  #enqueue(work: () => Promise<unknown>): void {
    this.#page.notices.attempt(this.#queue.run(work));
  }

  #forget(tasks: Task[], way?: Way): void {
    const ids = new Set(tasks.map(({ id }) => id));
    for (const step of this.#history) {
      if (!way || step.way === way) step.tasks = step.tasks.filter(({ id }) => !ids.has(id));
    }
    this.#history = this.#history.filter((step) => step.tasks.length > 0);
  }

  #report({ done, failed }: Outcome, sentence: (name: string) => string): void {
    const success = done.length > 0 ? sentence(nameOf(done)) : '';
    const [failure] = failed;
    if (failure) {
      const rest = success && `${success}. Not ${nameOf(failed.map(({ task }) => task))}: `;
      this.#page.notices.say('error', rest + messageOf(failure.error));
    } else if (success) {
      this.#page.notices.say('done', success);
    }
  }
}

interface Outcome {
  readonly done: Task[];
  readonly failed: { task: Task; error: unknown }[];
}

/** The message without its remedy, which is a flag of the command line. */
const problemOf = (error: unknown) => (error instanceof CodexyError ? error.problem : messageOf(error));
