import * as z from 'zod';
import { CodexyError } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { settingsPath } from '../../base/settings.ts';
import type { Installation } from '../../codex/installation.ts';
import { presentRequest, replyOf } from '../control/request-words.ts';
import { resolveThread } from '../threads/stored.ts';
import { clamped, operation } from './operation.ts';
import { labelledLines, threadSchema } from './wording.ts';

const POLL_MS = 200;

export const requestSchema = z.object({
  id: z.string(),
  threadId: z.string(),
  kind: z.enum(['command', 'patch', 'access', 'tool', 'question']),
  summary: z.string(),
  choices: z.array(z.string()),
  reason: z.string().nullable(),
  detail: z.string().nullable(),
  fields: z.array(z.object({ id: z.string(), title: z.string(), required: z.boolean(), options: z.array(z.string()) })),
});

export const openRequests = async (installation: Installation, among?: readonly string[]) =>
  (await (await import('../control/requests.ts')).listRequests(installation, among)).map(presentRequest);

export const describeRequest = (request: z.output<typeof requestSchema>) =>
  labelledLines({
    request: request.id,
    thread: request.threadId,
    [request.kind]: request.summary,
    reason: request.reason,
    detail: request.detail,
    ...Object.fromEntries(
      request.fields.map(({ id, title, options }) => [`field ${id}`, [title, options.join(' | ')].join(' ').trim()]),
    ),
    choices: request.choices.join(', '),
  });

export const requests = operation({
  command: 'requests',
  tool: 'codex_requests',
  summary: 'list the approvals and questions that tasks wait for',
  effect: 'read',
  input: z.strictObject({
    thread: threadSchema.optional().describe('only those of this thread and its subagents'),
    waitMs: clamped(0, Number.MAX_SAFE_INTEGER).default(0).describe('how long to wait for one while there is none'),
  }),
  positionals: ['thread'],
  output: z.object({ requests: z.array(requestSchema) }),
  async run(installation, { thread, waitMs }, { signal }) {
    const among = thread === undefined ? undefined : [resolveThread(installation.home, thread).id];
    const look = () => openRequests(installation, among).then((open) => (open.length > 0 ? open : undefined));
    return { requests: (await poll(look, { everyMs: POLL_MS, forMs: waitMs, signal })) ?? [] };
  },
  text: ({ requests }) => requests.map(describeRequest).join('\n\n') || 'no requests',
});

export const answer = operation({
  command: 'answer',
  tool: 'codex_answer',
  summary: "answer another task's approval or question; over MCP it needs the allowAnswer setting",
  effect: 'destroy',
  input: z.strictObject({
    request: z.string().describe('its id'),
    decision: z.string().describe('one of its choices, or for a lone question any text'),
    answers: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))
      .optional()
      .describe('with accept, a JSON object that has the answer to each of its fields'),
  }),
  positionals: ['request', 'decision'],
  output: z.object({ id: z.string(), threadId: z.string(), summary: z.string(), decision: z.string() }),
  async run(installation, { request, decision, answers }, caller) {
    if (caller.mcp && !installation.settings.allowAnswer) {
      const remedy = `Leave the request to the user, who can also set allowAnswer = true in ${settingsPath(installation.env)}.`;
      throw new CodexyError('answer_not_allowed', 'Answering over MCP is turned off.', remedy);
    }
    const { answerRequest } = await import('../control/requests.ts');
    const answered = await answerRequest(installation, request, (asked) => replyOf(asked, decision, answers), caller);
    const { id, threadId, summary } = presentRequest(answered);
    return { id, threadId, summary, decision };
  },
  text: ({ threadId, summary, decision }) => labelledLines({ thread: threadId, request: summary, answer: decision }),
});
