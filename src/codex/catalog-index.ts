// Codex's SQLite index of threads. It may be absent, locked or of another version, and then these give nothing.
import { type CatalogEntry, PINNED_SECTION, PREVIEW_LENGTH, readSource } from './catalog-entry.ts';
import { findDatabase, type Query, readDatabase, selectList } from './database.ts';

const start = (column: string) => `SUBSTR(${column}, 1, ${PREVIEW_LENGTH})`;

const COLUMNS = {
  row: ['ROWID'],
  id: ['id'],
  path: ['rollout_path'],
  name: ['name', 'NULL'],
  preview: [start('preview'), start('first_user_message'), start('title'), "''"],
  cwd: ['cwd'],
  createdAt: ['created_at_ms', 'created_at * 1000'],
  updatedAt: ['updated_at_ms', 'updated_at * 1000'],
  archived: ['archived'],
  pinned: [`thread_section_id IS '${PINNED_SECTION}'`, 'is_pinned', '0'],
  source: ['source', "'unknown'"],
  provider: ['model_provider', 'NULL'],
  model: ['model', 'NULL'],
  agentName: ['agent_nickname', 'NULL'],
};

type Row = Omit<CatalogEntry, 'archived' | 'pinned' | 'parentId'> & { row: number; archived: number; pinned: number };

function readIndex<Result>(home: string, read: (query: Query) => Result): Result | undefined {
  try {
    const path = findDatabase(home, 'state');
    return path ? readDatabase(path, read) : undefined;
  } catch {
    return undefined;
  }
}

function select(query: Query, rest: string, ...values: (string | number)[]): Row[] {
  return query<Row>(`SELECT ${selectList(query, 'threads', COLUMNS)} FROM threads ${rest}`, ...values);
}

/** The library takes four times as long to make the rows as SQLite and `JSON.parse` do. */
function selectMany(query: Query, rest: string, ...values: (string | number)[]): Row[] {
  const fields = Object.keys(COLUMNS);
  const sql = `SELECT json_group_array(json_array("${fields.join('", "')}")) AS json
    FROM (SELECT ${selectList(query, 'threads', COLUMNS)} FROM threads ${rest})`;
  const rows: unknown[][] = JSON.parse(query<{ json: string }>(sql, ...values)[0]?.json ?? '[]');
  return rows.map((cells) => {
    const row: Record<string, unknown> = {};
    fields.forEach((field, at) => {
      row[field] = cells[at];
    });
    return row as Row;
  });
}

function entryOf(row: Row): CatalogEntry {
  const { source, parentId, agentName } = readSource(row.source.startsWith('{') ? JSON.parse(row.source) : row.source);
  return {
    id: row.id,
    path: row.path,
    name: row.name || null,
    preview: row.preview,
    cwd: row.cwd,
    createdAt: row.createdAt,
    updatedAt: row.updatedAt,
    archived: row.archived === 1,
    pinned: row.pinned === 1,
    parentId,
    source,
    provider: row.provider,
    model: row.model,
    agentName: agentName ?? row.agentName,
  };
}

/** The next `limit` threads in the index's own order, and where to go on from. */
export function readIndexPage(home: string, after: number, limit: number) {
  return readIndex(home, (query) => {
    const rows = selectMany(query, 'WHERE ROWID > ? ORDER BY ROWID LIMIT ?', after, limit);
    return { entries: rows.map(entryOf), next: rows.length === limit ? rows.at(-1)?.row : undefined };
  });
}

export function readIndexEntry(home: string, id: string): CatalogEntry | undefined {
  return readIndex(home, (query) => select(query, 'WHERE id = ?', id).map(entryOf)[0]);
}

/** The newest threads that are not archived, and how many of those the index has. Its cost hardly grows with a home. */
export function readNewest(home: string, limit: number): { entries: CatalogEntry[]; total: number } | undefined {
  return readIndex(home, (query) => ({
    // The plus keeps SQLite on the index that gives the order.
    entries: select(query, 'WHERE +archived = 0 ORDER BY updatedAt DESC, id DESC LIMIT ?', limit).map(entryOf),
    total: query<{ total: number }>('SELECT COUNT(*) AS total FROM threads WHERE archived = 0')[0]?.total ?? 0,
  }));
}

/** A text that changes when a thread is added, deleted, archived, unarchived, pinned or unpinned. */
export function readIndexStamp(home: string): string | undefined {
  return readIndex(home, (query) => {
    const hasSections = query("SELECT 1 FROM pragma_table_info('threads') WHERE name = 'thread_section_id'").length > 0;
    const sets = ['archived = 0', 'archived = 1'];
    if (hasSections) sets.push(`archived = 0 AND thread_section_id = '${PINNED_SECTION}'`);
    return JSON.stringify(sets.map((set) => query(`SELECT COUNT(*), TOTAL(ROWID) FROM threads WHERE ${set}`)));
  });
}
