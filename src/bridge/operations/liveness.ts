import * as z from 'zod';
import { DAY_MS, formatAge } from '../../base/text.ts';
import { VERDICTS } from '../inspect/verdict.ts';
import { clamped, operation } from './operation.ts';
import { age, listLine, warningLines } from './wording.ts';

export const liveness = operation({
  command: 'liveness',
  tool: 'codex_liveness',
  summary: 'tell working threads from stalled ones',
  // It only reads, unless it is asked and allowed to nudge.
  effect: 'write',
  input: z.strictObject({
    threads: z
      .preprocess(
        (list: readonly string[] | undefined) => list || undefined,
        z
          .array(z.string().trim())
          .overwrite((list) => list.filter(Boolean))
          .optional(),
      )
      .optional()
      .describe('the threads to check (default: those with a goal or an automation, and those in the settings)'),
    idleMs: clamped(60_000, DAY_MS)
      .optional()
      .describe('the quiet time after which an active goal is stalled, 1 minute to 24 hours (default: 30 minutes)'),
    nudge: z.boolean().default(false).describe('tell each stalled thread to go on; needs the allowNudge setting'),
  }),
  output: z.object({
    checkedAt: z.string(),
    idleMs: z.number(),
    total: z.number(),
    threads: z.array(
      z.object({
        id: z.string(),
        name: z.string().nullable(),
        title: z.string(),
        goal: z.string().nullable(),
        verdict: z.enum(VERDICTS),
        reason: z.string(),
        lastActivityAt: z.string(),
        nudged: z.boolean(),
        nudge: z.string().optional().describe('what came of the nudge, or why none was sent'),
        runId: z.string().optional(),
      }),
    ),
    warnings: z.array(z.string()),
  }),
  run: async (installation, input, caller) =>
    (await import('../inspect/check-liveness.ts')).checkLiveness(installation, input, caller),
  text: ({ checkedAt, idleMs, total, threads, warnings }) =>
    [
      `checked: ${checkedAt}`,
      `threshold: ${formatAge(idleMs)}`,
      `threads: ${threads.length} of ${total}`,
      ...threads.map(({ title, id, goal, lastActivityAt, verdict, reason, nudge }) =>
        listLine(title, { id, goal, last: age(lastActivityAt), verdict: `${verdict} (${reason})`, nudge }),
      ),
      ...warningLines(warnings),
    ].join('\n'),
});
