import { rmSync } from 'node:fs';
import { listFolder, readRecord, writeRecord } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import type { Step } from '../../workspace/restore.ts';
import { checkpointFolder } from './records.ts';

/** Written before anything is changed, so that a rewind can be finished after a kill, and undone. */
export interface RewindRecord {
  readonly id: string;
  readonly threadId: string;
  readonly at: number;
  readonly isDone: boolean;
  /** The rewind that this one takes back. */
  readonly undoes?: string;
  /** What of that one can still be taken back afterwards. */
  readonly spares?: { readonly files?: boolean; readonly conversation?: boolean };
  /** It replaced edits of the user's, so even an undo can be undone. */
  readonly overwrote?: boolean;
  /** The thread's last turn at the time. Once it has a later one, what is left of the rewind is given up. */
  readonly lastTurnId: string;
  readonly files?: {
    readonly root: string;
    readonly store: string;
    /** The snapshots of the folder as it was, and as it is meant to be. */
    readonly before: string;
    readonly after: string;
    readonly steps: readonly Step[];
  };
  readonly conversation?: {
    /** The first turn that goes. */
    readonly turnId: string;
    readonly name: string | null;
    /** The thread that has the conversation as it was. */
    readonly keptId?: string;
    /** The thread in which it goes on, once that is ready. */
    readonly nextId?: string;
  };
}

const fileOf = (installation: Installation, id: string) => checkpointFolder(installation, 'rewinds', `${id}.json`);

export function writeRewind(installation: Installation, record: RewindRecord): RewindRecord {
  writeRecord(fileOf(installation, record.id), { formatVersion: 1, ...record });
  return record;
}

export const removeRewind = (installation: Installation, { id }: Pick<RewindRecord, 'id'>) =>
  rmSync(fileOf(installation, id), { force: true });

/** Oldest first. */
export function listRewinds(installation: Installation, threadId?: string): RewindRecord[] {
  return listFolder(checkpointFolder(installation, 'rewinds'))
    .flatMap((name) => readRecord<RewindRecord>(checkpointFolder(installation, 'rewinds', name)) ?? [])
    .filter((record) => !threadId || record.threadId === threadId)
    .sort((a, b) => a.at - b.at);
}

/** What has not been taken back of the thread's last rewind. */
export function lastRewind(installation: Installation, threadId: string): RewindRecord | undefined {
  const all = listRewinds(installation);
  return all
    .filter((record) => record.threadId === threadId && (!record.undoes || record.overwrote))
    .map((record) => {
      const isLeft = (part: 'files' | 'conversation') =>
        all.every(({ undoes, spares }) => undoes !== record.id || spares?.[part]);
      return {
        ...record,
        files: isLeft('files') ? record.files : undefined,
        conversation: isLeft('conversation') && !record.undoes ? record.conversation : undefined,
      };
    })
    .findLast(({ files, conversation }) => files ?? conversation);
}
