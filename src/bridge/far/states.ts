// The outline of the states that a host sends, as far as a page counts on it before it draws anything.
import { fieldsOf } from '../../base/fields.ts';
import { isTask } from '../../thread/task.ts';

const isListOf = (list: unknown, fits: (entry: unknown) => boolean) => Array.isArray(list) && list.every(fits);
const hasId = (entry: unknown) => typeof fieldsOf(entry).id === 'string';
const holds = (key: string) => (entry: unknown) => hasId(entry) && Array.isArray(fieldsOf(entry)[key]);

export function fitsFeed(row: string, state: unknown): boolean {
  if (typeof state !== 'object' || !state) return false;
  const { tasks, bin, thread, subject, queue, subagents, waiting, sections, problem } = fieldsOf(state);
  const { turns, approvals } = fieldsOf(thread);
  const { code, message } = fieldsOf(problem);
  const isProblemWhole = !problem || (typeof code === 'string' && typeof message === 'string');
  if (row === 'tasks') return isProblemWhole && isListOf(tasks, isTask) && isListOf(bin, holds('members'));
  if (row === 'trajectory' || row === 'subagentTrajectory')
    return Boolean(thread) && isListOf(sections, holds('records'));
  if (row !== 'chat') return true;
  return (
    isProblemWhole &&
    typeof subject === 'string' &&
    isListOf(turns, holds('items')) &&
    [approvals, queue, subagents, waiting].every(Array.isArray)
  );
}
