// What a page does to a thread as a whole, whether or not a chat has it open.
import { stat } from 'node:fs/promises';
import { CodexyError, codeOf } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { withLifecycle } from '../../codex/lifecycle.ts';
import { fork, pin, rename } from '../../codex/rpc/thread-actions.ts';
import { withEngine } from '../../codex/server.ts';
import { threadIdOf } from '../threads/thread-id.ts';

type OfThread = { readonly threadId: string };

/** For a person, who may also give the title that a list shows, with the ellipsis that it was cut to. */
export const findThread = (installation: Installation, { thread }: { thread: string }) =>
  threadIdOf(installation, thread).catch(async (error) => {
    if (codeOf(error) !== 'thread_not_found' || installation.remote) throw error;
    return (await import('../threads/stored.ts')).findByTitle(installation, thread).id;
  });

/** The thread that was used last, in one folder or in any. Subagents do not count. */
export async function latestThread(installation: Installation, { folder }: { folder?: string }): Promise<string> {
  const [{ readCatalog }, { listedIn }] = await Promise.all([
    import('../../codex/catalog.ts'),
    import('../threads/stored.ts'),
  ]);
  const isListed = listedIn(installation);
  const entry = readCatalog(installation.home).find(
    (entry) => isListed(entry) && entry.source !== 'subagent' && (!folder || entry.cwd === folder),
  );
  if (entry) return entry.id;
  if (!folder) throw new CodexyError('thread_not_found', 'There is no thread yet.', 'Run `codexy` to start one.');
  throw new CodexyError('thread_not_found', `There is no thread in ${folder}.`, 'Add --all to look in every folder.');
}

export const forkThread = (installation: Installation, { threadId }: OfThread) =>
  withEngine(installation, (client) => fork(client, { threadId }));

export const pinThread = (installation: Installation, { threadId, pinned }: OfThread & { pinned: boolean }) =>
  withEngine(installation, (client) => pin(client, threadId, pinned));

export function renameThread(installation: Installation, { threadId, name }: OfThread & { name: string }) {
  if (!name.trim()) throw new CodexyError('empty_name', 'The name is empty.', 'Write a name.');
  return withEngine(installation, (client) => rename(client, threadId, name.trim()));
}

/** From the archive or from the bin. A remote server's threads are in no bin of this machine. */
export async function restoreThread(installation: Installation, { threadId }: OfThread): Promise<void> {
  if (installation.remote) return withLifecycle(installation, (engine) => engine.unarchive(threadId));
  await (await import('../bin/archive.ts')).unarchiveThread(installation, threadId);
}

/** What lies at a path that a thread names. */
export const findFile = (_: Installation, { path }: { path: string }) =>
  stat(path).then(
    (stats) => (stats.isDirectory() ? 'folder' : 'file'),
    () => undefined,
  );
