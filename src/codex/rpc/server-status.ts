import { joinServer, pidOf } from '../server.ts';
import type { RpcClient } from './client.ts';

export interface RunningTask {
  readonly id: string;
  readonly name: string | null;
  readonly preview: string;
  readonly cwd: string;
  readonly status: 'working' | 'waiting';
}

export interface ServerStatus {
  readonly version: string | null;
  readonly pid: number | null;
  readonly tasks: readonly RunningTask[];
}

/** What the home's shared server is and does, if one is running. It starts none and loads no thread. */
export async function serverStatus(home: string): Promise<ServerStatus | undefined> {
  const client = await joinServer(home);
  if (!client) return undefined;
  try {
    const [pid, tasks] = await Promise.all([pidOf(client), runningTasks(client)]);
    return { version: client.engineVersion ?? null, pid: pid ?? null, tasks };
  } finally {
    client.close();
  }
}

async function runningTasks(client: RpcClient): Promise<RunningTask[]> {
  const { data } = await client.call('thread/loaded/list', {});
  // A thread may be unloaded between the two calls.
  const replies = await Promise.all(data.map((threadId) => client.call('thread/read', { threadId }).catch(() => {})));
  return replies.flatMap((reply) => {
    if (reply?.thread.status.type !== 'active') return [];
    const { id, name, preview, cwd } = reply.thread;
    const status = reply.thread.status.activeFlags.length > 0 ? 'waiting' : 'working';
    return [{ id, name, preview: preview.slice(0, 200), cwd, status }];
  });
}
