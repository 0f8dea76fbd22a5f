import * as z from 'zod';
import { cut, oneLine } from '../../base/text.ts';
import { clamped, operation } from './operation.ts';
import { age, GOAL_STATUSES, listLine } from './wording.ts';

export const goals = operation({
  command: 'goals',
  tool: 'codex_goals',
  summary: "list the threads' goals, newest first",
  effect: 'read',
  input: z.strictObject({
    thread: z.string().trim().optional().describe('only the goal of this thread'),
    status: z
      .preprocess(
        (given?: string) => (typeof given === 'string' && !given.trim() ? undefined : given),
        z.enum(GOAL_STATUSES).optional(),
      )
      .optional()
      .describe('only active, paused, blocked, usage_limited, budget_limited or complete'),
    limit: clamped(1, 200).default(40).describe('the most to list, 1 to 200'),
  }),
  output: z.object({
    available: z.boolean(),
    total: z.number(),
    goals: z.array(
      z.object({
        threadId: z.string(),
        name: z.string().nullable(),
        title: z.string(),
        status: z.string(),
        objective: z.string(),
        tokensUsed: z.number().nullable(),
        tokenBudget: z.number().nullable(),
        updatedAt: z.string(),
      }),
    ),
  }),
  run: async (installation, input) => (await import('../inspect/list-goals.ts')).listGoals(installation.home, input),
  text({ available, total, goals }) {
    if (!available) return 'goals unavailable: this Codex home has no goals database that can be read';
    const lines = goals.flatMap(({ title, threadId, status, tokensUsed, updatedAt, objective }) => [
      listLine(title, { id: threadId, status, tokens: tokensUsed, updated: age(updatedAt) }),
      `  ${cut(oneLine(objective), 110)}`,
    ]);
    return [`goals: ${goals.length} of ${total}`, ...lines].join('\n');
  },
});
