import { existsSync } from 'node:fs';
import { CodexyError, messageOf } from '../../base/errors.ts';
import { missingHooks } from '../checkpoint-hook.ts';
import type { Installation } from '../installation.ts';
import type { RpcClient } from './client.ts';
import { type ThreadSettings, wireSettings } from './thread-settings.ts';

const TURNS_AT_RESUME = 50;

export type ThreadTarget = ThreadSettings & ({ readonly threadId: string } | { readonly cwd: string });

/** Starts a thread, or resumes one with its latest turns. Either way the client is then subscribed to it. */
export async function openThread(client: RpcClient, given: ThreadTarget, installation: Installation) {
  const target = await withHooks(client, given, installation);
  if ('threadId' in target) return resumeThread(client, target);
  return { ...(await client.call('thread/start', await wireSettings(client, target))), initialTurnsPage: null };
}

/** A thread that is loaded already is left as it is: another config would rebuild it, or be ignored. */
async function withHooks(client: RpcClient, target: ThreadTarget, installation: Installation): Promise<ThreadTarget> {
  const hooks = !target.config?.hooks && (await missingHooks(client, installation));
  if (!hooks) return target;
  const config = { ...target.config, hooks };
  if (!('threadId' in target)) return { ...target, config };
  const { thread } = await client.call('thread/read', { threadId: target.threadId });
  if (thread.status.type !== 'notLoaded' && !target.config) return target;
  // With any config, the engine forgets the thread's own model and effort.
  const effort = !target.config &&
    !target.model &&
    thread.reasoningEffort && { model_reasoning_effort: thread.reasoningEffort };
  return {
    ...target,
    model: target.model ?? (target.config ? undefined : (thread.model ?? undefined)),
    config: { ...config, ...effort },
  };
}

export const joinThread = (client: RpcClient, threadId: string, turns: number, overrides = {}) =>
  client.call('thread/resume', {
    ...overrides,
    threadId,
    excludeTurns: true,
    initialTurnsPage: { limit: turns, sortDirection: 'desc', itemsView: 'full' },
  });

async function resumeThread(client: RpcClient, { threadId, ...settings }: ThreadSettings & { threadId: string }) {
  const overrides = await wireSettings(client, { ...settings, threadId });
  const resume = () => joinThread(client, threadId, TURNS_AT_RESUME, overrides);
  // Other settings make the engine shut an idle thread down and rebuild it from its file, so the file comes first.
  if (Object.values(settings).some(Boolean)) await storeIfEmpty(client, threadId);
  try {
    return await resume();
  } catch (error) {
    if (await storeIfEmpty(client, threadId)) return resume();
    throw error;
  }
}

/** A thread with no turn lives only in the server. Moving it to no section writes its file, and adds nothing. */
export async function storeIfEmpty(client: RpcClient, threadId: string): Promise<boolean> {
  const { thread } = (await client.call('thread/read', { threadId }).catch(() => undefined)) ?? {};
  const isStored = () => !thread?.path || existsSync(thread.path);
  if (thread?.status.type !== 'idle' || thread.preview || isStored()) return false;
  const failure = await client.call('thread/section/move', { threadId, sectionId: null }).then(() => '', messageOf);
  if (isStored()) return true;
  const problem = `Codex could not write ${thread.path}${failure && ` (${failure})`}.`;
  throw new CodexyError('not_stored', problem, 'The task is still open. Make that folder writable and try again.');
}
