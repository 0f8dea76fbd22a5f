import type { StoredTasks } from '../../bridge/tasks/stored-tasks.ts';
import type { Input } from '../../terminal/input.ts';
import { Dialogue } from '../dialogue.ts';
import { TextField } from '../field/text-field.ts';
import { type Action, actionFor } from '../keys.ts';
import { MessageSearch } from '../tasks/message-search.ts';
import { TaskList } from '../tasks/task-list.ts';

/** What a thread is picked for: the page's title, and the word beside Enter. */
export interface Purpose {
  readonly title: string;
  readonly verb: string;
  /** The folder whose threads come first. */
  readonly folder?: string;
  /** Choosing an archived thread takes it out of the archive. */
  readonly restores?: boolean;
}

/** A list of threads that typing narrows. It keeps its search and cursor from one run to the next. */
export class Picker {
  readonly dialogue = new Dialogue();
  /** One row, which only scrolls, so Up and Down never need its width. */
  readonly field = new TextField(() => Infinity);
  readonly tasks: StoredTasks;
  readonly purpose: Purpose;
  readonly list: TaskList;
  readonly search: MessageSearch;

  constructor(tasks: StoredTasks, purpose: Purpose) {
    this.tasks = tasks;
    this.purpose = purpose;
    this.list = new TaskList(tasks.state);
    this.list.show({ folder: purpose.folder });
    this.search = new MessageSearch(tasks, this.list, this.dialogue);
  }

  handle(input: Input, leave: (threadId: string | undefined) => void): void {
    const { list, field } = this;
    const actions: Record<Action<'picker'>, () => void> = {
      choose: () => list.current && leave(list.current.task.id),
      up: () => list.moveTo(list.index - 1),
      down: () => list.moveTo(list.index + 1),
      pageUp: () => list.moveTo(list.index - list.window.size),
      pageDown: () => list.moveTo(list.index + list.window.size),
      folders: () => list.show({ folder: list.options.get().folder ? undefined : this.purpose.folder }),
      archive: () => list.show({ shelf: list.options.get().shelf === 'tasks' ? 'archive' : 'tasks' }),
      back: () => (field.text ? field.set('') : leave(undefined)),
      quit: () => leave(undefined),
    };
    const action = actionFor('picker', input);
    this.dialogue.state.patch({ notice: undefined });
    if (action) actions[action]();
    else field.handle(input);
    this.search.find(field.text);
  }
}
