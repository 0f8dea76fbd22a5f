import { randomUUID } from 'node:crypto';
import { CodexyError } from '../../base/errors.ts';
import { poll } from '../../base/poll.ts';
import { startHeadlessTurn } from '../../codex/rpc/headless-turn.ts';
import { throwExplained } from '../../codex/rpc/refusals.ts';
import { connectServer, pidOf } from '../../codex/server.ts';
import { type Launch, newRecord } from './launch.ts';
import { givePolicyBack } from './own-policy.ts';
import { markOf } from './run-process.ts';
import type { RunRecord, RunStore } from './run-store.ts';

const TAKEN = { everyMs: 10, forMs: 20_000 };

/** Starts a run as a turn in the shared server, where it can wait for an approval and where a goal goes on after it. */
export async function launchInServer(store: RunStore, given: Launch): Promise<RunRecord> {
  const { installation } = store;
  const begun = newRecord(given);
  const clientId = randomUUID();
  let isTaken = false;
  let isLost = false;
  // A server that starts here needs the provider's key as much as `codex exec` would.
  const env = { ...installation.env, ...installation.settings.env };
  const client = await connectServer(
    { ...installation, env },
    {
      lost: () => {
        isLost = true;
      },
      notification({ method, params }) {
        const isOurs = method === 'item/completed' && 'clientId' in params.item && params.item.clientId === clientId;
        isTaken ||= isOurs || method === 'turn/completed';
      },
    },
  );
  try {
    const process = markOf((await pidOf(client)) ?? 0);
    const turn = { ...given, text: given.message, clientId };
    const { threadId, turnId } = await startHeadlessTurn(client, installation, turn).catch(throwExplained);
    const path = (await client.call('thread/read', { threadId })).thread.path ?? '';
    const record = { ...begun, process, withheld: [], turn: { threadId, id: turnId, path } };
    store.write(record);
    // The turn records its own policy with its prompt, and the later record counts.
    await poll(() => isTaken || isLost, TAKEN);
    if (!isTaken && isLost)
      throw new CodexyError('engine_lost', 'The Codex server stopped as the run began.', 'Send again.');
    if (record.owed) await givePolicyBack(store, record, client, threadId).catch(() => {});
    return record;
  } finally {
    client.close();
  }
}
