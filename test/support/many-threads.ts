// A home with thousands of threads, made in seconds: small rollouts, and their rows in the engine's own index.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { findDatabase } from '../../src/codex/database.ts';

const APART_MS = 600_000;

function idAt(time, serial) {
  const hex = time.toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-${serial.toString(16).padStart(12, '0')}`;
}

/** Writes a rollout of one exchange that no index knows of. */
export function writeThread(home, { at, serial = 0, cwd, prompt, answer = 'done', provider = 'scripted', tokens = 0 }) {
  const id = idAt(at, serial);
  const timestamp = new Date(at).toISOString();
  const meta = { id, timestamp, cwd, originator: 'codex_cli_rs', cli_version: '0.130.0', source: 'cli' };
  const message = (role, type, text) => ['response_item', { type: 'message', role, content: [{ type, text }] }];
  const records = [
    ['session_meta', { ...meta, model_provider: provider }],
    ['event_msg', { type: 'task_started', turn_id: id }],
    message('user', 'input_text', prompt),
    ['event_msg', { type: 'user_message', message: prompt, images: [] }],
    ['event_msg', { type: 'agent_message', message: answer }],
    message('assistant', 'output_text', answer),
    ...(tokens ? [['event_msg', { type: 'token_count', info: { total_token_usage: { total_tokens: tokens } } }]] : []),
    ['event_msg', { type: 'task_complete', turn_id: id, last_agent_message: answer }],
  ];
  const folder = join(home, 'sessions', ...timestamp.slice(0, 10).split('-'));
  const path = join(folder, `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, records.map(([type, payload]) => `${JSON.stringify({ timestamp, type, payload })}\n`).join(''));
  utimesSync(path, at / 1000, at / 1000);
  return { id, path };
}

/**
 * Adds `seeded task 0`, the newest, to `seeded task <count - 1>`, and gives their ids in that order. The engine must
 * have run once in the home, so that the index exists.
 */
export function addManyThreads({ home, project }, count, tokens = 0) {
  const database = new DatabaseSync(findDatabase(home, 'state'), { timeout: 5000 });
  const insert = database.prepare(
    `INSERT INTO threads (id, rollout_path, created_at, updated_at, source, model_provider, cwd, title, preview,
       first_user_message, sandbox_policy, approval_mode, has_user_event)
     VALUES (:id, :path, :time, :time, 'cli', 'scripted', :cwd, :prompt, :prompt, :prompt, '{"type":"read-only"}', 'never', 1)`,
  );
  const newest = Math.floor(Date.now() / 1000) * 1000 - APART_MS;
  const ids = [];
  database.exec('BEGIN');
  for (let serial = count - 1; serial >= 0; serial--) {
    const at = newest - serial * APART_MS;
    const prompt = `seeded task ${serial}`;
    const { id, path } = writeThread(home, { at, serial, cwd: project, prompt, answer: `done ${serial}`, tokens });
    insert.run({ id, path, time: at / 1000, cwd: project, prompt });
    ids.push(id);
  }
  database.exec('COMMIT');
  database.close();
  return ids.reverse();
}
