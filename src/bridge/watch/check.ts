import { CodexyError, codeOf } from '../../base/errors.ts';
import { readAutomations } from '../../codex/automations.ts';
import { type CatalogEntry, readCatalog } from '../../codex/catalog.ts';
import { readGoals } from '../../codex/goals.ts';
import type { Installation } from '../../codex/installation.ts';
import { readTail } from '../../codex/rollouts/read.ts';
import { parseHeartbeat } from '../inspect/heartbeat.ts';
import { lastActivityOf, statRollout } from '../inspect/presence.ts';
import { findThread } from '../threads/find-thread.ts';
import { loadWatchConfig, type WatchConfig } from './config.ts';
import { type Alert, alert, type Beat, threadAlerts } from './rules.ts';

export interface WatchRequest {
  readonly thread?: string;
  readonly config?: string;
}

/** Runs every rule once. It only reads. */
export async function checkThread(installation: Installation, request: WatchRequest, signal?: AbortSignal) {
  const config = loadWatchConfig(request.config, installation.env);
  const reference = request.thread?.trim() ?? config.thread;
  if (!reference) {
    throw new CodexyError('usage', 'No thread to watch.', 'Pass --thread, or set "thread" in watch.config.json.');
  }
  const home = config.home || installation.home;
  const now = Date.now();
  const checkedAt = new Date(now).toISOString();
  const catalog = readCatalog(home);
  const entry = lookUp(catalog, reference);
  if (!entry) {
    const alerts = [alert('thread_missing', `No thread in ${home} matches ${JSON.stringify(reference)}.`)];
    const snapshot = { thread: null, latestHeartbeatAt: null, latestDecision: null, goals: {}, checkedAt };
    return { ok: false, alerts, snapshot, warnings: [] };
  }

  const goals = readGoals(home);
  const { automations, warnings } = readAutomations(home);
  const watched = {
    automations: automations.filter(({ threadId }) => threadId === entry.id),
    lastActivityAt: lastActivityOf(
      home,
      entry,
      goals.goals.find(({ threadId }) => threadId === entry.id),
    ),
    beats: statRollout(home, entry) && (await readBeats(home, entry, config.tailBytes, signal)),
  };
  const expected = checkGoals(catalog, goals, config);
  const alerts = [...threadAlerts(watched, config, now), ...expected.flatMap(({ alert }) => alert ?? [])];
  const newest = watched.beats?.at(-1);
  const snapshot = {
    thread: { id: entry.id, name: entry.name, lastActivityMs: watched.lastActivityAt },
    latestHeartbeatAt: newest?.at ? new Date(newest.at).toISOString() : null,
    latestDecision: newest?.decision || null,
    goals: Object.fromEntries(expected.map(({ name, status }) => [name, status])),
    checkedAt,
  };
  return { ok: alerts.length === 0, alerts, snapshot, warnings };
}

/** An unknown thread is a finding. An ambiguous one fails the check, since a guess could hide an alert. */
function lookUp(catalog: readonly CatalogEntry[], reference: string): CatalogEntry | undefined {
  try {
    return findThread(catalog, reference);
  } catch (error) {
    if (codeOf(error) === 'thread_not_found') return undefined;
    throw error;
  }
}

async function readBeats(home: string, { path }: CatalogEntry, bytes: number, signal?: AbortSignal): Promise<Beat[]> {
  const { thread } = await readTail(path, { bytes, home, signal });
  // A fork's inherited beats say nothing of whether anything wakes the fork.
  return thread.turns.flatMap(({ finalMessage: reply = '', completedAt: at, inherited }) => {
    const heartbeat = inherited ? undefined : parseHeartbeat(reply);
    return heartbeat ? [{ at, decision: heartbeat.decision, reply }] : [];
  });
}

function checkGoals(
  catalog: readonly CatalogEntry[],
  { available, goals }: ReturnType<typeof readGoals>,
  { expectedGoals }: WatchConfig,
): { name: string; status: string; alert?: Alert }[] {
  return Object.entries(expectedGoals).map(([name, expected]) => {
    const label = JSON.stringify(name);
    const entry = lookUp(catalog, name);
    if (!entry) {
      return { name, status: 'thread_missing', alert: alert('goal_thread_missing', `No thread matches ${label}.`) };
    }
    const status = goals.find(({ threadId }) => threadId === entry.id)?.status;
    if (!status) {
      const problem = available ? `${label} has no goal` : `The goals are unavailable, so that of ${label} is unknown`;
      return { name, status: 'missing', alert: alert('goal_missing', `${problem}. It should be ${expected}.`) };
    }
    if (status === expected) return { name, status };
    return { name, status, alert: alert('goal_drift', `The goal of ${label} is ${status}. It should be ${expected}.`) };
  });
}
