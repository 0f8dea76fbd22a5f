import type { Installation } from '../../codex/installation.ts';
import { isThreadId } from '../../thread/model.ts';
import { findThread } from './find-thread.ts';

/** The id that a reference means, in this home or on the remote server. A whole id is spared the catalog. */
export async function threadIdOf(installation: Installation, reference: string): Promise<string> {
  if (isThreadId(reference)) return reference.toLowerCase();
  if (!installation.remote) return (await import('./stored.ts')).resolveThread(installation.home, reference).id;
  const { withLifecycle } = await import('../../codex/lifecycle.ts');
  return findThread(await withLifecycle(installation, (engine) => engine.list()), reference).id;
}
