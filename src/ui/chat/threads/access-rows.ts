import { codeOf, messageOf } from '../../../base/errors.ts';
import { noticeRows } from '../transcript/item-rows.ts';

const READING: Record<string, string> = {
  thread_held: 'Another program has this thread, and you are following it. Enter offers to queue a message or to fork.',
  thread_archived: 'This thread is archived or in the bin. Enter offers to restore it.',
};

/** Whether a problem only keeps the chat from writing to its thread. */
export const isReadOnly = (problem: unknown) =>
  ['thread_free', 'provider_missing', ...Object.keys(READING)].includes(codeOf(problem) ?? '');

export const readOnlyRows = (problem: unknown, width: number) =>
  noticeRows('warning', READING[codeOf(problem) ?? ''] ?? messageOf(problem), width);
