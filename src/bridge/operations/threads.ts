import * as z from 'zod';
import { formatChange } from '../../base/text.ts';
import { clamped, operation } from './operation.ts';
import { age, listLine, size, warningLines, worktreeSchema } from './wording.ts';

const thread = z.object({
  id: z.string(),
  name: z.string().nullable(),
  title: z.string().describe('the name, else the start of the first prompt'),
  cwd: z.string().nullable(),
  status: z.string().describe('working, needs-you, ready, failed, held (by another program), inactive or unknown'),
  goal: z.string().nullable().describe('the status of its goal'),
  updatedAt: z.string(),
  bytes: z.number().nullable(),
  archived: z.boolean(),
  parentId: z.string().nullable(),
  automations: z.array(z.object({ id: z.string(), status: z.string().nullable() })),
  unread: z.boolean().describe('it finished or failed after the user last saw it'),
  changes: z
    .object({ files: z.number(), added: z.number(), removed: z.number() })
    .nullable()
    .describe('what its ended turns changed, by their checkpoints'),
  overlaps: z.array(z.string()).describe('the other unlanded tasks that touch the same files'),
  worktree: worktreeSchema.nullable(),
  host: z.string().nullable().optional().describe('with allHosts, the host that has it; null for this machine'),
});

export const threads = operation({
  command: 'threads',
  tool: 'codex_threads',
  summary: 'list threads, newest first',
  effect: 'read',
  input: z.strictObject({
    query: z.string().optional().describe('part of an id, a name or a title'),
    cwd: z.string().optional().describe("only those in this folder, or in its repository's worktrees"),
    limit: clamped(1, 50).default(15).describe('the most to list, 1 to 50'),
    activeWithinMinutes: z
      .number()
      .overwrite((minutes) => Math.max(0, minutes))
      .optional()
      .describe('only those with activity in the last so many minutes'),
    archived: z.boolean().default(false).describe('also list archived threads'),
    allHosts: z.boolean().optional().describe('also those of each host in the settings'),
  }),
  output: z.object({
    codexHome: z.string(),
    executable: z.string().nullable(),
    goalCount: z.number().nullable(),
    total: z.number(),
    threads: z.array(thread),
    warnings: z.array(z.string()),
  }),
  async run(installation, { allHosts, ...request }, { signal }) {
    const local = () =>
      import('../inspect/list-threads.ts').then(({ listThreads }) => listThreads(installation, request));
    return allHosts
      ? (await import('../far/all-threads.ts')).withAllHosts(installation, request, local(), signal)
      : local();
  },
  text: ({ codexHome, executable, goalCount, total, threads, warnings }) =>
    [
      `home: ${codexHome}`,
      `executable: ${executable ?? 'not found'}`,
      `goals: ${goalCount ?? 'unavailable'}`,
      `threads: ${threads.length} of ${total}`,
      ...threads.map(({ title, id, status, goal, updatedAt, bytes, archived, automations, ...inbox }) =>
        listLine(title, {
          id,
          host: inbox.host,
          goal,
          last: age(updatedAt),
          size: size(bytes),
          auto: automations.map(({ id, status }) => `${id}:${status ?? 'unknown'}`).join(','),
          branch: inbox.worktree?.branch,
          changes: inbox.changes && formatChange(inbox.changes),
          overlaps: inbox.overlaps.join(','),
          unread: inbox.unread ? 'yes' : null,
          status: archived ? 'archived' : status,
        }),
      ),
      ...warningLines(warnings),
    ].join('\n'),
});
