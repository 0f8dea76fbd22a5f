import type { Installation } from '../../codex/installation.ts';
import { listThreads } from '../../codex/rpc/list-threads.ts';
import { withEngine } from '../../codex/server.ts';
import { isThreadId } from '../../codex/thread-id.ts';
import { findThread } from './find-thread.ts';

/** The id that a reference means, in this home's catalog or on the remote server. */
export async function resolveId(installation: Installation, reference: string): Promise<string> {
  if (!installation.remote) return (await import('./resolve-thread.ts')).resolveThread(installation.home, reference).id;
  if (isThreadId(reference)) return reference.toLowerCase();
  return findThread(await withEngine(installation, listThreads), reference).id;
}
