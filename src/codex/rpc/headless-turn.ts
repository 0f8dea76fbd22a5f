// A run's settings, as a server takes them. `exec-arguments.ts` has the same for `codex exec`.
import { missingHooks } from '../checkpoint-hook.ts';
import type { ExecSettings, Sandbox } from '../exec-arguments.ts';
import { commandEnvPolicy } from '../exec-env.ts';
import type { Installation } from '../installation.ts';
import type { ApprovalPolicy, OwnSettings } from '../rollouts/own-settings.ts';
import { undecidedFolder } from '../trust.ts';
import type { RpcClient } from './client.ts';
import type * as Wire from './protocol.ts';
import type { ConfigTable } from './thread-settings.ts';
import { encodeInput } from './user-input.ts';

function threadParams({ cwd, model, provider, effort, sandbox }: OwnSettings, more: ConfigTable = {}) {
  const config = { ...more, model_reasoning_effort: effort, sandbox_workspace_write: sandbox?.workspace };
  return {
    cwd,
    model,
    modelProvider: provider,
    sandbox: sandbox?.mode as Wire.SandboxMode | undefined,
    config: config as ConfigTable,
  };
}

function policyOf({ mode, workspace = {} }: Sandbox): Wire.SandboxPolicy {
  if (mode === 'danger-full-access') return { type: 'dangerFullAccess' };
  if (mode !== 'workspace-write') return { type: 'readOnly', networkAccess: false };
  return {
    type: 'workspaceWrite',
    writableRoots: Array.isArray(workspace.writable_roots) ? workspace.writable_roots : [],
    networkAccess: workspace.network_access === true,
    excludeTmpdirEnvVar: workspace.exclude_tmpdir_env_var === true,
    excludeSlashTmp: workspace.exclude_slash_tmp === true,
  };
}

interface HeadlessTurn {
  readonly threadId?: string;
  readonly text: string;
  readonly clientId: string;
  readonly settings: ExecSettings;
  readonly outputSchema?: unknown;
}

/** Starts a turn that goes on with no client. Where a goal has started one already, the message joins that. */
export async function startHeadlessTurn(client: RpcClient, installation: Installation, turn: HeadlessTurn) {
  const { settings, text, clientId } = turn;
  const { cwd, model, effort, images } = settings;
  const [hooks, { config }, undecided] = await Promise.all([
    missingHooks(client, installation),
    client.call('config/read', { cwd }),
    undecidedFolder(client, installation.home, cwd),
  ]);
  // The engine has merged the two.
  const approvalPolicy = settings.approvalPolicy.replace('on-failure', 'on-request') as ApprovalPolicy;
  const more = { hooks, shell_environment_policy: commandEnvPolicy(installation) };
  const params = { ...threadParams(settings, more), approvalPolicy };
  const opened = turn.threadId
    ? await client.call('thread/resume', { ...params, threadId: turn.threadId, excludeTurns: true })
    : // A thread that starts with leave to write would mark its folder as trusted.
      await client.call('thread/start', { ...params, ...(undecided && { sandbox: 'read-only' }) });
  const threadId = opened.thread.id;
  // A thread that was loaded already has kept its own settings.
  const isHeldBack = undecided && !turn.threadId;
  const mode = settings.sandbox?.mode ?? (isHeldBack ? config.sandbox_mode : undefined);
  const workspace = settings.sandbox?.workspace ?? config.sandbox_workspace_write ?? undefined;
  const profile = isHeldBack && !mode ? (config.default_permissions as string | undefined) : undefined;
  const started = await client.call('turn/start', {
    ...{ threadId, cwd, model, effort, approvalPolicy, permissions: profile },
    sandboxPolicy: mode ? policyOf({ mode, workspace }) : undefined,
    input: encodeInput({ text, images }),
    clientUserMessageId: clientId,
    outputSchema: turn.outputSchema as Wire.JsonValue | undefined,
  });
  return { threadId, turnId: started.turn.id };
}

/** For the turns to come. Without a policy, it takes the one that a new chat in that folder would have. */
export async function setPolicy(client: RpcClient, threadId: string, cwd?: string, policy?: ApprovalPolicy) {
  const approvalPolicy = policy ?? (await client.call('config/read', { cwd })).config.approval_policy ?? 'on-request';
  await client.call('thread/settings/update', { threadId, approvalPolicy });
}

/** Loads a thread just as it last ran, so that a change of one setting records no other. */
export const loadAsItWas = (client: RpcClient, threadId: string, own: OwnSettings, approvalPolicy?: ApprovalPolicy) =>
  client.call('thread/resume', { ...threadParams(own), approvalPolicy, threadId, excludeTurns: true });
