import * as z from 'zod';
import { cut } from '../../base/text.ts';
import { describeRecordedLimits, GROUPINGS, usageTable, usageTitle } from '../../thread/usage.ts';
import { clamped, operation } from './operation.ts';
import { warningLines } from './wording.ts';

const figures = {
  inputTokens: z.number(),
  cachedInputTokens: z.number().describe('a part of inputTokens'),
  outputTokens: z.number(),
  totalTokens: z.number(),
};

export const usage = operation({
  command: 'usage',
  tool: 'codex_usage',
  summary: 'sum the recorded tokens, each counted once, and show the latest recorded limits',
  effect: 'read',
  input: z.strictObject({
    by: z.enum(GROUPINGS).default('project').describe('a row for each project, day, model or thread'),
    since: z.string().trim().optional().describe('only from this local date on: 2026-03-31, 7d or today'),
    limit: clamped(1, 1_000_000).optional().describe('the most rows; otherwise all, or 50 threads'),
  }),
  output: z.object({
    by: z.enum(GROUPINGS),
    since: z.string().nullable(),
    rows: z.array(
      z.object({
        key: z.string().describe("a project's folder, a date, a model, a thread's id, or unknown"),
        label: z.string().describe("the key for a person to read, such as a thread's title"),
        ...figures,
      }),
    ),
    omitted: z.number().describe('the rows that the limit left out; the total includes them'),
    total: z.object(figures),
    limits: z.array(
      z.object({
        name: z.string().nullable(),
        usedPercent: z.number(),
        windowMinutes: z.number().nullable(),
        resetsAt: z.string().nullable(),
        recordedAt: z.string(),
      }),
    ),
    warnings: z.array(z.string()),
  }),
  run: async (installation, input, caller) =>
    (await import('../usage/sum-usage.ts')).sumUsage(installation, input, caller),
  text(report) {
    const withIds = report.rows.map((row) =>
      row.label === row.key ? row : { ...row, label: `${row.key} ${cut(row.label, 60)}` },
    );
    const table = usageTable(report.by === 'thread' ? { ...report, rows: withIds } : report);
    return [
      usageTitle(report),
      ...table.map(({ figures, bar, label }) => `${figures}  ${bar}  ${label}`),
      ...describeRecordedLimits(report, Date.now()),
      ...warningLines(report.warnings),
    ].join('\n');
  },
});
