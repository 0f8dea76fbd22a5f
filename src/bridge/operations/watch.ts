import * as z from 'zod';
import { operation } from './operation.ts';
import { warningLines } from './wording.ts';

export const watch = operation({
  command: 'watch',
  tool: 'codex_watch',
  summary: "check a thread's heartbeats, automation and goals, and list the alerts",
  effect: 'read',
  input: z.strictObject({
    thread: z.string().optional().describe("an id, a name or a unique id prefix; by default the config's"),
    config: z.string().optional().describe('a JSON file; by default watch.config.json, if the current folder has one'),
  }),
  output: z.object({
    ok: z.boolean(),
    alerts: z.array(z.object({ code: z.string(), severity: z.enum(['high', 'warn', 'info']), message: z.string() })),
    snapshot: z.object({
      thread: z.object({ id: z.string(), name: z.string().nullable(), lastActivityMs: z.number() }).nullable(),
      latestHeartbeatAt: z.string().nullable(),
      latestDecision: z.string().nullable(),
      goals: z.record(z.string(), z.string()),
      checkedAt: z.string(),
    }),
    warnings: z.array(z.string()),
  }),
  async run(installation, request, { signal }) {
    const { checkThread } = await import('../watch/check.ts');
    return checkThread(installation, request, signal);
  },
  text: ({ ok, alerts, snapshot: { thread, latestHeartbeatAt, latestDecision, checkedAt }, warnings }) =>
    [
      thread && `thread: ${thread.name ? `${thread.name} (${thread.id})` : thread.id}`,
      thread && `heartbeat: ${[latestHeartbeatAt, latestDecision].filter(Boolean).join(' ') || 'none'}`,
      `checked: ${checkedAt}`,
      ...warningLines(warnings),
      ...alerts.map(({ code, severity, message }) => `[${severity}] ${code}: ${message}`),
      ok && 'clean: no alerts',
    ]
      .filter(Boolean)
      .join('\n'),
  exitCode: ({ ok }) => (ok ? 0 : 10),
  failureExitCode: 2,
});
