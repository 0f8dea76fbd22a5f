import { joinServer } from '../server.ts';
import type { LoadedStatus } from './server-watch.ts';

/** Asks the shared server, if one is running, for the state of those of these threads that it has loaded. */
export async function askStatuses(home: string, threadIds: readonly string[]): Promise<Map<string, LoadedStatus>> {
  const statuses = new Map<string, LoadedStatus>();
  const client = await joinServer(home).catch(() => undefined);
  if (!client) return statuses;
  const ask = async (threadId: string) => {
    const { status } = (await client.call('thread/read', { threadId })).thread;
    if (status.type === 'active') statuses.set(threadId, status.activeFlags.length > 0 ? 'waiting' : 'active');
    else if (status.type !== 'notLoaded') statuses.set(threadId, status.type === 'systemError' ? 'failed' : 'idle');
  };
  const loaded = await client.call('thread/loaded/list', {}).catch(() => undefined);
  await Promise.allSettled(threadIds.filter((id) => loaded?.data.includes(id)).map(ask));
  client.close();
  return statuses;
}
