import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Writes one of codexy's own records: private to the user, and either whole or not at all. */
export function writeRecord(path: string, record: { formatVersion: number }): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, `${JSON.stringify(record)}\n`, { mode: 0o600 });
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
