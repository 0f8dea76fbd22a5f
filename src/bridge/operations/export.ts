import * as z from 'zod';
import { operation } from './operation.ts';
import { cursorSchema, read } from './read.ts';
import { warningLines } from './wording.ts';

export const exportThread = operation({
  command: 'export',
  tool: 'codex_export',
  summary: 'give a whole thread as Markdown',
  effect: 'read',
  positionals: ['thread'],
  input: z.strictObject({
    thread: read.input.shape.thread,
    after: cursorSchema(/^\d+\.\d+$/).describe('go on from the cursor of the page before'),
  }),
  output: z.object({
    threadId: z.string().nullable(),
    markdown: z.string(),
    cursor: z.string().nullable().describe('give it as `after` for the next page; null at the end'),
    warnings: z.array(z.string()),
  }),
  streams: true,
  run: async (installation, input, caller) =>
    (await import('../inspect/export-thread.ts')).exportThread(installation, input, caller),
  text: ({ markdown, cursor, warnings }) =>
    [markdown, ...warningLines(warnings), cursor && `next: call codex_export again with after "${cursor}"`]
      .filter(Boolean)
      .join('\n'),
});
