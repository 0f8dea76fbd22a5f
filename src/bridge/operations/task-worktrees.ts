// A task's worktree, for the pages.

export { listAttempts } from '../worktrees/attempts.ts';
export { createWorktree } from '../worktrees/create.ts';
export { markConflicts } from '../worktrees/land.ts';
