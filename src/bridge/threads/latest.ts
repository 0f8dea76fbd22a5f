import { CodexyError } from '../../base/errors.ts';
import { readCatalog } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import { needLocalThreads } from './actions.ts';
import { listedIn } from './listed.ts';

/** The thread that was used last, in one folder or in any. Subagents do not count. */
export function latestThread(installation: Installation, folder?: string): string {
  needLocalThreads(installation);
  const isListed = listedIn(installation);
  const entry = readCatalog(installation.home).find(
    (entry) => isListed(entry) && entry.source !== 'subagent' && (!folder || entry.cwd === folder),
  );
  if (entry) return entry.id;
  if (!folder) throw new CodexyError('thread_not_found', 'There is no thread yet.', 'Run `codexy` to start one.');
  throw new CodexyError('thread_not_found', `There is no thread in ${folder}.`, 'Add --all to look in every folder.');
}
