// What the home's shared server is doing, if one is running. Asking starts none and loads no thread.
import { firstCharacters } from '../../base/text.ts';
import { isRunning, type LoadedStatus } from '../../thread/task.ts';
import { PREVIEW_LENGTH } from '../catalog-entry.ts';
import { joinServer, pidOf } from '../server.ts';
import type { RpcClient } from './client.ts';
import type * as Wire from './protocol.ts';

export interface RunningTask {
  readonly id: string;
  readonly name: string | null;
  readonly preview: string;
  readonly cwd: string;
  readonly status: 'working' | 'waiting';
}

export function decodeStatus(status: Wire.ThreadStatus): LoadedStatus | undefined {
  if (status.type === 'active') return status.activeFlags.length > 0 ? 'needs-you' : 'working';
  return status.type === 'notLoaded' ? undefined : status.type === 'systemError' ? 'failed' : 'ready';
}

export const serverStatus = (home: string) =>
  ask(home, async (client) => {
    const [pid, threads] = await Promise.all([pidOf(client), loadedThreads(client)]);
    const tasks = threads.flatMap(({ id, name, preview, cwd, status }): RunningTask[] =>
      isRunning(status)
        ? [
            {
              id,
              name,
              preview: firstCharacters(preview, PREVIEW_LENGTH),
              cwd,
              status: status === 'working' ? status : 'waiting',
            },
          ]
        : [],
    );
    return { version: client.engineVersion ?? null, pid: pid ?? null, tasks };
  });

export const askStatuses = (home: string, threadIds: readonly string[]) =>
  ask(home, async (client) => new Map((await loadedThreads(client, threadIds)).map(({ id, status }) => [id, status])));

async function ask<Answer>(home: string, question: (client: RpcClient) => Promise<Answer>) {
  const client = await joinServer(home);
  return client && question(client).finally(() => client.close());
}

async function loadedThreads(client: RpcClient, among?: readonly string[]) {
  const ids = (await client.call('thread/loaded/list', {})).data.filter((id) => among?.includes(id) ?? true);
  // A thread may be unloaded between the two calls.
  const replies = await Promise.all(ids.map((threadId) => readLoaded(client, threadId).catch(() => {})));
  return replies.flatMap((reply) => (reply ? [{ ...reply.thread, status: decodeStatus(reply.thread.status) }] : []));
}

/** The server takes in nothing from a subagent that began with no client there, not even a request, until one joins it. */
async function readLoaded(client: RpcClient, threadId: string) {
  const reply = await client.call('thread/read', { threadId });
  if (!reply.thread.parentThreadId || decodeStatus(reply.thread.status) !== 'working') return reply;
  await client.call('thread/resume', { threadId, excludeTurns: true }).catch(() => {});
  return client.call('thread/read', { threadId });
}
