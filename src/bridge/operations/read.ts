import * as z from 'zod';
import { oneLine } from '../../base/text.ts';
import { KINDS, type Kind } from '../inspect/transcript.ts';
import { clamped, operation } from './operation.ts';
import { age, size, warningLines } from './wording.ts';

const text = z.string().nullable();
const kind = z.enum(KINDS);
const withoutBlanks = (list: readonly (Kind | '')[] | undefined) =>
  Array.isArray(list) ? list.filter((one) => one !== '') : list || undefined;

export const cursorSchema = (form: RegExp) => z.string().regex(form, 'give the cursor of an earlier result').optional();

export const read = operation({
  command: 'read',
  tool: 'codex_read',
  summary: "read a thread's latest messages and tool calls",
  effect: 'read',
  positionals: ['thread'],
  input: z.strictObject({
    thread: z.string().trim().min(1, 'name a thread').describe("an id, a name, a unique id prefix or a rollout's path"),
    limit: clamped(1, 40).default(12).describe('the most entries, 1 to 40'),
    kinds: z
      .preprocess(withoutBlanks, z.array(kind).optional())
      .optional()
      .describe(`only these of ${KINDS.join(', ')}`),
    maxChars: clamped(100, 4000).default(600).describe('the most characters of an entry, 100 to 4000'),
    tailBytes: clamped(65_536, 8_388_608)
      .default(1_500_000)
      .describe("how much of the rollout's end to read, 64 KiB to 8 MiB"),
    full: z.boolean().default(false).describe('give the entries uncut, a page at a time, back to the first'),
    before: cursorSchema(/^\d+$/).describe('the page before this cursor; implies full'),
  }),
  output: z.object({
    thread: z.object({ id: text, name: text, cwd: text }),
    cliVersion: text,
    provider: text,
    goal: text,
    file: z.object({ path: z.string(), bytes: z.number(), modifiedAt: z.string() }).nullable(),
    lastEvent: z.object({ at: text, kind }).nullable(),
    truncated: z.boolean().describe('the thread has more before the tail that was read'),
    omitted: z.number().describe('the entries in the tail that the limit left out'),
    cursor: text.optional().describe('with full, give it as `before` for the earlier page; null at the start'),
    badLines: z.number(),
    warnings: z.array(z.string()),
    entries: z.array(
      z.object({
        at: text,
        kind,
        text: z.string(),
        rolledBack: z.boolean().optional(),
        inherited: z.boolean().optional(),
      }),
    ),
  }),
  run: async (installation, input, { signal }) =>
    (await import('../inspect/read-thread.ts')).readThread(installation, input, signal),
  text({
    thread,
    cliVersion,
    provider,
    goal,
    file,
    lastEvent,
    truncated,
    omitted,
    cursor,
    badLines,
    warnings,
    entries,
  }) {
    const header = {
      thread: thread.name ? `${thread.name} (${thread.id})` : thread.id,
      cwd: thread.cwd,
      cli: cliVersion,
      provider,
      size: file && `${size(file.bytes)}, written ${age(file.modifiedAt)}`,
      goal,
      'last event': lastEvent && `${lastEvent.kind} ${lastEvent.at ?? ''}`,
      truncated: truncated && 'only the end was read; full (--full) reads all of it',
      'earlier entries left out': omitted,
      'earlier page': cursor && `read again with before "${cursor}" (--before ${cursor})`,
      'cut entries':
        cursor === undefined && entries.some(({ text }) => text.endsWith('…')) && 'full (--full) gives them whole',
      'unreadable lines': badLines,
    };
    // Only an entry's first line starts at the margin, so no message can pass for another entry.
    const lines = entries.map(
      ({ at, kind, text, rolledBack, inherited }) =>
        `[${at ?? 'no time'}] ${kind}${inherited ? ' (inherited)' : ''}${rolledBack ? ' (rolled back)' : ''}: ${text.trimEnd().replace(/\r\n?|\n/g, '\n  ')}`,
    );
    return [
      ...Object.entries(header).flatMap(([label, value]) => (value ? oneLine(`${label}: ${value}`) : [])),
      ...warningLines(warnings),
      '',
      ...(lines.length > 0 ? lines : ['No entries.']),
    ].join('\n');
  },
});
