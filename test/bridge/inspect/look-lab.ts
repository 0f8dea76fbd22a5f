import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { dispatch, publicOperations } from '../../../src/bridge/dispatch.ts';
import { findDatabase } from '../../../src/codex/database.ts';

const OPERATIONS = await publicOperations();

export const WAKING = '<heartbeat><automation_id>beat</automation_id><instructions>wake up</instructions></heartbeat>';

export const look = async (lab, name, input = {}) => dispatch(await lab.installation(), OPERATIONS[name], input);

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export const automate = ({ home }, id, target, status = 'ACTIVE') =>
  put(
    join(home, 'automations', id, 'automation.toml'),
    `\ufeffkind = "heartbeat"\r\nstatus = "${status}"\r\ntarget_thread_id = "${target}"\r\n`,
  );

/** Writes into the engine's own table, since no call of the engine sets a goal's time. */
export function setGoal({ home }, threadId, status, at) {
  const database = new DatabaseSync(findDatabase(home, 'goals'), { timeout: 5000 });
  // A prepared statement would keep the connection open, to write its checkpoint at some later garbage collection.
  database.exec(
    `INSERT OR REPLACE INTO thread_goals (thread_id, goal_id, objective, status, tokens_used, created_at_ms, updated_at_ms)
     VALUES ('${threadId}', '${threadId}', 'ship it', '${status}', 7, ${at}, ${at})`,
  );
  database.close();
}
