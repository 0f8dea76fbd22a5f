// What a chat does to a thread as a whole. All but a revert also work on one that the chat could not open.
import { setTimeout as sleep } from 'node:timers/promises';
import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { findHolders } from '../../codex/locks.ts';
import { type ForkRequest, fork, rename, revert } from '../../codex/rpc/branches.ts';
import { withEngine } from '../../codex/server.ts';
import type { Conversation } from '../conversation.ts';

const LOCK_POLL_MS = 1000;

export const forkThread = (installation: Installation, request: ForkRequest) =>
  withEngine(installation, (client) => fork(client, request));

export const renameThread = (installation: Installation, threadId: string, name: string) =>
  withEngine(installation, (client) => rename(client, threadId, name));

export const revertThread = async (conversation: Conversation, beforeTurnId: string) =>
  revert(await conversation.link(), beforeTurnId);

/** From the archive or from the bin. */
export async function restoreThread(installation: Installation, threadId: string): Promise<void> {
  await (await import('../bin/archive.ts')).unarchiveThread(installation, threadId);
}

export function needLocalThreads({ remote }: Installation): void {
  if (remote)
    throw new CodexyError(
      'local_only',
      'The threads of a --remote server cannot be listed.',
      "Give the thread's id or name.",
    );
}

/** Waits for another program to let go of the thread, and then says so in place of the refusal. It takes no lock. */
export async function untilFree(conversation: Conversation, threadId: string, signal: AbortSignal): Promise<void> {
  const { home, remote } = conversation.installation;
  while (!signal.aborted) {
    await sleep(LOCK_POLL_MS, undefined, { signal, ref: false }).catch(() => {});
    const holders = remote ? undefined : await findHolders(home);
    if (signal.aborted || !holders || holders.has(threadId)) continue;
    const problem = new CodexyError(
      'thread_free',
      'The other program has let go of this thread.',
      'Enter takes it over.',
    );
    return conversation.state.patch({ problem });
  }
}
