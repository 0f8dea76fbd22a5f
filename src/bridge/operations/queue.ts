import * as z from 'zod';
import { clamped, operation } from './operation.ts';
import { threadSchema } from './wording.ts';

export const queue = operation({
  command: 'queue',
  tool: 'codex_queue',
  summary: 'queue a message for a thread that another Codex process holds',
  effect: 'write',
  input: z.strictObject({
    thread: threadSchema,
    message: z.string().describe('the text, sent verbatim'),
    waitMs: clamped(0, Number.MAX_SAFE_INTEGER)
      .optional()
      .describe("how long to wait for the message's own turn, up to the maxWaitMs setting; by default not at all"),
    deliver: z.boolean().optional().describe('also run the queue, as `deliver` does, when nobody else would'),
  }),
  positionals: ['thread', 'message'],
  stdin: 'message',
  output: z.object({
    threadId: z.string(),
    name: z.string().nullable(),
    queuedId: z.string(),
    held: z.boolean().nullable().describe('a Codex process holds the thread; null where that is unknown'),
    status: z.enum(['queued', 'completed', 'failed', 'interrupted']).describe('queued until its turn ends'),
    delivered: z.boolean().describe('its turn has begun'),
    stalled: z.boolean().describe('the queue stands still, because the last turn was interrupted'),
    finalMessage: z.string().nullable(),
    error: z.string().nullable(),
    note: z.string().nullable(),
  }),
  async run(installation, request, caller) {
    const { queueMessage } = await import('../queue/queue-message.ts');
    return queueMessage(installation, request, caller);
  },
  text: ({ threadId, name, queuedId, status, finalMessage, error, note }) =>
    [
      `queued: ${queuedId}`,
      `target: ${name ? `${name} (${threadId})` : threadId}`,
      'channel: codex queue',
      `status: ${status}`,
      error && `error: ${error}`,
      note && `note: ${note}`,
      finalMessage && `final message:\n${finalMessage}`,
    ]
      .filter(Boolean)
      .join('\n'),
  exitCode: ({ status, error }) => (error || status === 'failed' || status === 'interrupted' ? 1 : 0),
});

export const deliver = operation({
  command: 'deliver',
  tool: 'codex_deliver',
  summary: "run a thread's waiting or stalled queue in the shared server, which is started if need be",
  effect: 'write',
  input: z.strictObject({
    thread: threadSchema,
    waitMs: queue.input.shape.waitMs.describe("how long to wait for the last message's answer; by default not at all"),
  }),
  positionals: ['thread'],
  output: queue.output,
  run: async (installation, request, caller) =>
    (await import('../queue/queue-message.ts')).deliverQueue(installation, request, caller),
  text: queue.text,
  exitCode: queue.exitCode,
});

const messagesSchema = z.array(z.object({ queuedId: z.string(), text: z.string() }));
const messageLines = (messages: z.output<typeof messagesSchema>) =>
  messages.map(({ queuedId, text }) => `- ${queuedId}: ${text.trimEnd().replace(/\r\n?|\n/g, '\n  ')}`);

export const queued = operation({
  command: 'queued',
  tool: 'codex_queued',
  summary: "list the messages that wait in a thread's queue, next first",
  effect: 'read',
  input: z.strictObject({ thread: threadSchema }),
  positionals: ['thread'],
  output: z.object({ threadId: z.string(), messages: messagesSchema }),
  run: async (installation, { thread }, { signal }) =>
    (await import('../queue/waiting-messages.ts')).listWaiting(installation, thread, signal),
  text: ({ messages }) => [`queued: ${messages.length}`, ...messageLines(messages)].join('\n'),
});

export const unqueue = operation({
  command: 'unqueue',
  tool: 'codex_unqueue',
  summary: "take a waiting message out of a thread's queue, and give back its text",
  effect: 'destroy',
  input: z.strictObject({
    thread: threadSchema,
    queuedId: z.string().optional().describe('the message to take out'),
    all: z.boolean().default(false).describe('take them all out'),
  }),
  positionals: ['thread', 'queuedId'],
  output: z.object({ threadId: z.string(), removed: messagesSchema }),
  run: async (installation, request, { signal }) =>
    (await import('../queue/waiting-messages.ts')).removeWaiting(installation, request, signal),
  text: ({ removed }) => [`removed: ${removed.length}`, ...messageLines(removed)].join('\n'),
});
