// The threads that only keep the other side of a rewind. Each is archived, is in no list, and goes with its owner.
import { rmSync } from 'node:fs';
import { listFolder, readRecord, writeRecord } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { checkpointFolder } from './records.ts';

const fileOf = (installation: Installation, threadId: string) =>
  checkpointFolder(installation, 'kept', `${threadId}.json`);

export function keepThread(installation: Installation, threadId: string, owner: string): void {
  writeRecord(fileOf(installation, threadId), { formatVersion: 1, threadId, owner });
}

export const releaseThread = (installation: Installation, threadId: string) =>
  rmSync(fileOf(installation, threadId), { force: true });

/** The owner of each. */
export function keptThreads(installation: Installation): Map<string, string> {
  const folder = checkpointFolder(installation, 'kept');
  const records = listFolder(folder).flatMap(
    (name) => readRecord<{ threadId: string; owner: string }>(`${folder}/${name}`) ?? [],
  );
  return new Map(records.map(({ threadId, owner }) => [threadId, owner]));
}
