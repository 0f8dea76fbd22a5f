// How operations put times, sizes and outside text into their results.
import * as z from 'zod';
import { cut, formatAge, formatBytes, formatChange, oneLine } from '../../base/text.ts';
import { type ChangedFile, sizeOf } from '../../workspace/changes.ts';

export const isoTime = (at: number) => new Date(at).toISOString();

export const age = (time: string | null) => (time ? `${formatAge(Date.now() - Date.parse(time))} ago` : 'unknown');

export const size = (bytes: number | null) => (bytes === null ? 'missing' : formatBytes(bytes));

/** One line of a list: a title, then `label=value` for each field that has a value. */
export function listLine(title: string, fields: Record<string, string | number | null | undefined>): string {
  const labelled = Object.entries(fields).flatMap(([label, value]) =>
    value || value === 0 ? `${label}=${value}` : [],
  );
  return oneLine(`- ${[cut(title, 80) || '(untitled)', ...labelled].join(' | ')}`);
}

const WARNINGS_SHOWN = 20;

export function fewWarnings(warnings: readonly string[]): string[] {
  const shown = warnings.slice(0, WARNINGS_SHOWN).map((warning) => cut(oneLine(warning), 400));
  return warnings.length > shown.length ? [...shown, `${warnings.length - shown.length} more are left out.`] : shown;
}

export const warningLines = (warnings: readonly string[]) => warnings.map((warning) => `warning: ${warning}`);

export const changedFileSchema = z.object({
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  added: z.number().nullable(),
  removed: z.number().nullable(),
  from: z.string().optional(),
});

export function describeFiles(files: readonly ChangedFile[]): string {
  return files.length > 0 ? formatChange(sizeOf(files)) : 'no changes';
}

export const worktreeSchema = z.object({
  path: z.string(),
  branch: z.string().nullable(),
  base: z.string().nullable(),
});

export const GOAL_STATUSES = ['active', 'paused', 'blocked', 'usage_limited', 'budget_limited', 'complete'] as const;

export const threadSchema = z.string().describe('an id, a name or a unique id prefix');

/** A line for each field that has a value. */
export const labelledLines = (fields: Record<string, unknown>) =>
  Object.entries(fields)
    .flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
    .join('\n');
