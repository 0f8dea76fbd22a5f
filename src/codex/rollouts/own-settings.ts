import { type Fields, fieldsOf, stringOf, stringsOf } from '../../base/fields.ts';
import type { ExecSettings, Sandbox } from '../exec-arguments.ts';
import type { AskForApproval } from '../rpc/protocol.ts';
import { latestRecords } from './latest-records.ts';

export type ApprovalPolicy = AskForApproval;
export type OwnSettings = Partial<ExecSettings> & { readonly policy?: ApprovalPolicy };

/** What a thread last ran with. `exec resume` would replace its model, effort and sandbox with the configured ones. */
export async function readOwnSettings(home: string, path: string): Promise<OwnSettings> {
  let changed: Fields | undefined;
  for await (const { type, payload } of latestRecords(home, path, ['"turn_context"', '"thread_settings"'])) {
    if (payload.type === 'thread_settings_applied') changed ??= fieldsOf(payload.thread_settings);
    if (type === 'turn_context') return { ...choicesOf(changed ?? payload), sandbox: sandboxOf(payload, changed) };
  }
  return choicesOf(changed ?? {});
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
