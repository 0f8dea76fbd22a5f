import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { CodexyError, messageOf } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';

const POLL_MS = 15;
const WAIT_MS = 60_000;

/** How errors speak of what a lock guards. */
interface Subject {
  readonly code: string;
  readonly what: string;
}

/**
 * Lets one caller at a time change a folder. SQLite's lock is the system's own: it ends with a killed process, and
 * unlike a lock file it is not taken for stale after a suspend or a change of the clock.
 */
export async function withLock<Result>(folder: string, subject: Subject, work: () => Promise<Result>): Promise<Result> {
  const database = open(folder, subject);
  try {
    for (const start = performance.now(); !tryLock(database); await sleep(POLL_MS)) {
      if (performance.now() - start < WAIT_MS) continue;
      const problem = `Another codexy has been changing ${subject.what} for a minute.`;
      throw new CodexyError(`${subject.code}_busy`, problem, 'Try again later.');
    }
    return await work();
  } finally {
    database.close();
  }
}

type Database = InstanceType<typeof DatabaseSync>;

function open(folder: string, { code, what }: Subject): Database {
  try {
    makePrivateFolder(folder);
    return new DatabaseSync(join(folder, 'lock'), { timeout: 0 });
  } catch (cause) {
    const problem = `codexy cannot keep ${what} in ${folder}: ${messageOf(cause)}.`;
    throw new CodexyError(`${code}_unwritable`, problem, 'Make that folder writable, or set CODEXY_HOME.', { cause });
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
