import { CodexyError, messageOf } from '../base/errors.ts';
import { findDatabase, readDatabase } from './database.ts';

/**
 * How many messages wait in a thread's queue. Unlike `readQueue` it starts no engine, so it can be asked before every
 * run: `exec resume` would merge one into its turn and interrupt the next.
 */
export function countQueued(home: string, threadId: string): number {
  const path = findDatabase(home, 'queue');
  const sql = 'SELECT id FROM queued_items WHERE thread_id = ?';
  try {
    return path ? readDatabase(path, (query) => query(sql, threadId).length) : 0;
  } catch (cause) {
    const problem = `Codex's queue, ${path}, cannot be read: ${messageOf(cause)}.`;
    const remedy = /locked/.test(messageOf(cause))
      ? 'Close the program that holds it, or try again later.'
      : `If a newer Codex wrote it, update codexy, or use \`codexy queue ${threadId}\`.`;
    throw new CodexyError('queue_unreadable', problem, remedy, { cause });
  }
}
