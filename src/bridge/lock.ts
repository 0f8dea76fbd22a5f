import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { CodexyError, messageOf } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import { poll } from '../base/poll.ts';
import { cannotKeep, isRefusedIn } from '../base/storage.ts';

const POLL_MS = 15;
const WAIT_MS = 60_000;

/** How errors speak of what a lock guards. */
interface Subject {
  readonly code: string;
  readonly what: string;
  /** Where that is kept, if not beside the lock. */
  readonly keptIn?: string;
}

/**
 * Lets one caller at a time change a folder. SQLite's lock is the system's own: it ends with a killed process, and
 * unlike a lock file it is not taken for stale after a suspend or a change of the clock.
 */
export async function withLock<Result>(folder: string, subject: Subject, work: () => Promise<Result>): Promise<Result> {
  const { code, what, keptIn = folder } = subject;
  let database: Database | undefined;
  let isHeld = false;
  try {
    makePrivateFolder(folder);
    const path = join(folder, 'lock');
    const opened = new DatabaseSync(path, { timeout: 0 });
    database = opened;
    isHeld = await poll(() => tryLock(opened, path), { everyMs: POLL_MS, forMs: WAIT_MS });
    if (!isHeld)
      throw new CodexyError(
        `${code}_busy`,
        `Another codexy has been changing ${what} for a minute.`,
        'Try again later.',
      );
    return await work();
  } catch (error) {
    const isFolders = isHeld ? isRefusedIn(keptIn, error) : !(error instanceof CodexyError);
    throw isFolders ? cannotKeep(`${code}_unwritable`, what, keptIn, error) : error;
  } finally {
    database?.close();
  }
}

type Database = InstanceType<typeof DatabaseSync>;

function tryLock(database: Database, path: string): boolean {
  try {
    // Without a journal file the lock takes no space, so the bin can be read and emptied on a full disk.
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    // The file holds no data, and nobody can have locked a damaged one.
    if (/not a database|malformed/.test(messageOf(error))) truncateSync(path);
    else if (!/database is locked/.test(messageOf(error))) throw error;
    return false;
  }
}
