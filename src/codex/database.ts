import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { isFolder } from '../base/files.ts';

/** Codex's databases use a write-ahead log, so a reader waits only for a recovery or a migration. */
const BUSY_TIMEOUT_MS = 250;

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

/**
 * A SELECT list that suits whichever version of Codex wrote `table`. Each field takes the first of its expressions
 * whose columns, the words in lower case outside quotes, all exist.
 */
export function selectList(query: Query, table: string, fields: Record<string, readonly string[]>): string {
  const columns = new Set(query<{ name: string }>('SELECT name FROM pragma_table_info(?)', table).map((c) => c.name));
  const fits = (sql: string) => (sql.replace(/'[^']*'/g, '').match(/\b[a-z_]+\b/g) ?? []).every((c) => columns.has(c));
  return Object.entries(fields)
    .map(([field, choices]) => `${choices.find(fits) ?? choices[0]} AS ${field}`)
    .join(', ');
}
