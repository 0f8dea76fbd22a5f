import type { Approval } from './model.ts';

/** The status of a thread that the shared server has loaded. */
export type LoadedStatus = 'needs-you' | 'working' | 'ready' | 'failed';
/** `held` is a thread that a process other than the shared server has open, so its state cannot be known. */
export type TaskStatus = LoadedStatus | 'held' | 'inactive';

/** Who has a thread open now. */
export interface Presence {
  /** The live headless run on it. */
  readonly runId?: string;
  readonly loaded?: LoadedStatus;
  /** Whether any process holds its writer lock. Missing where the system cannot tell. */
  readonly held?: boolean;
}

/** The one status, from which the agents page, `threads`, `liveness` and `server status` take their words. */
export function statusOf({ runId, loaded, held }: Presence): TaskStatus {
  if (runId && loaded !== 'needs-you') return 'working';
  return loaded ?? (held ? 'held' : 'inactive');
}

export const isRunning = (status: TaskStatus | undefined) => status === 'working' || status === 'needs-you';

/** A thread as a list shows it. All of its text is outside text. */
export interface Task {
  readonly id: string;
  readonly name: string | null;
  /** The name, else a subagent's own name, else the start of the first prompt. Empty for a task with no turn. */
  readonly title: string;
  readonly cwd: string;
  readonly updatedAt: number;
  /** The thread that spawned this subagent. */
  readonly parentId: string | null;
  readonly headless: boolean;
  /** The engine made it for work of its own, such as a review. */
  readonly internal?: boolean;
  readonly pinned: boolean;
  readonly archived: boolean;
  readonly status: TaskStatus;
  readonly goal?: { readonly objective: string; readonly status: string };
  /** What it is doing or asking, in one line, where that is known. */
  readonly activity?: string;
  readonly approval?: Approval;
}

/** What is read only for the tasks in view, since it costs a look at each file. */
export interface TaskDetails {
  /** Its rollout is gone from the disk. */
  readonly missing: boolean;
  readonly forkOf?: string;
}
