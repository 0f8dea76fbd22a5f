// No rollout records that the model's stream was tried again. Codex's log does, some ten seconds later.
import { findDatabase, readDatabase } from './database.ts';

const SQL = `SELECT ts * 1000 + ts_nanos / 1000000 AS at, feedback_log_body AS body FROM logs
  WHERE thread_id = ? AND level = 'WARN' AND feedback_log_body LIKE '%retrying response stream%' ORDER BY id`;

/** The times of a thread's retries, by turn id. Empty where the log is absent, locked or of another version. */
export function readRetries(home: string, threadId: string): Map<string, number[]> {
  const retries = new Map<string, number[]>();
  try {
    const path = findDatabase(home, 'logs');
    const rows = path ? readDatabase(path, (query) => query<{ at: number; body: string }>(SQL, threadId)) : [];
    for (const { at, body } of rows) {
      const turnId = /\bturn[._]id="?([\w-]+)/.exec(body)?.[1];
      if (turnId) retries.set(turnId, [...(retries.get(turnId) ?? []), at]);
    }
  } catch {
    retries.clear();
  }
  return retries;
}
