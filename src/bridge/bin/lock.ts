import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { makePrivateFolder } from '../../base/files.ts';

const POLL_MS = 15;
const WAIT_MS = 60_000;

/**
 * Lets one window at a time change the bin. SQLite's lock is the system's own: it ends with a killed process, and
 * unlike a lock file it is not taken for stale after a suspend or a change of the clock.
 */
export async function withLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const database = open(folder);
  try {
    for (const start = performance.now(); !tryLock(database); await sleep(POLL_MS)) {
      if (performance.now() - start < WAIT_MS) continue;
      throw new CodexyError('bin_busy', 'Another codexy has been changing the bin for a minute.', 'Try again later.');
    }
    return await work();
  } finally {
    database.close();
  }
}

type Database = InstanceType<typeof DatabaseSync>;

function open(folder: string): Database {
  try {
    makePrivateFolder(folder);
    return new DatabaseSync(join(folder, 'lock'), { timeout: 0 });
  } catch (cause) {
    const problem = `The bin cannot be kept in ${folder}: ${messageOf(cause)}.`;
    throw new CodexyError('bin_unwritable', problem, 'Make that folder writable, or set CODEXY_HOME.', { cause });
  }
}

function tryLock(database: Database): boolean {
  try {
    database.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (/database is locked/.test(messageOf(error))) return false;
    throw error;
  }
}
