import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { settingsPath } from '../../base/settings.ts';
import { cut, DAY_MS } from '../../base/text.ts';
import { readAutomations } from '../../codex/automations.ts';
import { type CatalogEntry, readCatalog } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import { readGoals } from '../../codex/goals.ts';
import type { Installation } from '../../codex/installation.ts';
import { isCompressed, locateRollout } from '../../codex/rollouts/files.ts';
import { readTail } from '../../codex/rollouts/read.ts';
import { lastTurn } from '../../thread/model.ts';
import type { Presence } from '../../thread/task.ts';
import type { Caller } from '../operations/operation.ts';
import { fewWarnings, isoTime } from '../operations/wording.ts';
import { findThread } from '../threads/find-thread.ts';
import { listedIn } from '../threads/stored.ts';
import { lastActivityOf, readPresence } from './presence.ts';
import { judge } from './verdict.ts';

interface Request {
  readonly threads?: readonly string[];
  readonly idleMs?: number;
  readonly nudge: boolean;
}

const MOST_THREADS = 200;
const TAIL_BYTES = 64 * 1024;

export async function checkLiveness(installation: Installation, request: Request, caller: Caller) {
  const { home, env, settings } = installation;
  if (request.nudge && !settings.allowNudge) {
    const remedy = `Set allowNudge = true in ${settingsPath(env)}, or check without a nudge.`;
    throw new CodexyError('nudge_not_allowed', 'Nudging is turned off.', remedy);
  }
  const idleMs = Math.min(DAY_MS, Math.max(60_000, request.idleMs ?? settings.liveness?.idleMs ?? 1_800_000));
  const thresholds = { idleMs, lockFreshMs: settings.liveness?.lockFreshMs ?? 120_000 };
  const { goals, unreadable } = readGoals(home);
  const goalOf = new Map(goals.map((goal) => [goal.threadId, goal]));
  const { automations, warnings } = readAutomations(home);
  if (unreadable) warnings.unshift('The goals cannot be read.');
  const catalog = readCatalog(home);
  const isListed = listedIn(installation);
  for (const { id, threadId } of automations) {
    if (threadId && !catalog.some((entry) => entry.id === threadId)) {
      warnings.push(`The automation ${id} targets ${threadId}, which is not in this home.`);
    }
  }

  const chosen = new Set(request.threads?.map((reference) => findThread(catalog, reference)));
  if (chosen.size === 0) {
    for (const reference of settings.liveness?.threads?.filter(Boolean) ?? []) {
      try {
        chosen.add(findThread(catalog, reference));
      } catch (error) {
        warnings.push(`liveness.threads: ${messageOf(error)}`);
      }
    }
    const targets = new Set(automations.map(({ threadId }) => threadId));
    for (const entry of catalog)
      if ((goalOf.has(entry.id) || targets.has(entry.id)) && isListed(entry)) chosen.add(entry);
  }

  const entries = [...chosen].slice(0, MOST_THREADS);
  const presenceOf = await readPresence(
    installation,
    entries.map(({ id }) => id),
  );
  const checkedAt = Date.now();
  const threads = [];
  for (const entry of entries) {
    const { id, name } = entry;
    const goal = goalOf.get(id);
    const lastActivity = lastActivityOf(home, entry, goal);
    const evidence = {
      ...presenceOf(id),
      goal: goal?.status,
      goalsUnreadable: unreadable,
      automated: automations.some(({ threadId, status }) => threadId === id && status === 'ACTIVE'),
      quietMs: checkedAt - lastActivity,
      lastTurn: await readLastTurn(home, entry, caller.signal),
    };
    const row = { id, name, title: titleOf(entry), goal: goal?.status ?? null, lastActivityAt: isoTime(lastActivity) };
    threads.push({ ...row, ...judge(evidence, thresholds), nudged: false });
  }
  const checked = await Promise.all(
    threads.map(async (row) =>
      request.nudge && row.verdict === 'stalled'
        ? { ...row, ...(await nudgeThread(installation, row.id, presenceOf(row.id), caller)) }
        : row,
    ),
  );
  return {
    checkedAt: isoTime(checkedAt),
    idleMs,
    total: chosen.size,
    threads: checked,
    warnings: fewWarnings(warnings),
  };
}

async function readLastTurn(home: string, entry: CatalogEntry, signal?: AbortSignal) {
  const path = locateRollout(entry.path);
  // Codex expands a file before it runs a turn, and the end of a compressed one is slow to reach.
  if (!path || isCompressed(path)) return undefined;
  try {
    return lastTurn((await readTail(path, { bytes: TAIL_BYTES, home, signal })).thread);
  } catch (error) {
    if (signal?.aborted || !codeOf(error)) throw error;
    return undefined;
  }
}

const MESSAGE = 'Continue working on the active goal. If something stops you, say what it is.';

/** Resumes a stalled thread with one fixed message. One that cannot be resumed does not keep the others from it. */
export async function nudgeThread(installation: Installation, threadId: string, { held }: Presence, caller: Caller) {
  if (held) return { nudged: false, nudge: 'not sent: another process has it open; use codex_queue or `codexy queue`' };
  if (held === undefined) return { nudged: false, nudge: 'not sent: another process may have it open' };
  const { startRun } = await import('../runs/send.ts');
  const waitMs = installation.settings.nudgeWaitMs ?? 15_000;
  try {
    const { runId, status, error } = await startRun(installation, { message: MESSAGE, threadId, waitMs }, caller);
    const nudge = cut(`run ${runId} ${status}${error ? `: ${error}` : ''}`, 400);
    return { nudged: status !== 'failed', nudge, runId };
  } catch (error) {
    if (!(error instanceof CodexyError)) throw error;
    return { nudged: false, nudge: `not sent: ${error.message}` };
  }
}
