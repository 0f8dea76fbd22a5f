import { count } from '../../base/text.ts';
import type { Task } from '../../bridge/tasks/task.ts';
import { truncate } from '../../terminal/width.ts';
import { shortLine } from '../text-rows.ts';

export const titleOf = (task: Task) => shortLine(task.title) || 'Empty task';

/** Tasks as a sentence names them. */
export function nameOf(tasks: readonly Task[]): string {
  const [only] = tasks;
  return only && tasks.length === 1 ? `“${truncate(titleOf(only), 32)}”` : count(tasks.length, 'task');
}
