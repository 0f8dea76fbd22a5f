import { count, formatAge } from '../../base/text.ts';
import { truncate } from '../../terminal/width.ts';
import type { Task } from '../../thread/task.ts';
import { shortLine } from '../kit/text-rows.ts';

export const titleOf = (task: Task) => shortLine(task.title) || 'Empty task';

/** Tasks as a sentence names them. */
export function nameOf(tasks: readonly Task[]): string {
  const [only] = tasks;
  return only && tasks.length === 1 ? `“${truncate(titleOf(only), 32)}”` : count(tasks.length, 'task');
}

/** A list is not drawn again each second. */
export const ageOf = ({ updatedAt }: Task, now: number) =>
  now - updatedAt < 60_000 ? 'now' : formatAge(now - updatedAt);
