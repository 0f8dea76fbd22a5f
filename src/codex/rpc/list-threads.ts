import { allPages } from './all-pages.ts';
import type { RpcClient } from './client.ts';

/** The id and name of every thread that a server has and that is not archived, newest first. */
export function listThreads(client: RpcClient): Promise<{ id: string; name: string | null }[]> {
  return allPages((cursor) =>
    client.call('thread/list', {
      cursor,
      limit: 100,
      sortKey: 'updated_at',
      modelProviders: [],
      sourceKinds: ['cli', 'vscode', 'exec', 'appServer', 'subAgent', 'unknown'],
    }),
  );
}
