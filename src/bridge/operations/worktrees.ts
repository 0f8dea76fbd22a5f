import * as z from 'zod';
import { formatBytes } from '../../base/text.ts';
import { operation } from './operation.ts';
import { changedFileSchema, describeFiles, threadSchema, warningLines, worktreeSchema } from './wording.ts';

export const land = operation({
  command: 'land',
  tool: 'codex_land',
  summary: 'put the work of a task’s worktree on its base branch, as one commit; without yes it only previews',
  effect: 'write',
  input: z.strictObject({
    thread: threadSchema,
    message: z.string().optional().describe('the commit’s message; by default the task’s name or title'),
    keepBranch: z.boolean().default(false).describe('commit on the task’s own branch instead, for a pull request'),
    onto: z.string().optional().describe('land on this branch in place of the base'),
    tree: z
      .string()
      .optional()
      .describe('a preview’s tree; if the result would now be another, it only previews again'),
    yes: z.boolean().default(false).describe('do it'),
  }),
  positionals: ['thread'],
  output: z.object({
    landed: z.boolean(),
    commit: z.string().nullable(),
    conflicts: z.array(z.string()),
    inTheWay: z.array(z.string()),
    preview: z.boolean(),
    tree: z.string(),
    threadId: z.string(),
    worktree: worktreeSchema,
    message: z.string(),
    files: z.array(changedFileSchema),
    warnings: z.array(z.string()),
  }),
  run: async (installation, input) => (await import('../worktrees/land.ts')).land(installation, input),
  text({ landed, commit, conflicts, inTheWay, worktree: { base, branch }, message, files, warnings }) {
    const ending = commit
      ? `${landed ? `Landed on ${base}` : `Committed on ${branch}`} as ${commit.slice(0, 10)}.`
      : conflicts.length > 0
        ? `It conflicts with ${base}, so nothing was changed. /land in its chat has the task resolve that.`
        : files.length > 0
          ? `Nothing was changed. Add --yes to commit ${describeFiles(files)} as: ${message}`
          : 'There is nothing to land.';
    return [
      ...files.map(({ path, status }) => `${status.padEnd(9)}${path}`),
      ...conflicts.map((path) => `conflict ${path}`),
      ...warningLines([...warnings, ...inTheWay.map((path) => `your own change of ${path} is in the way`)]),
      ending,
    ].join('\n');
  },
  exitCode: ({ preview, conflicts }) => Number(!preview && conflicts.length > 0),
});

export const worktrees = operation({
  command: 'worktrees',
  tool: 'codex_worktrees',
  summary: 'list the tasks’ worktrees with their size',
  effect: 'write',
  input: z.strictObject({ prune: z.boolean().default(false).describe('remove those that are landed and clean') }),
  output: z.object({
    worktrees: z.array(
      worktreeSchema.extend({
        threadId: z.string().nullable(),
        bytes: z.number(),
        landed: z.boolean(),
        pruned: z.boolean(),
        keptFor: z.string().nullable(),
      }),
    ),
  }),
  run: async (installation, { prune }) => ({
    worktrees: await (await import('../worktrees/prune.ts')).surveyWorktrees(installation, prune),
  }),
  text: ({ worktrees }) =>
    worktrees
      .map(({ path, branch, bytes, pruned, keptFor }) => {
        const state = pruned ? 'Removed.' : (keptFor ?? 'It can be pruned.');
        return `${branch ?? 'no branch'}  ${formatBytes(bytes)}  ${state}\n  ${path}`;
      })
      .join('\n') || 'no worktrees',
});
