import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { quote } from 'shlex';
import { CodexyError } from '../../base/errors.ts';
import { loadCatalog } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import type { Lifecycle } from '../../codex/lifecycle.ts';
import { isCompressed, listRollouts, locateRollout } from '../../codex/rollouts/files.ts';
import type { MemberState } from './records.ts';

/** Compression copies a file's time, but not to the last digit. */
const TIME_SLACK_MS = 1;

/** A task and all of its subagents: the task first, and each parent before its children. */
export interface Family {
  readonly id: string;
  readonly title: string;
  readonly cwd: string;
  readonly members: readonly MemberState[];
}

/** Missing for a thread that is not stored. */
async function readFamily(home: string, id: string): Promise<Family | undefined> {
  const catalog = await loadCatalog(home);
  const root = catalog.find((entry) => entry.id === id);
  if (!root) return undefined;
  const entries = new Set([root]);
  for (const parent of entries) for (const entry of catalog) if (entry.parentId === parent.id) entries.add(entry);
  const members = [...entries].map(({ id, parentId, name, updatedAt, archived, path }) => {
    return { id, parentId, name, updatedAt, archived, file: readFile(path) };
  });
  return { id, title: root.name ?? titleOf(root), cwd: root.cwd, members };
}

/** The same, for one who is about to move it. */
export async function readMovableFamily(home: string, engine: Lifecycle, id: string): Promise<Family | undefined> {
  const family = await readFamily(home, id);
  for (const member of family?.members ?? []) await refuseIfHalfMoved(home, engine, member.id);
  return family;
}

/** Also finds a task with no turn, which only the server knows. */
export async function findFamily(home: string, engine: Lifecycle, id: string): Promise<Family> {
  const stored = await readMovableFamily(home, engine, id);
  if (stored) return stored;
  const { name, cwd } = await engine.describe(id);
  const members = [{ id, parentId: null, name, updatedAt: 0, archived: false, file: null }];
  return { id, title: name ?? '', cwd, members };
}

export const readMembers = async (home: string, id: string) => (await readFamily(home, id))?.members;

export function readFile(recordedPath: string): MemberState['file'] {
  const path = locateRollout(recordedPath);
  const stats = path && statSync(path, { throwIfNoEntry: false });
  return stats ? { path, bytes: stats.size, modifiedAt: stats.mtimeMs } : null;
}

/** The engine cannot archive a thread whose rollout is gone, so such a thread is as far away as it can be put. */
export const isPutAway = ({ archived, file }: MemberState) => archived || file === null;

/**
 * The file's time is the witness, since an unarchive sets it and an archive keeps it. The index's times are not:
 * a search of the archive moves them.
 */
function isUnchanged(before: MemberState, now: MemberState): boolean {
  if (!isPutAway(now) || before.name !== now.name) return false;
  if (!before.file || !now.file) return before.file === now.file;
  const sameTime = Math.abs(now.file.modifiedAt - before.file.modifiedAt) <= TIME_SLACK_MS;
  if (now.file.path === before.file.path) return sameTime && now.file.bytes === before.file.bytes;
  const wasCompressed = isCompressed(now.file.path) && now.file.path === `${before.file.path}.zst`;
  return wasCompressed && (sameTime || now.updatedAt === before.updatedAt);
}

export function isUntouched(before: readonly MemberState[], now: readonly MemberState[] = []): boolean {
  return (
    before.length === now.length &&
    before.every((member) => now.some((each) => each.id === member.id && isUnchanged(member, each)))
  );
}

export async function refuseIfRunning(home: string, engine: Lifecycle, { title, id, members }: Family): Promise<void> {
  const loaded = await engine.loaded();
  const running: MemberState[] = [];
  for (const member of members.filter((member) => loaded.includes(member.id))) {
    if ((await engine.describe(member.id)).running) running.push(member);
  }
  if (running.length === 0) return;
  const catalog = await loadCatalog(home);
  const labelOf = (member: MemberState) => {
    const entry = catalog.find((each) => each.id === member.id);
    return JSON.stringify((member.id === id ? title : entry && titleOf(entry)) || member.id);
  };
  const children = members.slice(1).map(labelOf);
  const along = children.length > 0 ? ` Its subagents go with it: ${children.join(', ')}.` : '';
  throw new CodexyError(
    'would_stop',
    `This would stop the work of ${running.map(labelOf).join(', ')}.${along}`,
    'Confirm with --yes.',
  );
}

/**
 * Archives or unarchives until each member is as wanted, and gives the family as it then is. Every call cascades,
 * so a parent is settled before its children. `wanted` gives nothing for a member that may be either.
 */
export async function settle(
  home: string,
  engine: Lifecycle,
  family: Family,
  wanted: (id: string) => boolean | undefined,
): Promise<Family> {
  let current = family;
  for (const { id } of family.members) {
    const member = current.members.find((each) => each.id === id);
    const archived = wanted(id);
    if (!member || archived === undefined || member.archived === archived) continue;
    // A loaded task with no turn gets its file from the archive call.
    if (!member.file && !(await engine.loaded()).includes(id)) continue;
    await (archived ? engine.archive(id) : engine.unarchive(id));
    current = (await readFamily(home, family.id)) ?? current;
  }
  return current;
}

// Codex archives and unarchives by moving a rollout and then updating its index. A server that dies in between leaves a
// thread that it can no longer resume, archive or unarchive, and none of its calls mends that.

/** The command that puts the rollout back where the index expects it. */
function repairOf(home: string, id: string): string | undefined {
  const indexed = readIndexEntry(home, id);
  if (!indexed?.path.startsWith(join(home, '/')) || locateRollout(indexed.path)) return undefined;
  const file = listRollouts(home).find(({ threadId }) => threadId === id);
  const isHalfMoved =
    file && file.archived !== indexed.archived && basename(file.path).startsWith(basename(indexed.path));
  return isHalfMoved ? `mv ${quote(file.path)} ${quote(join(dirname(indexed.path), '/'))}` : undefined;
}

async function refuseIfHalfMoved(home: string, engine: Lifecycle, id: string): Promise<void> {
  if (!repairOf(home, id)) return;
  // The move may still be under way.
  await engine.catchUp(id);
  const repair = repairOf(home, id);
  if (!repair) return;
  const problem = `Codex stopped halfway through moving thread ${id}. Its history is whole, but not where Codex looks.`;
  throw new CodexyError('half_moved', problem, `Put it back, then try again: ${repair}`);
}
