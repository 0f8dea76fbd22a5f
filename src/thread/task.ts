import { fieldsOf } from '../base/fields.ts';
import type { Approval, ChangeSize } from './model.ts';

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

/** Where a task works, and what has come of it. */
export interface InboxFacts {
  /** The main checkout, which a repository's worktrees share. */
  readonly repository?: string;
  readonly worktree?: { readonly path: string; readonly branch: string | null; readonly base: string | null };
  /** How its last turn ended. Missing for one that runs, was interrupted, or is old news. */
  readonly ending?: 'completed' | 'failed';
  readonly error?: string;
  /** That end came after the user last saw the task. */
  readonly unread?: boolean;
  readonly changes?: ChangeSize;
  /** It has changes that have not landed or, with no worktree, are not committed. */
  readonly isUnlanded?: boolean;
  /** The other unlanded tasks of its repository that touch the same files. */
  readonly overlaps?: readonly string[];
}

/** A folder's tasks include those in the worktrees of its repository. */
export const worksIn = (folder: string, cwd: string, { repository, worktree }: InboxFacts = {}) =>
  cwd === folder || (worktree !== undefined && `${folder}/`.startsWith(`${repository}/`));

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
  /** Missing until it has been read, which comes after the first rows. */
  readonly inbox?: InboxFacts;
  /** In a list of several machines, the other one that it is on. Its ids are then made by `onHost`. */
  readonly host?: string;
  /** That machine does not answer, so this is how the task was last seen. */
  readonly isStale?: boolean;
}

export const STATUSES = ['needs-you', 'working', 'ready', 'failed', 'held', 'inactive'] as const;

/** For a row from another machine, or from a file. */
export function isTask(row: unknown): row is Task {
  const { id, title, cwd, updatedAt, status, inbox } = fieldsOf(row);
  return (
    typeof id === 'string' &&
    typeof title === 'string' &&
    typeof cwd === 'string' &&
    typeof updatedAt === 'number' &&
    STATUSES.includes(status as TaskStatus) &&
    Array.isArray(fieldsOf(inbox).overlaps ?? [])
  );
}

export const isUnread = ({ status, inbox }: Task) => inbox?.unread === true && !isRunning(status);

/** It has an end that the user has not seen, or work in a worktree that has not landed. */
export const awaitsReview = (task: Task) =>
  isUnread(task) || (!isRunning(task.status) && task.inbox?.worktree !== undefined && task.inbox.isUnlanded === true);

/** The server forgets how a task ended when it unloads it. A list does not, while the task awaits the user. */
export function shownStatus(task: Task): TaskStatus {
  const { status, inbox } = task;
  if ((status !== 'inactive' && status !== 'ready') || !awaitsReview(task)) return status;
  return inbox?.ending === 'failed' ? 'failed' : 'ready';
}

/** What is read only for the tasks in view, since it costs a look at each file. */
export interface TaskDetails {
  /** Its rollout is gone from the disk. */
  readonly missing: boolean;
  readonly forkOf?: string;
}

/** A thread's id or a folder, told apart from the same one on another machine. */
export const onHost = (subject: string, host: string | undefined) => (host ? `${subject}@${host}` : subject);
