import { CodexyError, messageOf } from '../base/errors.ts';
import { type Fields, fieldsOf, stringOf, stringsOf } from '../base/fields.ts';
import { findDatabase, readDatabase } from './database.ts';
import type { ExecSettings, Sandbox } from './exec-arguments.ts';
import { type ExecUsage, usageOf } from './exec-events.ts';
import { linesBefore } from './rollouts/lines.ts';
import { parseRecord, type RolloutRecord } from './rollouts/record.ts';
import { currentPath, lastSegment, type Segment, segmentBefore } from './rollouts/segments.ts';
import type { AskForApproval } from './rpc/protocol.ts';

const FIRST_PAGE_BYTES = 256 * 1024;
const LARGEST_PAGE_BYTES = 32 * 1024 * 1024;

export type ApprovalPolicy = AskForApproval;
export type OwnSettings = Partial<ExecSettings> & { readonly policy?: ApprovalPolicy };

/** How many messages wait in a thread's queue. `exec resume` would merge one into its turn and interrupt the next. */
export function countQueued(home: string, threadId: string): number {
  const path = findDatabase(home, 'queue');
  const sql = 'SELECT id FROM queued_items WHERE thread_id = ?';
  try {
    return path ? readDatabase(path, (query) => query(sql, threadId).length) : 0;
  } catch (cause) {
    const problem = `Codex's queue, ${path}, cannot be read: ${messageOf(cause)}.`;
    const remedy = /locked/.test(messageOf(cause))
      ? 'Close the program that holds it, or try again later.'
      : `If a newer Codex wrote it, update codexy, or use \`codexy queue ${threadId}\`.`;
    throw new CodexyError('queue_unreadable', problem, remedy, { cause });
  }
}

/** What a thread last ran with. `exec resume` would replace its model, effort and sandbox with the configured ones. */
export async function readOwnSettings(home: string, path: string): Promise<OwnSettings> {
  let changed: Fields | undefined;
  for await (const { type, payload } of recordsWith(['"turn_context"', '"thread_settings"'], lastSegment(path, home))) {
    if (payload.type === 'thread_settings_applied') changed ??= fieldsOf(payload.thread_settings);
    if (type === 'turn_context') return { ...choicesOf(changed ?? payload), sandbox: sandboxOf(payload, changed) };
  }
  return choicesOf(changed ?? {});
}

/** A thread's tokens up to a moment. `exec` reports only that total, and not what its own turn added. */
export async function readUsageBefore(home: string, path: string, time: number): Promise<ExecUsage> {
  for await (const { at = 0, payload } of recordsWith(['"total_token_usage"'], lastSegment(path, home))) {
    const total = fieldsOf(payload.info).total_token_usage;
    if (total && at <= time) return usageOf(fieldsOf(total));
  }
  return { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
}

const choicesOf = (fields: Fields) => ({
  policy: fields.approval_policy as ApprovalPolicy | undefined,
  cwd: stringOf(fields.cwd),
  model: stringOf(fields.model),
  provider: stringOf(fields.model_provider_id),
  effort: stringOf(fields.reasoning_effort ?? fields.effort),
});

function sandboxOf(context: Fields, changed: Fields | undefined): Sandbox | undefined {
  // The engine restores a named profile itself, and a mode would replace it.
  if ((changed ?? context).active_permission_profile) return undefined;
  const policy = fieldsOf(context.sandbox_policy);
  const mode = policy.type ?? policy.mode;
  if (mode === 'read-only' || mode === 'danger-full-access') return { mode };
  if (mode !== 'workspace-write') return undefined;
  const workspace = {
    writable_roots: stringsOf(policy.writable_roots),
    network_access: policy.network_access === true,
    exclude_tmpdir_env_var: policy.exclude_tmpdir_env_var === true,
    exclude_slash_tmp: policy.exclude_slash_tmp === true,
  };
  return { mode, workspace };
}

/** Newest first, through all the files of the thread. */
async function* recordsWith(words: readonly string[], last: Segment): AsyncGenerator<RolloutRecord> {
  let bytes = FIRST_PAGE_BYTES;
  for (let segment: Segment | string | undefined = last; typeof segment === 'object'; ) {
    for (let end = segment.end; end !== 0; bytes = Math.min(4 * bytes, LARGEST_PAGE_BYTES)) {
      const lines = await linesBefore(currentPath(segment.path, segment.home), bytes, { end });
      for (const { bytes: line } of lines.toReversed()) {
        const record = words.some((word) => line?.includes(word)) && parseRecord(line);
        if (typeof record === 'object') yield record;
      }
      end = lines[0]?.offset ?? 0;
    }
    segment = await segmentBefore(segment);
  }
}
