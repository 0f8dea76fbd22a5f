// A record for each turn that the hook has seen, in a folder for each thread.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readRecord, writeRecord } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';
import type { Checkpoint } from '../../thread/model.ts';
import { type ChangedFile, sizeOf } from '../../workspace/changes.ts';

export interface TurnKey {
  /** The thread in which the turn ran. A fork's earlier turns ran in its source. */
  readonly threadId: string;
  readonly turnId: string;
}

export interface TurnRecord extends TurnKey {
  readonly startedAt: number;
  readonly root: string;
  /** The same folder as the thread reaches it, where that is through a link. */
  readonly linkedRoot?: string;
  /** The name of the store that has its snapshots. */
  readonly store: string;
  readonly before?: string;
  readonly after?: string;
  readonly endedAt?: number;
  readonly files?: readonly ChangedFile[];
  /** Why `before` is missing. */
  readonly problem?: string;
}

const NAMED_FILES = 20;

export const checkpointFolder = (installation: Installation, ...parts: string[]) =>
  join(recordsFolder(installation, 'checkpoints'), ...parts);

const fileOf = (installation: Installation, { threadId, turnId }: TurnKey) =>
  checkpointFolder(installation, 'threads', threadId, `${turnId}.json`);

export const readTurn = (installation: Installation, key: TurnKey) => readRecord<TurnRecord>(fileOf(installation, key));
export const removeTurn = (installation: Installation, key: TurnKey) =>
  rmSync(fileOf(installation, key), { force: true });

export function writeTurn(installation: Installation, record: TurnRecord): void {
  writeRecord(fileOf(installation, record), { formatVersion: 1, ...record });
}

/** Oldest first, and with those that were taken back. Without a thread, those of all threads. */
export function listTurns(installation: Installation, threadId?: string): TurnRecord[] {
  const folder = checkpointFolder(installation, 'threads');
  return (threadId ? [threadId] : listFolder(folder))
    .flatMap((id) =>
      listFolder(join(folder, id)).flatMap((name) => readRecord<TurnRecord>(join(folder, id, name)) ?? []),
    )
    .sort((a, b) => a.startedAt - b.startedAt);
}

/** As a chat shows it. A turn that the hook never saw has an empty problem, unless checkpoints are off. */
export function checkpointOf(installation: Installation, record: TurnRecord | undefined): Checkpoint | undefined {
  if (!record) return installation.settings.checkpoints === false ? undefined : { problem: '' };
  const { root, linkedRoot = root, files, problem } = record;
  return {
    problem,
    paths: files?.slice(0, NAMED_FILES).map(({ path }) => join(linkedRoot, path)),
    size: files && sizeOf(files),
  };
}
