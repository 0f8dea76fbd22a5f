import * as z from 'zod';
import { CodexyError } from '../../base/errors.ts';
import { count, formatTimeLeft } from '../../base/text.ts';
import type { Installation } from '../../codex/installation.ts';
import { archiveThread, unarchiveThread } from '../bin/archive.ts';
import { type BinEntry, RecycleBin } from '../bin/recycle-bin.ts';
import { findThread } from '../threads/find-thread.ts';
import { threadIdOf } from '../threads/thread-id.ts';
import { operation } from './operation.ts';
import { threadSchema } from './wording.ts';

const stopRunning = z.boolean().default(false).describe('also when that stops running work');
const done = z.object({ id: z.string() });
const entry = z.object({
  id: z.string(),
  name: z.string().nullable(),
  title: z.string(),
  binnedAt: z.string().nullable(),
  expiresAt: z.string().nullable(),
  members: z.array(z.string()),
  blocked: z.string().nullable(),
});

function present({ id, name, title, binnedAt, expiresAt, members, blocked, unreadable }: BinEntry) {
  const time = (at: number) => (unreadable ? null : new Date(at).toISOString());
  return { id, name, title, binnedAt: time(binnedAt), expiresAt: time(expiresAt), members, blocked };
}

function describe({ id, title, expiresAt, members, blocked }: z.output<typeof entry>): string {
  const left = expiresAt && formatTimeLeft(Date.parse(expiresAt) - Date.now());
  const subagents = members.length > 1 && `(${count(members.length - 1, 'subagent')})`;
  return [id, left, title !== id && title, subagents].filter(Boolean).join('  ') + (blocked ? `\n  ${blocked}` : '');
}

/** A name is looked up in the bin first, where a task outside it with the same name does not make it ambiguous. */
async function binnedIdOf(installation: Installation, bin: RecycleBin, reference: string): Promise<string> {
  try {
    return findThread(bin.entries(), reference).id;
  } catch {
    return threadIdOf(installation, reference);
  }
}

export const binList = operation({
  command: 'bin list',
  summary: 'list the recycle bin, and delete what has been there for 30 days',
  effect: 'destroy',
  input: z.strictObject({}),
  output: z.object({ entries: z.array(entry) }),
  run: async (installation) => ({ entries: (await new RecycleBin(installation).refresh()).map(present) }),
  text: ({ entries }) => entries.map(describe).join('\n') || 'The bin is empty.',
});

export const binPut = operation({
  command: 'bin put',
  tool: 'codex_bin_put',
  summary: 'move a task and its subagents to the bin for 30 days',
  effect: 'write',
  input: z.strictObject({ thread: threadSchema, yes: stopRunning }),
  positionals: ['thread'],
  output: entry,
  run: async (installation, { thread, yes }) =>
    present(await new RecycleBin(installation).put(await threadIdOf(installation, thread), { stopRunning: yes })),
  text: (entry) => `In the bin: ${describe(entry)}\nUndo with \`codexy bin restore ${entry.id}\`.`,
});

export const binRestore = operation({
  command: 'bin restore',
  tool: 'codex_bin_restore',
  summary: 'bring a task back from the bin',
  effect: 'write',
  input: z.strictObject({ thread: threadSchema }),
  positionals: ['thread'],
  output: done,
  async run(installation, { thread }) {
    const bin = new RecycleBin(installation);
    const id = await binnedIdOf(installation, bin, thread);
    await bin.restore(id);
    return { id };
  },
  text: ({ id }) => `Restored ${id}.`,
});

export const binDelete = operation({
  command: 'bin delete',
  summary: 'delete a task in the bin, and its subagents, for good',
  effect: 'destroy',
  input: z.strictObject({
    thread: threadSchema,
    yes: z.boolean().default(false).describe('confirm; this cannot be undone'),
  }),
  positionals: ['thread'],
  output: done.extend({ left: z.string().optional() }),
  async run(installation, { thread, yes }) {
    const bin = new RecycleBin(installation);
    const id = await binnedIdOf(installation, bin, thread);
    if (!yes) {
      const problem = `Deleting thread ${id} and its subagents cannot be undone.`;
      throw new CodexyError('not_confirmed', problem, 'Confirm with --yes.');
    }
    const cwd = bin.entries().find((entry) => entry.id === id)?.cwd;
    await bin.delete(id);
    const left = cwd && (await import('../worktrees/prune.ts')).describeLeft(installation, cwd);
    return left ? { id, left } : { id };
  },
  text: ({ id, left }) => `Deleted ${id}.${left ? ` ${left}` : ''}`,
});

export const archive = operation({
  command: 'archive',
  tool: 'codex_archive',
  summary: 'archive a task and its subagents, with no expiry',
  effect: 'write',
  input: z.strictObject({ thread: threadSchema, yes: stopRunning }),
  positionals: ['thread'],
  output: done,
  async run(installation, { thread, yes }) {
    const id = await threadIdOf(installation, thread);
    await archiveThread(installation, id, { stopRunning: yes });
    return { id };
  },
  text: ({ id }) => `Archived ${id}. Undo with \`codexy unarchive ${id}\`.`,
});

export const unarchive = operation({
  command: 'unarchive',
  tool: 'codex_unarchive',
  summary: 'bring a task and its subagents back from the archive',
  effect: 'write',
  input: z.strictObject({ thread: threadSchema }),
  positionals: ['thread'],
  output: done,
  async run(installation, { thread }) {
    const id = await threadIdOf(installation, thread);
    await unarchiveThread(installation, id);
    return { id };
  },
  text: ({ id }) => `Unarchived ${id}.`,
});
