// When the user last saw each thread. A record that cannot be written only leaves a task unread.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { readRecord, writeRecord } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';

export const inboxFolder = (installation: Installation, ...parts: string[]) =>
  join(recordsFolder(installation, 'inbox'), ...parts);

export const threadFile = (installation: Installation, kind: 'seen' | 'changes', threadId: string) =>
  inboxFolder(installation, kind, `${encodeURIComponent(threadId)}.json`);

const startFile = (installation: Installation) => inboxFolder(installation, 'start.json');
const readTime = (path: string) => readRecord<{ at?: number }>(path)?.at;
const writeTime = (path: string) => attempt(() => writeRecord(path, { formatVersion: 1, at: Date.now() }));

/** What ended before the first call in a home counts as seen. */
export function startInbox(installation: Installation): void {
  if (!installation.remote && !existsSync(startFile(installation))) writeTime(startFile(installation));
}

export const inboxStart = (installation: Installation) => readTime(startFile(installation));

export const seenAt = (installation: Installation, threadId: string) =>
  readTime(threadFile(installation, 'seen', threadId));

export function markSeen(installation: Installation, { threadId }: { threadId: string }): void {
  if (!installation.remote) writeTime(threadFile(installation, 'seen', threadId));
}

/** Removes all that the inbox keeps of a thread. */
export function removeSeen(installation: Installation, threadId: string): void {
  for (const kind of ['seen', 'changes'] as const) rmSync(threadFile(installation, kind, threadId), { force: true });
}
