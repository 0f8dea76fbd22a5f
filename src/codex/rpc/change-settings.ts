// What a thread can be set to, and setting it.
import { allPages, Refusal, type RpcClient, type ThreadLink } from './client.ts';

export interface ModelOffer {
  readonly name: string;
  readonly description: string;
  readonly hidden: boolean;
  /** From the least to the most. */
  readonly efforts: readonly { readonly name: string; readonly description: string }[];
  readonly defaultEffort: string;
}

export interface Access {
  readonly profile: string;
  readonly approval: 'on-request' | 'never';
  readonly autoReview: boolean;
}

export interface ModelChoice {
  readonly model?: string;
  readonly effort?: string;
}

export async function listModels({ client }: Pick<ThreadLink, 'client'>): Promise<ModelOffer[]> {
  const models = await allPages((cursor) => client.call('model/list', { cursor, includeHidden: true }));
  return models.map(({ model, description, hidden, supportedReasoningEfforts, defaultReasoningEffort }) => ({
    name: model,
    description,
    hidden,
    efforts: supportedReasoningEfforts.map(({ reasoningEffort, description }) => ({
      name: reasoningEffort,
      description,
    })),
    defaultEffort: defaultReasoningEffort,
  }));
}

/** A thread's model, which need not be loaded, or else the one that is configured for a folder. */
export async function currentModel(
  client: RpcClient,
  { cwd, threadId }: { cwd: string; threadId?: string },
): Promise<ModelChoice> {
  if (threadId) {
    const { thread } = await client.call('thread/read', { threadId });
    return { model: thread.model ?? undefined, effort: thread.reasoningEffort ?? undefined };
  }
  const { config } = await client.call('config/read', { cwd });
  return { model: config.model ?? undefined, effort: config.model_reasoning_effort ?? undefined };
}

/** The permission profiles that an administrator's requirements leave open. */
export async function listProfiles({ client }: ThreadLink, cwd?: string) {
  const profiles = await allPages((cursor) => client.call('permissionProfile/list', { cursor, cwd }));
  return profiles
    .filter(({ allowed }) => allowed)
    .map(({ id, description }) => ({ id, description: description ?? '' }));
}

export async function setModel({ client, threadId }: ThreadLink, choice: ModelChoice): Promise<void> {
  await client.call('thread/settings/update', { threadId, ...choice });
}

/** Whether the running turn took it. That needs the engine's `step_model_switching` feature. */
export async function setTurnModel({ client, threadId }: ThreadLink, turnId: string, choice: ModelChoice) {
  try {
    return (await client.call('turn/settings/update', { threadId, turnId, ...choice })).status === 'applied';
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

export async function setAccess({ client, threadId }: ThreadLink, access: Access): Promise<void> {
  await client.call('thread/settings/update', {
    threadId,
    permissions: access.profile,
    approvalPolicy: access.approval,
    approvalsReviewer: access.autoReview ? 'auto_review' : 'user',
  });
}

/** A mode carries a model and an effort, which replace the thread's. */
export async function setPlanning({ client, threadId }: ThreadLink, planning: boolean, kept: ModelChoice) {
  const settings = { model: kept.model ?? '', reasoning_effort: kept.effort ?? null, developer_instructions: null };
  const collaborationMode = { mode: planning ? 'plan' : 'default', settings } as const;
  await client.call('thread/settings/update', { threadId, collaborationMode });
}
