import type { RpcClient } from './client.ts';

/** The id and name of every thread that a server has and that is not archived, newest first. */
export async function listThreads(client: RpcClient): Promise<{ id: string; name: string | null }[]> {
  const threads = [];
  let cursor: string | null = null;
  do {
    const page: { data: { id: string; name: string | null }[]; nextCursor: string | null } = await client.call(
      'thread/list',
      {
        cursor,
        limit: 100,
        sortKey: 'updated_at',
        modelProviders: [],
        sourceKinds: ['cli', 'vscode', 'exec', 'appServer', 'subAgent', 'unknown'],
      },
    );
    threads.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor);
  return threads;
}
