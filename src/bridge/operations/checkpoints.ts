import * as z from 'zod';
import { CodexyError } from '../../base/errors.ts';
import { count, cut, oneLine } from '../../base/text.ts';
import type { Installation } from '../../codex/installation.ts';
import { presentRewind } from '../checkpoints/present-rewind.ts';
import { operation } from './operation.ts';
import { age, changedFileSchema, describeFiles, isoTime, threadSchema, warningLines } from './wording.ts';

const turn = z.int().min(1).optional();
const PROMPT_LENGTH = 200;

async function turnsOf(installation: Installation, reference: string) {
  const [{ resolveThread }, { pointsOf }] = await Promise.all([
    import('../threads/stored.ts'),
    import('../checkpoints/turns.ts'),
  ]);
  const entry = resolveThread(installation.home, reference);
  return { threadId: entry.id, points: await pointsOf(installation, entry) };
}

export const checkpoints = operation({
  command: 'checkpoints',
  tool: 'codex_checkpoints',
  summary: 'list the turns that a thread’s files can be rewound to, with what each changed',
  effect: 'read',
  input: z.strictObject({ thread: threadSchema }),
  positionals: ['thread'],
  output: z.object({
    threadId: z.string(),
    checkpoints: z.array(
      z.object({
        turn: z.number(),
        turnId: z.string(),
        at: z.string(),
        prompt: z.string().nullable(),
        files: z.array(changedFileSchema).nullable(),
      }),
    ),
    missing: z.array(z.object({ turn: z.number(), reason: z.string().nullable() })),
  }),
  async run(installation, input) {
    const { threadId, points } = await turnsOf(installation, input.thread);
    return {
      threadId,
      checkpoints: points.flatMap(({ turn, turnId, prompt, record }) => {
        if (!record?.before) return [];
        const files = record.files?.slice() ?? null;
        return {
          turn,
          turnId,
          at: isoTime(record.startedAt),
          prompt: prompt ? cut(prompt.text, PROMPT_LENGTH) : null,
          files,
        };
      }),
      missing: points.flatMap(({ turn, record }) => (record?.before ? [] : { turn, reason: record?.problem ?? null })),
    };
  },
  text({ checkpoints, missing }) {
    const rows = [
      ...checkpoints.map(({ turn, at, prompt, files }) => ({
        turn,
        text: [age(at), files ? describeFiles(files) : 'its end is not saved', cut(oneLine(prompt ?? ''), 80)].join(
          '  ',
        ),
      })),
      ...missing.map(({ turn, reason }) => ({ turn, text: `no checkpoint${reason ? `: ${reason}` : ''}` })),
    ];
    return (
      rows
        .sort((a, b) => a.turn - b.turn)
        .map(({ turn, text }) => `${String(turn).padStart(3)}  ${text}`)
        .join('\n') || 'no turns'
    );
  },
});

export const diff = operation({
  command: 'diff',
  tool: 'codex_diff',
  summary: 'show what a task, or one turn, changed by patch or by command',
  effect: 'read',
  input: z.strictObject({ thread: threadSchema, turn: turn.describe('only this turn, counted from 1') }),
  positionals: ['thread'],
  output: z.object({
    threadId: z.string(),
    files: z.array(changedFileSchema),
    patch: z.string(),
    warnings: z.array(z.string()),
  }),
  async run(installation, input) {
    const { threadId, points } = await turnsOf(installation, input.thread);
    const found = await (await import('../checkpoints/diff.ts')).differenceOf(installation, points, input.turn);
    if (!found)
      throw new CodexyError(
        'no_checkpoint',
        'No turn of this thread has a checkpoint.',
        '`codexy checkpoints` says why.',
      );
    const { shadow, trees, warnings } = found;
    return { threadId, files: await shadow.changedFiles(...trees), patch: await shadow.patch(...trees), warnings };
  },
  text: ({ patch, warnings }) => [...warningLines(warnings), patch.replace(/\n$/, '') || 'no changes'].join('\n'),
});

export const rewind = operation({
  command: 'rewind',
  tool: 'codex_rewind',
  summary: 'take a thread and its files back to before a turn, or undo that; without yes it only previews',
  effect: 'write',
  input: z.strictObject({
    thread: threadSchema,
    turn: turn.describe('go back to just before this turn, counted from 1'),
    undo: z.boolean().default(false).describe('take the last rewind back instead'),
    only: z.enum(['files', 'conversation']).optional().describe('files or conversation; by default both'),
    overwrite: z.boolean().default(false).describe('also restore the files that conflict with later edits'),
    yes: z.boolean().default(false).describe('do it'),
  }),
  positionals: ['thread'],
  output: z.object({
    applied: z.boolean(),
    threadId: z.string(),
    turns: z.number(),
    files: z.array(
      z.object({
        path: z.string(),
        action: z.enum(['restore', 'create', 'delete', 'skip']),
        conflict: z.boolean(),
        reason: z.string().nullable(),
      }),
    ),
    notCovered: z.array(z.string()),
    warnings: z.array(z.string()),
  }),
  async run(installation, { undo, yes, ...request }) {
    if (undo === (request.turn !== undefined))
      throw new CodexyError('usage', 'Give either --turn or --undo.', '`codexy checkpoints` lists the turns.');
    const { rewind } = await import('../checkpoints/rewind.ts');
    return presentRewind(await rewind(installation, { ...request, apply: yes }));
  },
  text: ({ applied, threadId, turns, files, notCovered, warnings }) =>
    [
      ...(turns > 0 ? [`conversation: ${count(turns, 'turn')} ${applied ? 'taken back' : 'would be taken back'}`] : []),
      ...files.map(({ path, action, reason }) => `${action.padEnd(8)}${path}${reason ? `  (${reason})` : ''}`),
      ...(notCovered.length > 0 ? [`not covered, and left alone: ${cut(notCovered.join(', '), 400)}`] : []),
      ...warningLines(warnings),
      applied ? `Done. The thread is ${threadId}.` : 'Nothing was changed. Add --yes to do it.',
    ].join('\n'),
});
