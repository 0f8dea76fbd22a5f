import { findDatabase, readDatabase } from './database.ts';

/** What Codex's index knows of a thread. */
export interface CatalogEntry {
  readonly id: string;
  readonly name: string | null;
  /** The start of the first prompt. */
  readonly preview: string;
  readonly cwd: string;
  readonly updatedAt: number;
  readonly archived: boolean;
}

/** Every thread of a home, newest first, whatever its provider or source. */
export function readCatalog(home: string): CatalogEntry[] {
  const path = findDatabase(home, 'state');
  if (!path) return [];
  const rows = readDatabase(path, (query) =>
    query<Omit<CatalogEntry, 'archived'> & { archived: number }>(
      `SELECT id, name, substr(preview, 1, 200) AS preview, cwd, updated_at_ms AS updatedAt, archived
       FROM threads ORDER BY updated_at_ms DESC, id DESC`,
    ),
  );
  return rows.map((row) => ({ ...row, archived: row.archived === 1 }));
}
