import { poll } from '../../base/poll.ts';
import { isAlive } from '../../base/processes.ts';
import { system } from '../../base/system/current.ts';

const POLL_MS = 20;
const KILL_WAIT_MS = 2000;

/** One process for all time: a pid is used again, but not with the same start. */
export interface ProcessMark {
  readonly pid: number;
  readonly start: string;
}

export function markOf(pid: number): ProcessMark {
  return { pid, start: system.startOf(pid) ?? '' };
}

export const isRunning = ({ pid, start }: ProcessMark) => start !== '' && isAlive(pid) && markOf(pid).start === start;

/**
 * Whether a Codex process was started as `codex exec`. After an option, the word counts wherever it stands: only Codex
 * knows which options take a value, and a wrong yes costs a refusal where a wrong no costs a message.
 */
export function isExec(pid: number): boolean {
  const words = system.argumentsOf(pid);
  return (words[0]?.startsWith('-') ? words : words.slice(0, 1)).some((word) => word === 'exec' || word === 'e');
}

/** Interrupts a process, and after `graceMs` kills whatever is left of it and of all that it started. */
export async function endProcess(root: ProcessMark, graceMs: number): Promise<void> {
  // Commands have sessions of their own, and nothing ties them to the root once it is gone, so they are noted first.
  const family = familyOf([root]);
  // The root may be a shell that waits for the engine. It leads their group.
  signal(root, 'SIGINT', -root.pid);
  await ended([root], graceMs);
  const left = familyOf(family);
  for (const member of left) signal(member, 'SIGKILL');
  await ended(left, KILL_WAIT_MS);
}

function signal(mark: ProcessMark, name: NodeJS.Signals, target = mark.pid): void {
  try {
    if (isRunning(mark)) process.kill(target, name);
  } catch {
    // It has just ended, or it runs as another user.
  }
}

const ended = (marks: ProcessMark[], forMs: number) => poll(() => !marks.some(isRunning), { everyMs: POLL_MS, forMs });

/** Those of `roots` that still run, their descendants, and the orphans in the process groups that any of them leads. */
function familyOf(roots: ProcessMark[]): ProcessMark[] {
  const pids = new Set(roots.filter(isRunning).map(({ pid }) => pid));
  const table = pids.size > 0 ? system.processTable() : [];
  for (const known of pids)
    for (const { pid, parent, group } of table) if ([parent, group].includes(known)) pids.add(pid);
  return [...pids].map(markOf);
}
