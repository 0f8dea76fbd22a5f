import { oneLine } from '../../base/text.ts';
import { type CatalogEntry, readCatalog, readCatalogEntry } from '../../codex/catalog.ts';
import { titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { isThreadId } from '../../thread/model.ts';
import { RecycleBin } from '../bin/recycle-bin.ts';
import { keptThreads } from '../checkpoints/kept-threads.ts';
import { findThread } from './find-thread.ts';

/** The thread that a reference means, archived or not. A whole id is spared the catalog. */
export function resolveThread(home: string, reference: string): CatalogEntry {
  const id = reference.trim().toLowerCase();
  return (isThreadId(id) && readCatalogEntry(home, id)) || findThread(readCatalog(home), reference);
}

/** Tells the threads that a list shows: none from the bin, and archived ones only when they are asked for. */
export function listedIn(installation: Installation, withArchived = false): (entry: CatalogEntry) => boolean {
  const binned = new Set(new RecycleBin(installation).entries().flatMap(({ members }) => members));
  const kept = withArchived ? keptThreads(installation) : undefined;
  return ({ id, archived }) => (!archived || kept?.has(id) === false) && !binned.has(id);
}

/** The thread without a name whose first prompt begins with this line, or one whose title was cut to it. */
export function findByTitle(installation: Installation, title: string): { id: string } {
  const shown = oneLine(title).toLowerCase();
  const isIt = (whole: string) => whole === shown || (/.…$/.test(shown) && whole.startsWith(shown.slice(0, -1)));
  const threads = readCatalog(installation.home)
    .filter(listedIn(installation))
    .filter((entry) => isIt(oneLine(titleOf(entry)).toLowerCase()));
  return findThread(
    threads.map(({ id }) => ({ id, name: title.trim() })),
    title,
  );
}
