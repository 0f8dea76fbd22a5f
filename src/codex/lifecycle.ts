import type { Installation } from './installation.ts';
import { allPages, Refusal, type RpcClient } from './rpc/client.ts';
import { throwExplained } from './rpc/refusals.ts';
import { withEngine } from './server.ts';

const PAGE = 100;

/** Archiving, unarchiving and deleting. Each of the three also takes every descendant of the thread. */
export class Lifecycle {
  readonly #client: RpcClient;

  constructor(client: RpcClient) {
    this.#client = client;
  }

  async archive(threadId: string): Promise<void> {
    await this.#call('thread/archive', { threadId });
  }

  async unarchive(threadId: string): Promise<void> {
    await this.#call('thread/unarchive', { threadId });
  }

  async delete(threadId: string): Promise<void> {
    await this.#call('thread/delete', { threadId });
  }

  /** Also knows a thread with no turn, which has no file yet. */
  async describe(threadId: string): Promise<{ name: string | null; cwd: string; running: boolean }> {
    const { name, cwd, status } = (await this.#call('thread/read', { threadId })).thread;
    return { name, cwd, running: status.type === 'active' };
  }

  /** Waits for the calls on a thread that are under way. The server finishes one even when its sender has died. */
  async catchUp(threadId: string): Promise<void> {
    await this.#client.call('thread/read', { threadId }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }

  /** The threads that this server has open. */
  async loaded(): Promise<string[]> {
    return (await this.#call('thread/loaded/list', {})).data;
  }

  /** Every thread that is not archived. */
  list(): Promise<{ id: string; name: string | null }[]> {
    const sourceKinds = ['cli', 'vscode', 'exec', 'appServer', 'subAgent', 'unknown'] as const;
    const filter = { modelProviders: [], sourceKinds: [...sourceKinds], limit: PAGE };
    return allPages((cursor) => this.#call('thread/list', { ...filter, cursor }));
  }

  /** The threads that a cascade would reach, archived or not. */
  async descendants(ancestorThreadId: string): Promise<string[]> {
    const ids: string[] = [];
    for (const archived of [false, true]) {
      const filter = { ancestorThreadId, archived, modelProviders: [], useStateDbOnly: true, limit: PAGE };
      const threads = await allPages((cursor) => this.#call('thread/list', { ...filter, cursor }));
      ids.push(...threads.map(({ id }) => id));
    }
    return ids;
  }

  readonly #call: RpcClient['call'] = (method, params) => this.#client.call(method, params).catch(throwExplained);
}

export const withLifecycle = <Result>(installation: Installation, work: (engine: Lifecycle) => Promise<Result>) =>
  withEngine(installation, (client) => work(new Lifecycle(client)));
