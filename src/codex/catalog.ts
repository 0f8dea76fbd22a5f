import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt } from '../base/errors.ts';
import { firstCharacters } from '../base/text.ts';
import { type CatalogEntry, newestFirst, PREVIEW_LENGTH } from './catalog-entry.ts';
import { readIndexEntry, readIndexPage } from './catalog-index.ts';
import { listRollouts, locateRollout, type RolloutFile, type RolloutHead, readRolloutHead } from './rollouts/files.ts';

export type { CatalogEntry };

const ROWS_PER_STEP = 1000;
const SLICE_MS = 4;

export interface CatalogOptions {
  /** Keeps the heads of rollouts that the index lacks, for a caller that reads the catalog again and again. */
  readonly heads?: Map<string, RolloutHead>;
}

export const namesFile = (home: string) => join(home, 'session_index.jsonl');

/** Every thread of a home, once, newest first, whatever its provider or source and whether or not it is indexed. */
export function readCatalog(home: string, options: CatalogOptions = {}): CatalogEntry[] {
  const entries = new Map<string, CatalogEntry>();
  for (const _ of gather(home, entries, options));
  return [...entries.values()].sort(newestFirst);
}

/** The same, in slices between which keys are handled. */
export async function loadCatalog(home: string, options: CatalogOptions & { signal?: AbortSignal } = {}) {
  const entries = new Map<string, CatalogEntry>();
  let sliceEnd = performance.now() + SLICE_MS;
  for (const _ of gather(home, entries, options)) {
    if (performance.now() < sliceEnd) continue;
    await nextTurn(undefined, { signal: options.signal });
    sliceEnd = performance.now() + SLICE_MS;
  }
  return nextTurn([...entries.values()].sort(newestFirst), { signal: options.signal });
}

/** What the catalog holds for one id. The folders are walked only where the index does not lead to its file. */
export function readCatalogEntry(home: string, id: string): CatalogEntry | undefined {
  let entry = readIndexEntry(home, id);
  const file =
    entry && liesInHome(home, entry) ? undefined : listRollouts(home).find(({ threadId }) => threadId === id);
  if (file) entry = entry ? relocated(home, entry, file) : entryOfFile(file);
  return entry && { ...entry, name: entry.name ?? readNames(home).get(id) ?? null };
}

/** Fills `entries`, and yields wherever the work can pause. */
function* gather(home: string, entries: Map<string, CatalogEntry>, { heads }: CatalogOptions): Generator<void> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = readIndexPage(home, after, ROWS_PER_STEP);
    for (const entry of page?.entries ?? []) entries.set(entry.id, entry);
    after = page?.next;
    yield;
  }
  for (const file of listRollouts(home)) {
    const indexed = entries.get(file.threadId);
    if (indexed?.path === file.path) continue;
    const entry = indexed ? relocated(home, indexed, file) : entryOfFile(file, heads);
    if (entry) entries.set(entry.id, entry);
    yield;
  }
  yield;
  for (const [id, name] of readNames(home)) {
    const entry = entries.get(id);
    if (entry?.name === null) entries.set(id, { ...entry, name });
  }
}

const liesInHome = (home: string, { path }: CatalogEntry) => path.startsWith(join(home, '/')) && locateRollout(path);

/** The disk is right where the index names a file that has moved, or one in the home that this is a copy of. */
function relocated(home: string, entry: CatalogEntry, { path, archived }: RolloutFile): CatalogEntry {
  if (path === `${entry.path}.zst` || liesInHome(home, entry)) return entry;
  return { ...entry, path, archived };
}

function entryOfFile({ threadId, path, archived }: RolloutFile, heads?: Map<string, RolloutHead>) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.size) return undefined;
  const head = heads?.get(path) ?? readRolloutHead(path);
  if (head?.preview) heads?.set(path, head);
  const updatedAt = Math.floor(stats.mtimeMs);
  return {
    id: threadId,
    path,
    name: null,
    preview: firstCharacters(head?.preview ?? '', PREVIEW_LENGTH),
    cwd: head?.cwd ?? '',
    createdAt: head?.createdAt ?? updatedAt,
    updatedAt,
    archived,
    pinned: false,
    parentId: head?.parentId ?? null,
    source: head?.source ?? 'unknown',
    provider: head?.provider ?? null,
    model: null,
    agentName: head?.agentName ?? null,
  } satisfies CatalogEntry;
}

/** The last line for an id wins. */
function readNames(home: string): Map<string, string | null> {
  const names = new Map<string, string | null>();
  for (const line of attempt(() => new TextDecoder().decode(readFileSync(namesFile(home))))?.split('\n') ?? []) {
    const { id, thread_name: name } = (line && attempt(() => JSON.parse(line))) || {};
    if (typeof id === 'string' && typeof name === 'string') names.set(id, name || null);
  }
  return names;
}
