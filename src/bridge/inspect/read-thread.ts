import { existsSync, statSync } from 'node:fs';
import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { resolvePath } from '../../base/paths.ts';
import { cut } from '../../base/text.ts';
import type { CatalogEntry } from '../../codex/catalog.ts';
import { readGoals } from '../../codex/goals.ts';
import type { Installation } from '../../codex/installation.ts';
import { AllTurns } from '../../codex/rollouts/all-turns.ts';
import { readTail } from '../../codex/rollouts/read.ts';
import { currentPath } from '../../codex/rollouts/segments.ts';
import { fewWarnings, isoTime } from '../operations/wording.ts';
import { resolveThread } from '../threads/stored.ts';
import { readFullPage } from './full-page.ts';
import { type Kind, transcriptOf } from './transcript.ts';

interface Request {
  readonly thread: string;
  readonly limit: number;
  readonly kinds?: readonly Kind[];
  readonly maxChars: number;
  readonly tailBytes: number;
  readonly full: boolean;
  readonly before?: string;
}

const looksLikePath = (reference: string) => /^(\/|\.\.?\/|~\/)|\.jsonl(\.zst)?$/.test(reference);

/** Nothing where the reference is a path. A thread may have a name that looks like one, so a missing file may be that. */
function entryFor({ home, env }: Installation, reference: string): CatalogEntry | undefined {
  const exists = existsSync(resolvePath(reference, env));
  if (exists && looksLikePath(reference)) return undefined;
  try {
    return resolveThread(home, reference);
  } catch (error) {
    if (codeOf(error) === 'thread_not_found' && (exists || looksLikePath(reference))) return undefined;
    throw error;
  }
}

/** The end of a thread, or of a rollout that is named by its path. */
export async function openNamed(installation: Installation, reference: string, bytes: number, signal?: AbortSignal) {
  const entry = entryFor(installation, reference);
  const home = entry && installation.home;
  const path = currentPath(entry?.path ?? resolvePath(reference, installation.env), home);
  const { thread, head, truncated, badLines } = await readTail(path, { bytes, home, signal }).catch((cause) => {
    if (codeOf(cause) !== 'EACCES') throw cause;
    throw new CodexyError('rollout_unreadable', `Cannot read ${path} (${messageOf(cause)}).`, 'Make it readable.');
  });
  const { size, mtimeMs } = statSync(path);
  if (size === 0 && !entry) throw new CodexyError('not_a_rollout', `${path} is empty.`, 'Name a rollout-….jsonl file.');
  return { entry, home, path, thread, head, truncated, badLines, size, mtimeMs };
}

export async function readThread(installation: Installation, request: Request, signal?: AbortSignal) {
  const { limit, kinds, maxChars, tailBytes } = request;
  const tail = await openNamed(installation, request.thread, tailBytes, signal);
  const { entry, home, path, thread, head, size, mtimeMs } = tail;
  const id = entry?.id ?? head?.id ?? null;
  const all = transcriptOf(thread);
  const wanted = kinds?.length ? all.filter(({ kind }) => kinds.includes(kind)) : all;
  const whole = request.full || request.before ? new AllTurns(path, home, signal) : undefined;
  const { entries, ...extent } = whole
    ? { ...(await readFullPage(whole, request)), truncated: false }
    : {
        truncated: tail.truncated,
        omitted: Math.max(0, wanted.length - limit),
        entries: wanted.slice(-limit).map((one) => ({ ...one, text: cut(one.text, maxChars) })),
      };
  const timeOf = (at?: number) => (at === undefined ? null : isoTime(at));
  const last = all.at(-1);
  return {
    thread: { id, name: entry?.name ?? thread.name ?? null, cwd: thread.cwd ?? (entry?.cwd || head?.cwd) ?? null },
    cliVersion: head?.cliVersion ?? null,
    provider: entry?.provider ?? head?.provider ?? null,
    goal: readGoals(installation.home).goals.find(({ threadId }) => threadId === id)?.status ?? null,
    // The age of a file that was named by its path says when it was copied, not when the thread was used.
    file: entry ? { path, bytes: size, modifiedAt: isoTime(mtimeMs) } : null,
    lastEvent: last ? { at: timeOf(last.at), kind: last.kind } : null,
    ...extent,
    badLines: (whole ?? tail).badLines,
    warnings: fewWarnings((whole ?? thread).warnings),
    entries: entries.map((one) => ({ ...one, at: timeOf(one.at) })),
  };
}
