// Takes back a hunk or a file. What it replaces stays in a store of the review's own, which outlives the checkpoints.

import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import type { ChangedFile } from '../../workspace/changes.ts';
import { type FileVersion, idOf, versionOnDisk } from '../../workspace/file-version.ts';
import { Git } from '../../workspace/git.ts';
import { type HunkRange, withoutHunk } from '../../workspace/hunks.ts';
import { LINK_MODE } from '../../workspace/modes.ts';
import { restore, type Step } from '../../workspace/restore.ts';
import { Shadow } from '../../workspace/shadow.ts';
import { refuseIfBusy } from '../checkpoints/turns.ts';
import { resolveThread } from '../threads/stored.ts';
import { type Comparison, versionsOf } from './comparison.ts';
import { reviewFolder, withReview } from './records.ts';

export interface DiscardRequest {
  readonly threadId: string;
  readonly comparison: Comparison;
  readonly file: Pick<ChangedFile, 'path' | 'from'>;
  /** The version that was shown. */
  readonly version: string;
  /** Without it, the whole file. */
  readonly hunk?: HunkRange;
}

const changedSince = (path: string, since: string, remedy: string) =>
  new CodexyError('file_changed', `${path} has changed since ${since}, so it is left alone.`, remedy);

export function discard(installation: Installation, request: DiscardRequest): Promise<void> {
  const { threadId, comparison, file, version, hunk } = request;
  const { root, of } = comparison;
  const stale = (path: string) =>
    typeof of === 'object' && 'turn' in of
      ? changedSince(path, 'that turn', 'Discard it from the whole task.')
      : changedSince(path, 'it was shown', 'Look at it again.');
  return withReview(installation, threadId, async ({ discards }, save) => {
    await refuseIfBusy(installation, resolveThread(installation.home, threadId));
    const { before } = await versionsOf(installation, comparison, file);
    const now = versionOnDisk(join(root, file.path));
    if (idOf(now) !== version) throw stale(file.path);
    await refuseIfFiltered(installation, comparison, file.path);
    const shadow = storeOf(installation, threadId, root);
    const keep = async (kept?: Omit<FileVersion, 'id'>) => {
      if (kept && !kept.bytes)
        throw new CodexyError('not_kept', `No copy of ${file.path} can be kept for an undo.`, 'Use git for it.');
      return kept?.bytes && { mode: kept.mode, blob: await shadow.write(kept.bytes) };
    };
    const { path } = file;
    const from = await keep(now);
    const steps: Step[] = [];
    // A link's target is no line of a file.
    if (hunk && before?.bytes && now?.bytes && before.mode !== LINK_MODE && now.mode !== LINK_MODE)
      steps.push({ path, from, to: await keep({ ...now, bytes: withoutHunk(before.bytes, now.bytes, hunk) }) });
    else if (file.from) {
      if (attempt(() => lstatSync(join(root, file.from ?? '')))) throw stale(file.from);
      steps.push({ path, from }, { path: file.from, to: await keep(before) });
    } else steps.push({ path, from, to: await keep(before) });
    const permissions = attempt(() => lstatSync(join(root, path)).mode & 0o7777);
    const back = steps.map((step) => ({ path: step.path, from: step.to, to: step.from, permissions }));
    save({ discards: [...discards, { root, steps: back }] });
    const left = await restore(shadow, steps);
    if (left.length === steps.length) save({ discards });
    if (left[0]) throw stale(left[0]);
  });
}

/** Gives the path that is back. One that cannot be undone now is kept, behind the others. */
export const undoDiscard = (installation: Installation, threadId: string) =>
  withReview(installation, threadId, async ({ discards }, save) => {
    const last = discards.at(-1);
    if (!last) throw new CodexyError('nothing_to_undo', 'Nothing was discarded.', 'There is nothing to undo.');
    await refuseIfBusy(installation, resolveThread(installation.home, threadId));
    const [left] = await restore(storeOf(installation, threadId, last.root), last.steps);
    save({ discards: [...(left ? [last] : []), ...discards.slice(0, -1)] });
    if (left) throw changedSince(left, 'the discard', 'Take that edit back, and undo again.');
    return last.steps[0]?.path ?? '';
  });

function storeOf(installation: Installation, threadId: string, root: string): Shadow {
  const shadow = new Shadow(reviewFolder(installation, threadId, 'discarded'), root, installation.env);
  shadow.prepare();
  return shadow;
}

/** The repository has such a file in another form, as with LFS, and codexy runs no filter. */
async function refuseIfFiltered({ env }: Installation, { root, saved }: Comparison, path: string): Promise<void> {
  const [, , filter] = saved ? [] : await new Git(root, env).fields(['check-attr', '-z', 'filter', '--', path]);
  if (filter && filter !== 'unspecified' && filter !== 'unset')
    throw new CodexyError('filtered', `Git passes ${path} through a filter.`, 'Use `git restore` for it.');
}
