import { formatAge } from '../../base/text.ts';
import type { Turn } from '../../thread/model.ts';
import { type Presence, statusOf } from '../../thread/task.ts';
import { isWakingPrompt } from './heartbeat.ts';

export const VERDICTS = [
  'working',
  'stalled',
  'blocked',
  'paused',
  'limited',
  'automation',
  'idle',
  'unknown',
] as const;

export interface Evidence extends Presence {
  /** The status of its goal. */
  readonly goal?: string;
  readonly goalsUnreadable?: boolean;
  readonly automated: boolean;
  readonly quietMs: number;
  readonly lastTurn?: Turn;
}

export interface Thresholds {
  readonly idleMs: number;
  /** For how long after a write an unfinished turn in another program counts as running. */
  readonly lockFreshMs: number;
}

const say = (verdict: (typeof VERDICTS)[number], reason: string) => ({ verdict, reason });

/** The first rule that fits decides. Codex holds a thread's lock while it is idle too, so a lock alone is no work. */
export function judge(evidence: Evidence, { idleMs, lockFreshMs }: Thresholds) {
  const { runId, loaded, held, goal, quietMs, lastTurn } = evidence;
  const status = statusOf(evidence);
  const mayRun = !loaded && held !== false && lastTurn?.state === 'running';
  const runs = status === 'working' || (mayRun && status === 'held' && quietMs <= lockFreshMs);
  // Heartbeats go on waking a thread that has no quota to answer them.
  const wasTyped = lastTurn?.items.some((item) => item.kind === 'user' && !isWakingPrompt(item.text));

  if (status === 'needs-you') return say('blocked', 'it waits for an approval or an answer');
  if (runId) return say('working', `the run ${runId} is live`);
  if (goal?.endsWith('_limited') && !(runs && wasTyped)) return say('limited', `its goal is ${goal}`);
  if (goal === 'active' && quietMs > idleMs)
    return say('stalled', `its goal is active, quiet for ${formatAge(quietMs)}`);
  if (runs) return say('working', 'a turn is running');
  if (goal === 'active')
    return say('working', `its goal is active${held === false ? ', but no process has it open' : ''}`);
  if (goal === 'blocked' || goal === 'paused') return say(goal, `its goal is ${goal}`);
  if (/usage limit/i.test(lastTurn?.error ?? '')) return say('limited', 'its last turn hit the usage limit');
  if (mayRun)
    return say('unknown', `its last turn has no end, and another program ${held ? 'has' : 'may have'} it open`);
  if (evidence.goalsUnreadable) return say('unknown', 'the goals cannot be read');
  if (goal && goal !== 'complete') return say('unknown', `its goal is ${goal}`);
  if (evidence.automated) return say('automation', 'an active automation wakes it');
  return say('idle', 'no turn is running');
}
