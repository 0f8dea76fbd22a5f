import * as z from 'zod';
import { cutFinalMessage } from '../../thread/message.ts';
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
      finalMessage && `final message:\n${cutFinalMessage(finalMessage)}`,
    ]
      .filter(Boolean)
      .join('\n'),
  exitCode: ({ status }) => (status === 'failed' || status === 'interrupted' ? 1 : 0),
});
