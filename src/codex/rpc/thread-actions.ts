import { PINNED_SECTION } from '../catalog-entry.ts';
import { isRefusal, type RpcClient, type ThreadLink } from './client.ts';
import { storeIfEmpty } from './open-thread.ts';
import { explainRefusal, PROVIDER_MISSING, throwExplained } from './refusals.ts';

export interface ForkRequest {
  readonly threadId: string;
  /** The fork ends before this turn. */
  readonly beforeTurnId?: string;
  readonly model?: string;
}

/** Gives the fork's id. Where the thread's provider is gone, the fork takes the configured one, and its model. */
export async function fork(client: RpcClient, request: ForkRequest): Promise<string> {
  await storeIfEmpty(client, request.threadId);
  const params = { ...request, excludeTurns: true, deferGoalContinuation: true };
  const { thread } = await client
    .call('thread/fork', params)
    .catch(async (error) => {
      if (!isRefusal(error, PROVIDER_MISSING)) throw error;
      const { config } = await client.call('config/read', {});
      return client.call('thread/fork', {
        ...params,
        modelProvider: config.model_provider ?? 'openai',
        model: config.model,
      });
    })
    .catch(throwExplained);
  // A fork inherits the name, which would then no longer say which of the two is meant.
  if (thread.name) await rename(client, thread.id, `${thread.name} (fork)`);
  await client.call('thread/unsubscribe', { threadId: thread.id });
  return thread.id;
}

/** Says whether the engine could: it keeps no index of a legacy thread's turns. */
export async function revert({ client, threadId }: ThreadLink, beforeTurnId: string): Promise<boolean> {
  try {
    await client.call('thread/revert', { threadId, beforeTurnId });
    return true;
  } catch (error) {
    if (isRefusal(error, /paginated/)) return false;
    throw explainRefusal(error);
  }
}

export async function rename(client: RpcClient, threadId: string, name: string): Promise<void> {
  await client.call('thread/name/set', { threadId, name }).catch(throwExplained);
}

export async function pin(client: RpcClient, threadId: string, pinned: boolean): Promise<void> {
  await storeIfEmpty(client, threadId);
  await client
    .call('thread/section/move', { threadId, sectionId: pinned ? PINNED_SECTION : null })
    .catch(throwExplained);
}
