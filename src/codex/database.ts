import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { isFolder } from '../base/files.ts';

const BUSY_TIMEOUT_MS = 2000;

export type Query = <Row>(sql: string, ...values: (string | number)[]) => Row[];

/** The newest generation of one of Codex's databases, such as `state_5.sqlite` for `state`. */
export function findDatabase(home: string, family: string): string | undefined {
  const name = (isFolder(home) ? readdirSync(home) : [])
    .filter((file) => file.startsWith(family) && file.endsWith('.sqlite'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .at(-1);
  return name && join(home, name);
}

/** Runs `read` on a database opened read-only. */
export function readDatabase<Result>(path: string, read: (query: Query) => Result): Result {
  const database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    return read((sql, ...values) => database.prepare(sql).all(...values));
  } finally {
    database.close();
  }
}
