// What the engine can tell about an open thread, when asked.
import type { RateLimit } from '../../thread/usage.ts';
import { allPages, type ThreadLink } from './client.ts';
import { fromSeconds } from './decode-item.ts';

const ACCOUNTS = { apiKey: 'API key', amazonBedrock: 'Amazon Bedrock', gcp: 'Google Cloud' };
const SERVER_STATES: Record<string, string> = { notStarted: 'not started', authenticationRequired: 'needs sign-in' };

/** Only a ChatGPT account has rate limits to read. */
export async function readAccount({ client }: ThreadLink): Promise<{ name: string; hasLimits: boolean }> {
  const { account, requiresOpenaiAuth } = await client.call('account/read', {});
  if (!account) return { name: requiresOpenaiAuth ? 'signed out' : 'none needed by this provider', hasLimits: false };
  if (account.type !== 'chatgpt') return { name: ACCOUNTS[account.type] ?? account.type, hasLimits: false };
  return { name: `${account.email ?? 'ChatGPT'} (${account.planType})`, hasLimits: true };
}

export async function readRateLimits({ client }: ThreadLink): Promise<RateLimit[]> {
  const { rateLimits, rateLimitsByLimitId } = await client.call('account/rateLimits/read', {});
  const all = Object.values(rateLimitsByLimitId ?? {}).filter((limit) => limit !== undefined);
  return (all.length > 0 ? all : [rateLimits]).flatMap(({ limitName, primary, secondary }) =>
    [primary, secondary]
      .filter((window) => window !== null)
      .map(({ usedPercent, windowDurationMins, resetsAt }) => ({
        name: limitName ?? undefined,
        usedPercent,
        windowMinutes: windowDurationMins ?? undefined,
        resetsAt: fromSeconds(resetsAt),
      })),
  );
}

export async function listMcpServers({ client, threadId }: ThreadLink) {
  const servers = await allPages((cursor) =>
    client.call('mcpServerStatus/list', { threadId, cursor, detail: 'toolsAndAuthOnly' }),
  );
  return servers.map(({ name, runtimeStatus, tools, toolsError }) => ({
    name,
    state: runtimeStatus ? (SERVER_STATES[runtimeStatus] ?? runtimeStatus) : undefined,
    tools: Object.keys(tools).sort(),
    problem: toolsError ?? undefined,
  }));
}

export async function listBackgroundCommands({ client, threadId }: ThreadLink) {
  const terminals = await allPages((cursor) => client.call('thread/backgroundTerminals/list', { threadId, cursor }));
  return terminals.map(({ itemId, processId, command }) => ({ itemId, processId, command }));
}
