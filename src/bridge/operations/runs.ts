import * as z from 'zod';
import { CodexyError } from '../../base/errors.ts';
import { APPROVAL_POLICIES, SANDBOX_MODES } from '../../base/settings-schema.ts';
import { cut, formatAge } from '../../base/text.ts';
import { clamped, operation } from './operation.ts';
import { describeRequest, openRequests, requestSchema } from './requests.ts';
import { age, changedFileSchema, describeFiles, labelledLines, warningLines, worktreeSchema } from './wording.ts';

const runSchema = z.object({
  runId: z.string(),
  threadId: z.string().nullable(),
  status: z.enum(['running', 'completed', 'failed', 'cancelled']),
  finalMessage: z.string().nullable(),
  output: z.unknown(),
  error: z.string().nullable(),
  resumed: z.boolean(),
  cwd: z.string(),
  promptStart: z.string(),
  startedAt: z.string(),
  elapsedMs: z.number().nullable(),
  usage: z
    .object({
      inputTokens: z.number().nullable(),
      cachedInputTokens: z.number().nullable(),
      outputTokens: z.number().nullable(),
    })
    .nullable(),
  stderrTail: z.string().nullable(),
  files: z.array(changedFileSchema).nullable(),
  worktree: worktreeSchema.nullable(),
});
const summarySchema = runSchema.pick({
  runId: true,
  threadId: true,
  status: true,
  resumed: true,
  promptStart: true,
  startedAt: true,
});

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'ultra', 'persistent'] as const;
/** How often a wait asks the server for requests. */
const REQUESTS_MS = 250;

const hasFailed = ({ status }: Partial<Run>) => status === 'failed' || status === 'cancelled';

type Run = z.output<typeof runSchema>;
type Summary = z.output<typeof summarySchema>;

export const send = operation({
  command: 'send',
  tool: 'codex_send',
  summary: 'start a headless turn in a thread, or in a new one',
  effect: 'write',
  input: z.strictObject({
    message: z.string().describe('the prompt, sent verbatim'),
    thread: z.string().optional().describe('an id, a name or an id prefix; a new thread when omitted'),
    waitMs: clamped(0, Number.MAX_SAFE_INTEGER)
      .optional()
      .describe('how long to wait for the answer; by default not at all'),
    cwd: z.string().optional().describe("the folder to work in; by default the thread's own"),
    model: z.string().optional().describe("by default the thread's own"),
    approvalPolicy: z
      .enum([...APPROVAL_POLICIES, ''])
      .optional()
      .describe('never by default; with on-request or untrusted it runs in the shared server, and waits for approvals'),
    sandboxMode: z
      .enum([...SANDBOX_MODES, ''])
      .optional()
      .describe("by default the thread's own, else Codex's"),
    name: z.string().trim().optional().describe("the thread's name"),
    effort: z
      .enum([...EFFORTS, ''])
      .optional()
      .describe("the reasoning effort; by default the thread's own"),
    image: z.array(z.string()).optional().describe('the files of images to attach'),
    outputSchema: z
      .union([z.string(), z.record(z.string(), z.unknown())])
      .optional()
      .describe('a JSON Schema for the answer, or its file; the parsed answer is `output`'),
    worktree: z.boolean().optional().describe('start the new thread in a worktree of its own'),
    attempts: z.int().min(2).max(8).optional().describe('run the prompt in this many worktrees, 2 to 8'),
    models: z
      .array(z.string())
      .min(2)
      .max(8)
      .optional()
      .describe('the attempts take these models in turn; by default one each'),
  }),
  positionals: ['message'],
  stdin: 'message',
  output: runSchema.extend({ runs: z.array(runSchema).optional(), warnings: z.array(z.string()).optional() }),
  async run(installation, input, caller) {
    const {
      thread,
      waitMs = installation.settings.defaultWaitMs,
      worktree,
      models = [],
      attempts = models.length,
      ...request
    } = input;
    const { startRun, startInWorktrees } = await import('../runs/send.ts');
    if (!worktree && !attempts) return startRun(installation, { ...request, threadId: thread, waitMs }, caller);
    if (thread) throw new CodexyError('usage', 'Only a new thread can get a worktree.', 'Leave --thread out.');
    const each = Array.from({ length: attempts || 1 }, (_, at) => models[at % models.length]);
    const { runs, warnings } = await startInWorktrees(installation, { ...request, waitMs }, each, caller);
    return { ...(runs[0] as Run), warnings, ...(attempts > 0 && { runs }) };
  },
  text: (output) =>
    [(output.runs ?? [output]).map(describeRun).join('\n\n'), ...warningLines(output.warnings ?? [])].join('\n'),
  exitCode: (output) => Number((output.runs ?? [output]).every(hasFailed)),
});

export const run = operation({
  command: 'run',
  tool: 'codex_run',
  summary: 'list headless runs, or show one',
  effect: 'read',
  input: z.strictObject({
    runId: z.string().optional().describe('the run to show; a list when omitted'),
    limit: clamped(1, 30).default(8).describe('the most to list, 1 to 30'),
    follow: z.boolean().optional().describe('report each step of the run until it ends'),
  }),
  positionals: ['runId'],
  output: runSchema.partial().extend({ runs: z.array(summarySchema).optional() }),
  async run(installation, { runId, limit, follow }, caller) {
    const { listRuns, waitForRun } = await import('../runs/runs.ts');
    if (runId) return waitForRun(installation, runId, follow ? Infinity : 0, caller);
    if (follow) throw new CodexyError('usage', 'There is no run to follow.', 'Name one: `codexy run` lists them.');
    return { runs: (await listRuns(installation, limit)).map((each) => summarySchema.parse(each)) };
  },
  text: (output) => (output.runs ? output.runs.map(summarise).join('\n') || 'no runs' : describeRun(output as Run)),
  exitCode: (output, { follow }) => Number(follow === true && hasFailed(output)),
});

export const wait = operation({
  command: 'wait',
  tool: 'codex_wait',
  summary: 'wait for several runs',
  effect: 'read',
  input: z.strictObject({
    runIds: z.array(z.string()).min(1).describe('the runs to wait for'),
    any: z.boolean().optional().describe('only until one of them has ended'),
    untilAsked: z.boolean().optional().describe('also return when one of them needs an answer'),
    waitMs: clamped(0, Number.MAX_SAFE_INTEGER).optional().describe('how long to wait; by default without limit'),
  }),
  positionals: ['runIds'],
  output: z.object({ done: z.boolean(), runs: z.array(runSchema), requests: z.array(requestSchema) }),
  async run(installation, { runIds, any, untilAsked, waitMs = Infinity }, caller) {
    const { waitForRuns } = await import('../runs/runs.ts');
    const isDone = (runs: Run[]) => runs[any ? 'some' : 'every'](({ status }) => status !== 'running');
    const requestsOf = async (runs: Run[]) => {
      const threadIds = runs.flatMap(({ status, threadId }) => (status === 'running' && threadId) || []);
      return threadIds.length > 0 ? openRequests(installation, threadIds) : [];
    };
    let nextLook = 0;
    const isEnough = async (runs: Run[]) => {
      if (isDone(runs) || !untilAsked || Date.now() < nextLook) return isDone(runs);
      nextLook = Date.now() + REQUESTS_MS;
      return (await requestsOf(runs)).length > 0;
    };
    const runs = await waitForRuns(installation, runIds, { waitMs, isEnough }, caller);
    return { done: isDone(runs), runs, requests: await requestsOf(runs) };
  },
  text: ({ runs, requests }) => [...runs.map(describeRun), ...requests.map(describeRequest)].join('\n\n'),
  exitCode: ({ runs }) => Number(runs.some(hasFailed)),
});

export const cancel = operation({
  command: 'cancel',
  tool: 'codex_cancel',
  summary: 'stop a headless run and its commands',
  effect: 'destroy',
  input: z.strictObject({ runId: z.string().describe('the run to stop') }),
  positionals: ['runId'],
  output: runSchema,
  run: async (installation, { runId }) => (await import('../runs/runs.ts')).cancelRun(installation, runId),
  text: describeRun,
});

function summarise(run: Summary): string {
  return [run.runId, run.status.padEnd(9), run.threadId ?? 'new thread', age(run.startedAt), run.promptStart].join(
    '  ',
  );
}

function describeRun(run: Run): string {
  const { runId, status, usage } = run;
  const tokens = { input: usage?.inputTokens, cached: usage?.cachedInputTokens, output: usage?.outputTokens };
  return labelledLines({
    run: runId,
    target: run.resumed ? run.threadId : 'new thread',
    status,
    thread: run.threadId,
    worktree: run.worktree?.path,
    elapsed: run.elapsedMs === null ? null : formatAge(run.elapsedMs),
    usage: Object.entries(tokens)
      .flatMap(([kind, count]) => (typeof count === 'number' ? `${count} ${kind}` : []))
      .join(', '),
    changed:
      run.files?.length && `${describeFiles(run.files)}: ${cut(run.files.map(({ path }) => path).join(', '), 400)}`,
    'final message': run.finalMessage,
    error: run.error,
    'stderr tail': run.stderrTail,
    next: status === 'running' && `check it with codex_run (\`codexy run ${runId} --follow\`)`,
  });
}
