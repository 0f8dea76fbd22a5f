// Works out how to take changes back without taking back what came after them.

import { lstatSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../base/errors.ts';
import { LINK_MODE } from './modes.ts';
import { isSame, type Step } from './restore.ts';
import type { Entry, EntryChange, Shadow } from './shadow.ts';
import { isAmong } from './snapshot.ts';

/** Two snapshots. Where `after` was taken late, the user's own edits may lie between them too. */
export interface Span {
  readonly before: string;
  readonly after: string;
  readonly isLate?: boolean;
}

/** Why a file is left alone. Only a `conflict` can be overruled, since only there is all that would be lost saved. */
export type Obstacle = 'conflict' | 'uncovered' | 'blocked';

export interface PlannedStep extends Step {
  readonly obstacle?: Obstacle;
  readonly isOverruled?: boolean;
}

type Change = EntryChange & {
  readonly isLate?: boolean;
  readonly isUncovered: boolean;
  readonly permissions?: number;
  readonly isChmod: boolean;
};

/** What it takes to undo the `spans`, given oldest first, in the snapshot `now`. */
export async function planRestore(
  shadow: Shadow,
  spans: readonly Span[],
  now: string,
  overrule = false,
): Promise<PlannedStep[]> {
  const histories = await historiesOf(shadow, spans);
  const [entries, { uncovered }] = await Promise.all([shadow.entriesOf(now), shadow.extrasOf(now)]);
  const isUncovered = isAmong(uncovered);
  const steps: PlannedStep[] = [];
  for (const [path, history] of histories) {
    const from = entries.get(path);
    const { before: original, permissions } = history[0] ?? {};
    const step = { path, from, to: original, permissions, resetsPermissions: history.some(({ isChmod }) => isChmod) };
    if (!isCovered(history) || (!from && isUncovered(path) && attempt(() => lstatSync(join(shadow.root, path))))) {
      steps.push({ ...step, obstacle: 'uncovered' });
      continue;
    }
    const undone = await undo(shadow, history, from);
    if (!undone) steps.push(overrule ? { ...step, isOverruled: true } : { ...step, obstacle: 'conflict' });
    else if (!isSame(undone.entry, from)) steps.push({ ...step, to: undone.entry });
  }
  const deleted = new Set(steps.flatMap(({ path, to, obstacle }) => (to || obstacle ? [] : path)));
  return steps
    .map(
      (step): PlannedStep =>
        step.to && !step.obstacle && isBlocked(shadow.root, step.path, deleted)
          ? { ...step, obstacle: 'blocked' }
          : step,
    )
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Each file's changes, oldest first. A file that only seems to come or go, being unsaved on that side, is marked. */
export async function historiesOf(shadow: Shadow, spans: readonly Span[]): Promise<Map<string, Change[]>> {
  const histories = new Map<string, Change[]>();
  for (const { before, after, isLate } of spans.filter((span) => span.before !== span.after)) {
    const [changes, earlier, later] = await Promise.all([
      shadow.entryChanges(before, after),
      shadow.extrasOf(before),
      shadow.extrasOf(after),
    ]);
    const [wasUnsaved, isUnsaved] = [isAmong(earlier.uncovered), isAmong(later.uncovered)];
    for (const change of changes) {
      const { path } = change;
      const isUncovered = (!change.before && wasUnsaved(path)) || (!change.after && isUnsaved(path));
      histories.set(path, [
        ...(histories.get(path) ?? []),
        {
          ...change,
          isLate,
          isUncovered,
          permissions: earlier.permissions[path],
          isChmod: earlier.permissions[path] !== later.permissions[path],
        },
      ]);
    }
  }
  return histories;
}

/** Whether the snapshots hold both sides of each of a file's changes. */
export const isCovered = (history: readonly Change[]) => !history.some(({ isUncovered }) => isUncovered);

/** The file without these changes, or nothing where a later edit conflicts with that. */
export async function undo(
  shadow: Shadow,
  history: readonly Change[],
  now: Entry | undefined,
): Promise<{ entry?: Entry } | undefined> {
  let entry = now;
  for (let at = history.length - 1; at >= 0; at--) {
    // An earlier rewind may have gone back several changes already.
    const reached = history.findIndex((change, index) => index <= at && isSame(change.before, entry));
    const { before, after, isLate } = history[at] as Change;
    if (!isLate && isSame(entry, after)) entry = before;
    else if (reached >= 0) at = reached;
    else if (isLate) return undefined;
    else {
      entry = entry && before && after && (await merge(shadow, entry, after, before));
      if (!entry) return undefined;
    }
  }
  return { entry };
}

/** Gives `ours` the change that leads from `base` to `theirs`. */
async function merge(shadow: Shadow, ours: Entry, base: Entry, theirs: Entry): Promise<Entry | undefined> {
  const sides = [ours, base, theirs];
  if (sides.some(({ mode }) => mode === LINK_MODE)) return undefined;
  const mode = ours.mode === base.mode ? theirs.mode : ours.mode;
  if (ours.blob === base.blob || theirs.blob === base.blob)
    return { mode, blob: (ours.blob === base.blob ? theirs : ours).blob };
  const folder = mkdtempSync(join(shadow.store, 'merge-'));
  try {
    for (const [at, { blob }] of sides.entries()) writeFileSync(join(folder, String(at)), await shadow.read(blob));
    // It exits with the number of conflicts, or with 255 for a binary file.
    const answers = Array.from({ length: 256 }, (_, code) => code);
    const { output, exitCode } = await shadow.git.run(
      ['merge-file', '-p', ...['0', '1', '2'].map((name) => join(folder, name))],
      { answers },
    );
    return exitCode === 0 ? { mode, blob: await shadow.write(output) } : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Whether something that stays is a folder where the file should go, or no folder where it needs one. */
function isBlocked(root: string, path: string, deleted: ReadonlySet<string>): boolean {
  const statsOf = (name: string) => attempt(() => lstatSync(join(root, name)));
  for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) {
    if (deleted.has(parent)) return false;
    if (statsOf(parent)?.isDirectory() === false) return true;
  }
  const stays = (name: string): boolean =>
    statsOf(name)?.isDirectory()
      ? readdirSync(join(root, name)).some((child) => stays(join(name, child)))
      : !deleted.has(name);
  return statsOf(path)?.isDirectory() === true && stays(path);
}
