// Texts that change when a file does, so that what has not changed need not be read again.
import { statSync } from 'node:fs';
import { findDatabase } from '../codex/database.ts';

export function fileStamp(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.size || stats?.isDirectory() ? `${stats.mtimeMs} ${stats.size}` : undefined;
}

export function databaseStamp(home: string, family: string): string | undefined {
  const path = findDatabase(home, family);
  return path && `${fileStamp(path)} ${fileStamp(`${path}-wal`)}`;
}
