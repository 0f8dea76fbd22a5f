// Lists the worktrees, and removes those that nobody needs. What is not on the base is never removed with them.

import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { messageOf } from '../../base/errors.ts';
import { isAlive } from '../../base/processes.ts';
import { DAY_MS } from '../../base/text.ts';
import { readCatalog } from '../../codex/catalog.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { statusOf } from '../../thread/task.ts';
import { branchIn, findCheckout } from '../../workspace/checkout.ts';
import { mergeWork, saveWork } from '../../workspace/merge.ts';
import { findUncommittable, removeWorktree } from '../../workspace/worktree.ts';
import { Records } from '../bin/records.ts';
import { keptThreads } from '../checkpoints/kept-threads.ts';
import { readPresence } from '../inspect/presence.ts';
import {
  listWorktrees,
  presentWorktree,
  readWorktree,
  type WorktreeRecord,
  worktreeFinder,
  writeWorktree,
} from './records.ts';
import { discardWorktree, withRepository } from './remove.ts';

/** Each worktree with its tasks, the latest first. */
export function tasksByWorktree(installation: Installation) {
  const find = worktreeFinder(installation);
  const kept = keptThreads(installation);
  const all = new Map(
    listWorktrees(installation).map((record) => [record.name, { record, tasks: [] as CatalogEntry[] }]),
  );
  for (const entry of readCatalog(installation.home)) {
    const record = !entry.parentId && !(entry.archived && kept.has(entry.id)) && find(entry.cwd);
    if (record) all.set(record.name, { record, tasks: [...(all.get(record.name)?.tasks ?? []), entry] });
  }
  return [...all.values()];
}

export async function surveyWorktrees(installation: Installation, prune: boolean) {
  const binned = new Set(new Records(installation).all().map(({ id }) => id));
  const rows = [];
  for (const { record: seen, tasks } of tasksByWorktree(installation)) {
    const look = async () => {
      const record = readWorktree(installation, seen.name) ?? seen;
      const { landed, keptFor } = await judge(installation, record, tasks, binned).catch((error) => ({
        landed: false,
        keptFor: messageOf(error),
      }));
      const bytes = await bytesOf(record.path);
      if (prune && !keptFor) await discardWorktree(installation, record);
      return {
        ...presentWorktree(record),
        threadId: tasks[0]?.id ?? null,
        bytes,
        landed,
        pruned: prune && !keptFor,
        keptFor: keptFor ?? null,
      };
    };
    rows.push(await (prune ? withRepository(installation, seen, look) : look()));
  }
  return rows;
}

async function judge(
  installation: Installation,
  record: WorktreeRecord,
  tasks: readonly CatalogEntry[],
  binned: ReadonlySet<string>,
) {
  const { phase, pid, isForeign, createdAt } = record;
  if (phase === 'removing') return { landed: record.landedAt !== undefined };
  if (phase === 'creating') return { landed: false, keptFor: pid && isAlive(pid) ? 'It is being made.' : undefined };
  const { isSpent, landed: commit } = await mergeWork(record, installation.env);
  const landed = isSpent && commit !== undefined;
  const presence = await readPresence(
    installation,
    tasks.map(({ id }) => id),
  );
  const reasons = [
    isForeign && 'Another program made it.',
    !isSpent &&
      (phase === 'removed' ? 'Its task was deleted, and its branch has the work.' : 'Its work has not landed.'),
    tasks.some(({ id }) => binned.has(id)) && 'Its task is in the bin.',
    tasks.some(({ id }) => presence(id).loaded || ['working', 'held'].includes(statusOf(presence(id)))) &&
      'Its task is open or running.',
    !landed && (tasks.length > 0 || Date.now() - createdAt < DAY_MS) && 'Its task has changed nothing yet.',
  ];
  return { landed, keptFor: reasons.find((reason) => reason) || (await findOwnFiles(installation, record)) };
}

/** Why removing the folder would lose something that its branch cannot hold. */
async function findOwnFiles(
  { env }: Installation,
  { path, repository, branch }: WorktreeRecord,
): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  if (branchIn(findCheckout(path)?.gitFolder ?? '') !== branch) return `It is no longer on ${branch}.`;
  const name = await findUncommittable(path, repository, env);
  return name && `Git cannot keep ${name}, which differs from the main checkout's.`;
}

/** After the last task in a worktree is deleted. Work that has not landed stays on its branch, and is still listed. */
export async function releaseWorktree(installation: Installation, cwd: string): Promise<void> {
  const record = worktreeFinder(installation)(cwd);
  if (!record || record.isForeign) return;
  await withRepository(installation, record, async () => {
    const isUsed = tasksByWorktree(installation).some(
      ({ record: { name }, tasks }) => name === record.name && tasks.length > 0,
    );
    if (isUsed || (await findOwnFiles(installation, record))) return;
    const merge = await mergeWork(record, installation.env);
    if (merge.isSpent) return discardWorktree(installation, record);
    if (existsSync(record.path)) await saveWork(record.path, merge, installation.env);
    await removeWorktree(record.commonFolder, record.path, installation.env);
    writeWorktree(installation, { ...record, phase: 'removed' });
  });
}

/** What a deleted task has left. */
export function describeLeft(installation: Installation, cwd: string): string | null {
  const { path, branch, phase } = worktreeFinder(installation)(cwd) ?? {};
  return phase === 'removed'
    ? `Its work had not landed, and stays on the branch ${branch}.`
    : path
      ? `Its worktree stays at ${path}; \`codexy worktrees\` says why.`
      : null;
}

async function bytesOf(path: string): Promise<number> {
  return 1024 * (Number.parseInt((await execa('du', ['-sk', path], { reject: false })).stdout, 10) || 0);
}
