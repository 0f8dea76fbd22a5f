// Codex keeps a turn's approval policy for the thread. A run's must not stay, or the next person would not be asked.
import { existsSync, writeFileSync } from 'node:fs';
import { readIndexEntry } from '../../codex/catalog-index.ts';
import { providerOf } from '../../codex/exec-env.ts';
import { countQueued } from '../../codex/queue-count.ts';
import { readOwnSettings } from '../../codex/rollouts/own-settings.ts';
import type { RpcClient } from '../../codex/rpc/client.ts';
import { loadAsItWas, setPolicy } from '../../codex/rpc/headless-turn.ts';
import { connectServer, withOwnServer } from '../../codex/server.ts';
import type { RunRecord, RunStore } from './run-store.ts';

/** Nothing but the one setting may come of loading the thread. */
const QUIET = ['--disable=goals', '--disable=hooks'];

const owesPolicy = (store: RunStore, { runId, owed }: RunRecord) =>
  owed !== undefined && !existsSync(store.file(runId, 'restored'));

/** The thread's last run, if that was killed before it could put the policy back. */
export function owingRun(store: RunStore, threadId: string): RunRecord | undefined {
  const record = store.latestOf(threadId);
  return record && owesPolicy(store, record) ? record : undefined;
}

/** On a server that has the thread loaded. */
export async function givePolicyBack(store: RunStore, record: RunRecord, client: RpcClient, threadId: string) {
  await setPolicy(client, threadId, record.cwd, record.owed?.policy);
  writeFileSync(store.file(record.runId, 'restored'), '', { mode: 0o600 });
}

/** After `codex exec` has ended. */
export async function restorePolicy(store: RunStore, record: RunRecord): Promise<void> {
  const { installation } = store;
  const { home } = installation;
  const entry = readIndexEntry(home, store.threadOf(record) ?? '');
  if (!entry || !owesPolicy(store, record)) return;
  const own = await readOwnSettings(home, entry.path);
  const restore = async (client: RpcClient) => {
    const provider = providerOf(home, own.provider).override;
    await loadAsItWas(client, entry.id, { ...own, provider }, record.owed?.policy);
    await givePolicyBack(store, record, client, entry.id);
  };
  // Loading the thread may start what is queued, which a server that ends at once would cut short.
  if (countQueued(home, entry.id) === 0) return withOwnServer(installation, restore, { flags: QUIET });
  const shared = await connectServer(installation);
  await restore(shared).finally(() => shared.close());
}
