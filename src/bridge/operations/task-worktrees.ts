// A task's worktree, for the pages.
export { createWorktree } from '../worktrees/create.ts';
