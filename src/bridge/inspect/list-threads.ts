import { messageOf } from '../../base/errors.ts';
import { resolvePath } from '../../base/paths.ts';
import { readAutomations } from '../../codex/automations.ts';
import { type CatalogEntry, readCatalog } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import { findExecutable } from '../../codex/executable.ts';
import { readGoals } from '../../codex/goals.ts';
import type { Installation } from '../../codex/installation.ts';
import { type InboxFacts, type Presence, statusOf, worksIn } from '../../thread/task.ts';
import { Inbox } from '../inbox/inbox.ts';
import { placeFinder } from '../inbox/places.ts';
import { fewWarnings, isoTime } from '../operations/wording.ts';
import { listedIn } from '../threads/stored.ts';
import { lastActivityOf, readPresence, statRollout } from './presence.ts';

interface Filter {
  readonly query?: string;
  readonly cwd?: string;
  readonly limit: number;
  readonly activeWithinMinutes?: number;
  readonly archived: boolean;
}

function publicStatus(presence: Presence) {
  const status = statusOf(presence);
  return status === 'inactive' && presence.held === undefined ? 'unknown' : status;
}

function presentFacts({ unread = false, changes, overlaps = [], worktree }: InboxFacts = {}) {
  return { unread, changes: changes ?? null, overlaps: [...overlaps], worktree: worktree ?? null };
}

export async function listThreads(installation: Installation, filter: Filter) {
  const { query, cwd, limit, activeWithinMinutes, archived } = filter;
  const { home, env } = installation;
  const { automations, warnings } = readAutomations(home);
  const finding = findExecutable(installation).catch((error) => void warnings.push(messageOf(error)));
  const { available, goals } = readGoals(home);
  const goalOf = new Map(goals.map((goal) => [goal.threadId, goal]));
  const wanted = query?.trim().toLowerCase().replace(/^@/, '');
  const isWanted = (entry: CatalogEntry) =>
    !wanted || entry.id.includes(wanted) || (entry.name ?? titleOf(entry)).toLowerCase().includes(wanted);
  const isRecent = (entry: CatalogEntry) =>
    !activeWithinMinutes ||
    Date.now() - lastActivityOf(home, entry, goalOf.get(entry.id)) <= activeWithinMinutes * 60_000;
  const folder = cwd && resolvePath(cwd, env);
  const placeOf = placeFinder(installation);
  const isHere = (entry: CatalogEntry) => !folder || worksIn(folder, entry.cwd, placeOf(entry.cwd).facts);
  const listed = readCatalog(home).filter(listedIn(installation, archived));
  const matches = listed.filter(isWanted).filter(isHere).filter(isRecent);
  const shown = matches.slice(0, limit);
  const presenceOf = await readPresence(
    installation,
    shown.map(({ id }) => id),
  );
  const inbox = new Inbox(installation);
  // Only a task of the same repository can overlap with one that is shown.
  const repositories = new Set(shown.map((entry) => placeOf(entry.cwd).facts.repository).filter(Boolean));
  const isRelated = (entry: CatalogEntry) =>
    shown.includes(entry) || (repositories.size > 0 && repositories.has(placeOf(entry.cwd).facts.repository));
  await inbox.look(listed.filter(isRelated), shown).catch((error) => warnings.push(messageOf(error)));
  const threads = shown.map((entry) => ({
    id: entry.id,
    name: entry.name,
    title: titleOf(entry),
    cwd: entry.cwd || null,
    status: publicStatus(presenceOf(entry.id)),
    goal: goalOf.get(entry.id)?.status ?? null,
    updatedAt: isoTime(entry.updatedAt),
    bytes: statRollout(home, entry)?.size ?? null,
    archived: entry.archived,
    parentId: entry.parentId,
    automations: automations.filter(({ threadId }) => threadId === entry.id).map(({ id, status }) => ({ id, status })),
    ...presentFacts(inbox.facts.get().get(entry.id)),
  }));
  return {
    codexHome: home,
    executable: (await finding)?.path ?? null,
    goalCount: available ? goals.length : null,
    total: matches.length,
    threads,
    warnings: fewWarnings(warnings),
  };
}
