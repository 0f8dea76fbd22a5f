// What the user has noted in a task's review: a folder for each thread.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CodexyError } from '../../base/errors.ts';
import { readRecord, writeRecord } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import { recordsFolder } from '../../codex/records-folder.ts';
import type { Step } from '../../workspace/restore.ts';
import { withLock } from '../lock.ts';

export interface Comment {
  readonly id: string;
  readonly path: string;
  /** Missing for a comment on the whole file. */
  readonly start?: number;
  readonly end?: number;
  /** The numbers are those of removed lines. */
  readonly isRemoved?: boolean;
  /** The lines with their signs, as they were shown. */
  readonly quote: readonly string[];
  readonly text: string;
}

export interface Discard {
  readonly root: string;
  /** The steps that undo it. */
  readonly steps: readonly Step[];
}

export interface ReviewRecord {
  readonly comments: readonly Comment[];
  /** The version of each file that was marked, under `seenKey`. */
  readonly seen: Readonly<Record<string, string | undefined>>;
  readonly findings: Readonly<Record<string, 'ticked' | 'sent' | undefined>>;
  /** Oldest first. */
  readonly discards: readonly Discard[];
}

const LOCK = { code: 'reviews', what: 'its reviews' };

export const seenKey = (path: string, turn = 0) => `${turn}:${path}`;

export const reviewFolder = (installation: Installation, threadId: string, ...parts: string[]) =>
  join(recordsFolder(installation, 'reviews'), encodeURIComponent(threadId).replaceAll('.', '%2E') || '-', ...parts);

export function readReview(installation: Installation, threadId: string): ReviewRecord {
  const path = reviewFolder(installation, threadId, 'review.json');
  const record = readRecord<Partial<ReviewRecord>>(path);
  if (record || !existsSync(path)) return { comments: [], seen: {}, findings: {}, discards: [], ...record };
  throw new CodexyError(
    'review_unreadable',
    `${path} is damaged, or from a newer codexy.`,
    'Upgrade, or move it away.',
  );
}

/** One window at a time changes a review. */
export const withReview = <Result>(
  installation: Installation,
  threadId: string,
  work: (record: ReviewRecord, save: (fields: Partial<ReviewRecord>) => void) => Promise<Result>,
) =>
  withLock(recordsFolder(installation, 'reviews'), LOCK, () => {
    const record = readReview(installation, threadId);
    const path = reviewFolder(installation, threadId, 'review.json');
    return work(record, (fields) => writeRecord(path, { ...record, ...fields, formatVersion: 1 }));
  });

export function removeReview(installation: Installation, threadId: string): void {
  rmSync(reviewFolder(installation, threadId), { recursive: true, force: true });
}
