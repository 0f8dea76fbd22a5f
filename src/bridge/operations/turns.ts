import * as z from 'zod';
import { resolveThread } from '../threads/stored.ts';
import { clamped, operation } from './operation.ts';
import { threadSchema } from './wording.ts';

export const steer = operation({
  command: 'steer',
  tool: 'codex_steer',
  summary: 'add a message to the running turn of a task in the shared server',
  effect: 'write',
  input: z.strictObject({
    thread: threadSchema,
    message: z.string().describe('the text, sent verbatim'),
    waitMs: clamped(0, Number.MAX_SAFE_INTEGER).default(3000).describe('how long to wait for the model to read it'),
  }),
  positionals: ['thread', 'message'],
  stdin: 'message',
  output: z.object({ threadId: z.string(), delivered: z.boolean(), keptIn: z.string().nullable() }),
  async run(installation, { thread, ...input }, caller) {
    const threadId = resolveThread(installation.home, thread).id;
    const { steerTask } = await import('../control/turns.ts');
    return { threadId, ...(await steerTask(installation, { threadId, ...input }, caller)) };
  },
  text: ({ threadId, keptIn }) =>
    keptIn
      ? `Thread ${threadId} reads the message after its present step. An interrupt before then would drop it, so it is also kept in ${keptIn}`
      : `Thread ${threadId} has the message.`,
});

export const interrupt = operation({
  command: 'interrupt',
  tool: 'codex_interrupt',
  summary: "stop a task's running turn and its commands, and pause its goal",
  effect: 'destroy',
  input: z.strictObject({ thread: threadSchema }),
  positionals: ['thread'],
  output: z.object({ threadId: z.string(), interrupted: z.boolean() }),
  async run(installation, { thread }) {
    const threadId = resolveThread(installation.home, thread).id;
    return { threadId, interrupted: await (await import('../control/turns.ts')).interruptTask(installation, threadId) };
  },
  text: ({ threadId, interrupted }) => `Thread ${threadId} ${interrupted ? 'was interrupted' : 'has no running turn'}.`,
});

export const rename = operation({
  command: 'rename',
  tool: 'codex_rename',
  summary: 'give a thread a name',
  effect: 'write',
  input: z.strictObject({ thread: threadSchema, name: z.string().describe('the new name') }),
  positionals: ['thread', 'name'],
  output: z.object({ threadId: z.string(), name: z.string() }),
  async run(installation, { thread, name }) {
    const threadId = resolveThread(installation.home, thread).id;
    await (await import('./thread-actions.ts')).renameThread(installation, { threadId, name });
    return { threadId, name: name.trim() };
  },
  text: ({ threadId, name }) => `Thread ${threadId} is now named ${name}.`,
});
