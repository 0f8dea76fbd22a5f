import * as z from 'zod';
import { clamped, operation } from './operation.ts';
import { listLine, warningLines } from './wording.ts';

const kind = z.enum(['user', 'assistant', 'tool']);

export const search = operation({
  command: 'search',
  tool: 'codex_search',
  summary: 'find text in what was said, newest thread first',
  effect: 'read',
  positionals: ['query'],
  input: z.strictObject({
    query: z.string().trim().min(1, 'give the text to find').max(500).describe('the text to find, in any case'),
    thread: z.string().trim().optional().describe('search only this thread; otherwise each gives 3 matches at most'),
    kinds: z
      .array(kind)
      .optional()
      .describe('tool adds commands, output and changed paths; user or assistant leaves the other out'),
    limit: clamped(1, 100).default(20).describe('the most matches, 1 to 100'),
    archived: z.boolean().default(false).describe('also search archived threads'),
  }),
  output: z.object({
    matches: z.array(
      z.object({
        threadId: z.string(),
        name: z.string().nullable(),
        title: z.string(),
        at: z.string().nullable(),
        kind,
        snippet: z.string(),
      }),
    ),
    truncated: z.boolean(),
    warnings: z.array(z.string()),
  }),
  run: async (installation, input, { signal }) =>
    (await import('../inspect/search-threads.ts')).searchThreads(installation, input, signal),
  text: ({ matches, truncated, warnings }) =>
    [
      `matches: ${matches.length}${truncated ? ', and more; raise the limit or name a thread' : ''}`,
      ...matches.flatMap(({ threadId, title, at, kind, snippet }, index) => [
        ...(matches[index - 1]?.threadId === threadId ? [] : [listLine(title, { id: threadId })]),
        `  [${at ?? 'no time'}] ${kind}: ${snippet}`,
      ]),
      ...warningLines(warnings),
    ].join('\n'),
});
