import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { listFolder } from '../base/files.ts';
import { compareNumbered } from '../base/text.ts';

/** Codex's databases use a write-ahead log, so a reader waits only for a recovery or a migration. */
const BUSY_TIMEOUT_MS = 250;

export type Query = <Row>(sql: string, ...values: (string | number)[]) => Row[];

/** The newest generation of one of Codex's databases, such as `state_5.sqlite` for `state`. */
export function findDatabase(home: string, family: string): string | undefined {
  const name = listFolder(home)
    .filter((file) => file.startsWith(family) && file.endsWith('.sqlite'))
    .sort(compareNumbered)
    .at(-1);
  return name && join(home, name);
}

/** The files that change when a database is written to. Not its `-shm`, which a reader writes too. */
export function databasePaths(home: string, family: string): string[] {
  const path = findDatabase(home, family);
  return path ? [path, `${path}-wal`] : [home];
}

/**
 * The library cannot finalize a statement, so a connection that is closed keeps its files until the garbage collector
 * comes. A process that reads again and again would run out of them, hence one connection for each database.
 */
const connections = new Map<string, { inode: number; query: Query; close(): void }>();

/** Runs `read` on a database opened read-only. No transaction stays open afterwards. */
export function readDatabase<Result>(path: string, read: (query: Query) => Result): Result {
  const inode = statSync(path).ino;
  let connection = connections.get(path);
  if (connection?.inode !== inode) {
    connection?.close();
    connections.delete(path);
    connection = { inode, ...connect(path) };
    connections.set(path, connection);
  }
  return read(connection.query);
}

function connect(path: string) {
  const database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  const statements = new Map<string, ReturnType<typeof database.prepare>>();
  const query: Query = (sql, ...values) => {
    const statement = statements.get(sql) ?? database.prepare(sql);
    statements.set(sql, statement);
    return statement.all(...values);
  };
  return { query, close: () => database.close() };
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
