import type { RpcClient } from './client.ts';
import { SANDBOXES } from './decode-notification.ts';
import type * as Wire from './protocol.ts';

export type ConfigTable = { [key in string]?: Wire.JsonValue };

/** What one thread does differently from the server's configuration. The server is shared, so these go with each call. */
export interface ThreadSettings {
  readonly cwd?: string;
  readonly model?: string;
  readonly sandbox?: Wire.SandboxMode;
  readonly approvalPolicy?: Extract<Wire.AskForApproval, string>;
  /** Laid over `config.toml`. */
  readonly config?: ConfigTable;
  /** Writable beside `cwd`. */
  readonly addDirs?: readonly string[];
}

/** The fields that `thread/start`, `thread/resume` and `thread/fork` share. `threadId` is the thread to resume or fork. */
export async function wireSettings(client: RpcClient, settings: ThreadSettings & { readonly threadId?: string }) {
  const { threadId, model, sandbox, approvalPolicy, config, addDirs } = settings;
  const cwd = settings.cwd || undefined;
  // The roots replace the thread's own folder, unless they name it too.
  const root = addDirs && (cwd ?? (threadId && (await client.call('thread/read', { threadId })).thread.cwd));
  // A later resume restores a profile but not a mode. Only the mode, though, reads [sandbox_workspace_write].
  const access = sandbox === 'workspace-write' ? { sandbox } : { permissions: sandbox && `:${sandbox}` };
  return {
    cwd,
    model,
    approvalPolicy,
    config,
    ...access,
    runtimeWorkspaceRoots: root ? [root, ...addDirs] : undefined,
  };
}

/** The engine silently keeps the settings of a thread that is working or open elsewhere. This names those it kept. */
export function ignoredSettings(wanted: ThreadSettings, reply: Wire.ThreadStartResponse | Wire.ThreadResumeResponse) {
  const { model, sandbox, approvalPolicy, addDirs } = wanted;
  return [
    model && model !== reply.model && '--model',
    sandbox && sandbox !== SANDBOXES[reply.sandbox.type] && '--sandbox',
    approvalPolicy && approvalPolicy !== reply.approvalPolicy && '--ask-for-approval',
    addDirs?.some((folder) => !reply.runtimeWorkspaceRoots.includes(folder)) && '--add-dir',
  ].filter((flag) => typeof flag === 'string');
}
