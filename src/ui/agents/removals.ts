import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { Sequence } from '../../base/sequence.ts';
import { count } from '../../base/text.ts';
import type { TaskBoard } from '../../bridge/tasks/task-board.ts';
import type { Task } from '../../thread/task.ts';
import type { Dialogue } from '../dialogue.ts';
import { KEYS, keyOf } from '../keys.ts';
import { nameOf } from '../tasks/names.ts';
import type { TaskList } from '../tasks/task-list.ts';

const WAYS = {
  bin: {
    put: 'moveToBin',
    back: 'restore',
    verb: 'move to the bin',
    done: (name: string) => `Moved ${name} to the bin`,
  },
  archive: { put: 'archive', back: 'unarchive', verb: 'archive', done: (name: string) => `Archived ${name}` },
} as const;
type Way = keyof typeof WAYS;

/** Takes tasks off the list and brings them back. It is one queue, so an undo waits for what it undoes. */
export class Removals {
  readonly #board: TaskBoard;
  readonly #list: TaskList;
  readonly #dialogue: Dialogue;
  #history: { way: Way; tasks: Task[] }[] = [];
  readonly #queue = new Sequence();

  constructor(board: TaskBoard, list: TaskList, dialogue: Dialogue) {
    this.#board = board;
    this.#list = list;
    this.#dialogue = dialogue;
  }

  remove(way: Way): void {
    const { put, verb, done } = WAYS[way];
    this.#onTargets(async (tasks) => {
      const first = await each(tasks, (id) => this.#board[put](id, {}));
      const running = first.failed.filter(({ error }) => codeOf(error) === 'would_stop');
      const reason =
        running.length === 1 ? problemOf(running[0]?.error) : `Work is running in ${count(running.length, 'task')}.`;
      const stopping = running.map(({ task }) => task);
      const agreed = running.length > 0 && (await this.#dialogue.ask(reason, `stop it and ${verb}`));
      const second = await each(agreed ? stopping : [], (id) => this.#board[put](id, { stopRunning: true }));

      const removed = [...first.done, ...second.done];
      if (removed.length > 0) this.#history.push({ way, tasks: removed });
      const failed = [...first.failed.filter((one) => !running.includes(one)), ...second.failed];
      this.#report({ done: removed, failed }, (name) => `${done(name)} · ${keyOf(KEYS.list.undo)} to undo`);
    });
  }

  bringBack(way: Way): void {
    this.#onTargets((tasks) => this.#bringBack(way, tasks));
  }

  undo(): void {
    const select = this.#list.selectLater();
    this.#enqueue(async () => {
      const last = this.#history.pop();
      if (!last) return this.#dialogue.say('info', 'There is nothing to undo.');
      const [first] = await this.#bringBack(last.way, last.tasks);
      if (first) select(first.id);
    });
  }

  deleteForGood(): void {
    this.#onTargets(async (tasks) => {
      const entries = this.#board.state.get().bin.filter((entry) => tasks.some(({ id }) => id === entry.id));
      const subagents = entries.reduce((sum, { members }) => sum + members.length - 1, 0);
      const all = nameOf(tasks) + (subagents > 0 ? ` and ${count(subagents, 'subagent')}` : '');
      if (!(await this.#dialogue.ask(`Delete ${all} for good? This cannot be undone.`, 'delete for good'))) return;
      const outcome = await each(tasks, (id) => this.#board.deleteForGood(id));
      this.#forget(outcome.done);
      this.#report(outcome, (name) => `Deleted ${name} for good`);
    });
  }

  async #bringBack(way: Way, tasks: Task[]): Promise<Task[]> {
    const outcome = await each(tasks, (id) => this.#board[WAYS[way].back](id));
    this.#forget(outcome.done, way);
    const archived = new Set(this.#board.state.get().tasks.flatMap((task) => (task.archived ? [task.id] : [])));
    const isArchived = outcome.done.every(({ id }) => archived.has(id));
    this.#report(outcome, (name) => `Restored ${name}${isArchived ? ' to the archive' : ''}`);
    return outcome.done;
  }

  #onTargets(work: (tasks: Task[]) => Promise<unknown>): void {
    const list = this.#list;
    if (list.displaced && list.marked.size === 0) {
      this.#dialogue.say('info', 'The list changed under the cursor, so nothing was done.');
      return;
    }
    const tasks = list.targetRoots.filter(({ id }) => !list.leaving.has(id));
    if (tasks.length === 0) return;
    list.marked.clear();
    for (const { id } of tasks) list.leaving.add(id);
    this.#enqueue(() => work(tasks).finally(() => list.settle(tasks)));
  }

  #enqueue(work: () => Promise<unknown>): void {
    this.#dialogue.attempt(this.#queue.run(work));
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
      this.#dialogue.say('error', rest + messageOf(failure.error));
    } else if (success) {
      this.#dialogue.say('done', success);
    }
  }
}

interface Outcome {
  readonly done: Task[];
  readonly failed: { task: Task; error: unknown }[];
}

/** One failure does not keep the other tasks from their turn. */
async function each(tasks: readonly Task[], act: (id: string) => Promise<unknown>): Promise<Outcome> {
  const outcome: Outcome = { done: [], failed: [] };
  for (const task of tasks) {
    await act(task.id).then(
      () => outcome.done.push(task),
      (error) => outcome.failed.push({ task, error }),
    );
  }
  return outcome;
}

/** The message without its remedy, which is a flag of the command line. */
const problemOf = (error: unknown) => (error instanceof CodexyError ? error.problem : messageOf(error));
