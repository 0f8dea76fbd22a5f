import { closeSync, fsyncSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.ts';
import { listFolder, writeRecord } from '../../base/files.ts';
import { DAY_MS } from '../../base/text.ts';
import type { Installation } from '../../codex/installation.ts';
import { realHome, recordsFolder } from '../../codex/records-folder.ts';

export const KEEP_MS = 30 * DAY_MS;
const FORMAT_VERSION = 1;
const LATEST_DATE = 8.64e15;

/** A thread at one moment. */
export interface MemberState {
  readonly id: string;
  readonly parentId: string | null;
  readonly name: string | null;
  readonly updatedAt: number;
  readonly archived: boolean;
  /** Null where the rollout is gone, or not yet written. */
  readonly file: { readonly path: string; readonly bytes: number; readonly modifiedAt: number } | null;
}

export interface Member extends MemberState {
  /** It was archived before, so the bin did not archive it and a restore leaves it archived. */
  readonly wasArchived: boolean;
}

export interface BinRecord {
  readonly id: string;
  readonly title: string;
  readonly cwd: string;
  /** Only a `binned` record can expire. The other two say what a crash interrupted. */
  readonly phase: 'binning' | 'binned' | 'restoring';
  readonly binnedAt: number;
  readonly expiresAt: number;
  /** The latest time on a member's file when it was binned, by which a clock that was behind shows. */
  readonly lastWriteAt: number;
  /** The task first, and each parent before its children. */
  readonly members: readonly Member[];
  readonly blocked: string | null;
}

export interface UnreadableRecord {
  readonly id: string;
  readonly phase: 'damaged' | 'newer';
  readonly writtenAt: number;
  readonly blocked: string;
}

export type StoredRecord = BinRecord | UnreadableRecord;

export const isReadable = (record: StoredRecord): record is BinRecord => 'members' in record;

/** The records of one Codex home. */
export class Records {
  readonly folder: string;
  readonly #codexHome: string;

  constructor(installation: Installation) {
    this.#codexHome = realHome(installation.home);
    this.folder = recordsFolder(installation, 'bin');
  }

  all(): StoredRecord[] {
    const names = listFolder(this.folder);
    return names.flatMap((name) => (/^[\w-]+\.json$/.test(name) && this.get(name.slice(0, -5))) || []);
  }

  /** The record that has this thread, as its task or as a subagent. */
  holding(id: string): BinRecord | undefined {
    return this.all()
      .filter(isReadable)
      .find(({ members }) => members.some((member) => member.id === id));
  }

  get(id: string): StoredRecord | undefined {
    const path = this.#pathOf(id);
    const unreadable = (phase: UnreadableRecord['phase'], problem: string) => {
      const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
      const blocked = `It does not expire: the record ${path} ${problem}.`;
      return writtenAt === undefined ? undefined : { id, phase, writtenAt, blocked };
    };
    try {
      const data = JSON.parse(readFileSync(path, 'utf8'));
      if (data.formatVersion > FORMAT_VERSION) return unreadable('newer', 'is from a newer codexy');
      const isOurs = data.formatVersion === FORMAT_VERSION && data.codexHome === this.#codexHome && data.id === id;
      return isOurs && isWhole(data) ? data : unreadable('damaged', 'is damaged');
    } catch (error) {
      return unreadable('damaged', codeOf(error) ? `cannot be read (${messageOf(error)})` : 'is damaged');
    }
  }

  write(record: BinRecord): BinRecord {
    writeRecord(this.#pathOf(record.id), { formatVersion: FORMAT_VERSION, codexHome: this.#codexHome, ...record });
    this.#flush();
    return record;
  }

  remove(id: string): void {
    rmSync(this.#pathOf(id), { force: true });
    this.#flush();
  }

  #pathOf(id: string): string {
    return join(this.folder, `${encodeURIComponent(id)}.json`);
  }

  /** A rename or a removal survives a power cut only once its folder is synced. */
  #flush(): void {
    for (const path of [this.folder, dirname(this.folder), dirname(dirname(this.folder))]) {
      const folder = openSync(path, 'r');
      try {
        fsyncSync(folder);
      } finally {
        closeSync(folder);
      }
    }
  }
}

const isText = (value: unknown) => typeof value === 'string';
const isTime = (value: number) => Number.isFinite(value) && Math.abs(value) <= LATEST_DATE;

/** Checked by hand, since the agents page reads records before its first paint and cannot wait for zod. */
function isWhole({ id, title, cwd, phase, binnedAt, expiresAt, lastWriteAt, members, blocked }: BinRecord): boolean {
  return (
    [title, cwd, blocked ?? ''].every(isText) &&
    ['binning', 'binned', 'restoring'].includes(phase) &&
    [binnedAt, expiresAt, lastWriteAt].every(isTime) &&
    expiresAt - binnedAt >= KEEP_MS &&
    members[0]?.id === id &&
    members.every(
      ({ id, parentId, name, updatedAt, archived, wasArchived, file }) =>
        [id, parentId ?? '', name ?? ''].every(isText) &&
        isTime(updatedAt) &&
        [archived, wasArchived].every((flag) => typeof flag === 'boolean') &&
        (file === null || (isText(file.path) && isTime(file.modifiedAt) && Number.isInteger(file.bytes))),
    )
  );
}
