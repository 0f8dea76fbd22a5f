// What a task's ended turns and its rewinds come to. It takes no snapshot and no lock, so no turn waits for it.
import { attempt } from '../../base/errors.ts';
import { readRecord, writeRecord } from '../../base/files.ts';
import type { Installation } from '../../codex/installation.ts';
import type { ChangeSize } from '../../thread/model.ts';
import { type ChangedFile, sizeOf } from '../../workspace/changes.ts';
import { netChange } from '../../workspace/net-change.ts';
import { checkpointFolder, listTurns } from '../checkpoints/records.ts';
import type { RewindRecord } from '../checkpoints/rewind-records.ts';
import { shadowOf } from '../checkpoints/store.ts';
import { fileStamp } from '../stamps.ts';
import { threadFile } from './seen.ts';

export interface TaskChange {
  readonly root: string;
  /** When it last changed a file. */
  readonly at: number;
  readonly size: ChangeSize;
  readonly paths: readonly string[];
}

/** A change, if there is one, and a text that stands for the records that it was made from. */
export interface StampedChange {
  readonly stamp: string;
  readonly change?: TaskChange;
}

/** Gives `known` back while that still holds. What git had to work out is kept for other windows. */
export async function readChange(
  installation: Installation,
  threadId: string,
  allRewinds: readonly RewindRecord[],
  known?: StampedChange,
): Promise<StampedChange> {
  // After an undo the conversation goes on under another id.
  const ids = new Set([threadId]);
  for (const { threadId: from, conversation } of allRewinds.toReversed())
    if (conversation?.nextId && ids.has(conversation.nextId)) ids.add(from);
  const rewinds = allRewinds.filter((rewind) => ids.has(rewind.threadId) && rewind.isDone);
  const folders = [...ids].map((id) => fileStamp(checkpointFolder(installation, 'threads', id)));
  const stamp = [...folders, ...rewinds.map(({ id }) => id)].join();
  if (known?.stamp === stamp) return known;
  const file = threadFile(installation, 'changes', threadId);
  const kept = readRecord<StampedChange>(file);
  if (kept?.stamp === stamp) return kept;

  const steps = stepsOf(installation, [...ids], rewinds);
  const last = steps.at(-1);
  if (!last) return { stamp };
  const stamped = (files: readonly ChangedFile[]) => {
    const paths = files.flatMap(({ path, from }) => (from ? [path, from] : path));
    return { stamp, change: files[0] && { root: last.root, at: last.at, size: sizeOf(files), paths } };
  };
  const spans = steps.filter(({ root }) => root === last.root);
  if (spans.length === 1 && last.files) return stamped(last.files);
  const shadow = shadowOf(installation, last);
  const result = stamped(await shadow.changedFiles(...(await netChange(shadow, spans))));
  attempt(() => writeRecord(file, { formatVersion: 1, ...result }));
  return result;
}

/** Oldest first. A turn that was taken back counts, since its files stay unless a rewind restored them. */
function stepsOf(installation: Installation, threadIds: readonly string[], rewinds: readonly RewindRecord[]) {
  const turns = threadIds
    .flatMap((id) => listTurns(installation, id))
    .flatMap(({ root, store, before, after, files, startedAt, endedAt }, index, all) => {
      const next = all[index + 1];
      const end = after ?? (next?.root === root ? next.before : undefined);
      if (!before || !end || files?.length === 0) return [];
      return { root, store, before, after: end, isLate: !after, files, at: endedAt ?? startedAt };
    });
  const restores = rewinds.flatMap(({ files, at }) => (files ? { ...files, isLate: false, files: undefined, at } : []));
  return [...turns, ...restores].sort((a, b) => a.at - b.at);
}
