import { randomUUID } from 'node:crypto';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { readRecord, writeRecord } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { codexyHome, type Env } from '../../base/paths.ts';
import { isAlive } from '../../base/processes.ts';
import { cannotKeep } from '../../base/storage.ts';
import { Store } from '../../base/store.ts';

const SAVE_DELAY_MS = 300;

interface DraftRecord {
  readonly formatVersion: 1;
  readonly text: string;
}

/**
 * Keeps one composer's unsent text on disk. A file is named for its subject (a thread, or a folder before there is one)
 * and for the process that has it open, so two windows never share or overwrite a draft.
 */
export class DraftFile {
  /** Those that no other composer of this window may take over. */
  static readonly #held = new Set<DraftFile>();
  readonly #folder: string;
  readonly #current: () => { subject: string; text: string };
  #path: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #saved = '';
  /** Why the latest write failed. */
  readonly problem = new Store<string | undefined>(undefined);

  constructor(env: Env, current: () => { subject: string; text: string }) {
    this.#folder = join(codexyHome(env), 'drafts');
    this.#current = current;
  }

  /**
   * Takes over a draft on this subject that no other running window has, or only one that a `closed` window left. A file
   * that cannot be read is left where it is.
   */
  recover(from?: 'closed'): string {
    const { subject } = this.#current();
    for (const name of attempt(() => readdirSync(this.#folder)) ?? []) {
      const [key, pid] = name.split('.');
      if (key !== shortHash(subject) || (Number(pid) === process.pid ? from : isAlive(Number(pid)))) continue;
      if ([...DraftFile.#held].some((file) => file.#path === join(this.#folder, name))) continue;
      const record = readRecord<DraftRecord>(join(this.#folder, name));
      if (typeof record?.text !== 'string') continue;
      try {
        const path = this.#newPath(subject);
        renameSync(join(this.#folder, name), path);
        this.#path = path;
        return record.text;
      } catch {}
    }
    return '';
  }

  /** For a draft that is being sent, which another page would offer to send again. */
  hold(isHeld: boolean): void {
    if (isHeld) DraftFile.#held.add(this);
    else DraftFile.#held.delete(this);
  }

  readonly saveSoon = (): void => {
    this.#timer ??= setTimeout(this.save, SAVE_DELAY_MS).unref();
  };

  /** Says whether the text is safe on disk. */
  readonly save = (): boolean => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { subject, text } = this.#current();
    const wanted = text && `${subject}\n${text}`;
    if (wanted === this.#saved && Boolean(text) === Boolean(this.#path)) return true;
    try {
      const path = text ? this.#newPath(subject) : undefined;
      if (path) writeRecord(path, { formatVersion: 1, text } as DraftRecord);
      if (this.#path) rmSync(this.#path, { force: true });
      this.#path = path;
      this.#saved = wanted;
      this.problem.set(undefined);
      return true;
    } catch (cause) {
      this.problem.set(cannotKeep('draft_unwritable', 'your draft', this.#folder, cause).message);
      return false;
    }
  };

  #newPath(subject: string): string {
    return join(this.#folder, `${shortHash(subject)}.${process.pid}.${randomUUID().slice(0, 8)}.json`);
  }
}
