import { messageOf } from '../../base/errors.ts';
import { readCatalog } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { type Match, searchRollouts } from '../../codex/rollouts/search.ts';
import { fewWarnings, isoTime } from '../operations/wording.ts';
import { listedIn, resolveThread } from '../threads/stored.ts';
import { isWakingPrompt } from './heartbeat.ts';

interface Request {
  readonly query: string;
  readonly thread?: string;
  readonly kinds?: readonly Match['kind'][];
  readonly limit: number;
  readonly archived: boolean;
}

/** So that one long thread does not crowd out the others. */
const PER_THREAD = 3;

export async function searchThreads(installation: Installation, request: Request, signal?: AbortSignal) {
  const { home } = installation;
  const { query, thread, limit, archived, kinds = [] } = request;
  const speakers = kinds.filter((kind) => kind !== 'tool');
  const entries = thread ? [resolveThread(home, thread)] : readCatalog(home).filter(listedIn(installation, archived));
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const warnings: string[] = [];
  const perThread = thread ? limit : PER_THREAD;
  const found = searchRollouts(
    entries.map(({ id, path }) => ({ threadId: id, path })),
    query,
    {
      signal,
      kinds: speakers.length > 0 ? kinds : ['user', 'assistant', ...kinds],
      perThread: perThread + 1,
      isAutomatic: isWakingPrompt,
      onUnreadable: (_, error) => warnings.push(messageOf(error)),
    },
  );
  const matches = [];
  let truncated = false;
  for await (const { threadId, kind, at, snippet } of found) {
    const entry = byId.get(threadId);
    const isFull: boolean = matches.length === limit;
    const isExtra: boolean = isFull || matches.at(-perThread)?.threadId === threadId;
    truncated ||= isExtra;
    if (isFull) break;
    if (isExtra || !entry) continue;
    matches.push({ threadId, name: entry.name, title: titleOf(entry), at: at ? isoTime(at) : null, kind, snippet });
  }
  return { matches, truncated, warnings: fewWarnings(warnings) };
}
