import { type CatalogEntry, readCatalog, readCatalogEntry } from '../../codex/catalog.ts';
import { isThreadId } from '../../codex/thread-id.ts';
import { findThread } from './find-thread.ts';

/** The thread that a reference means, archived or not. A whole id is spared the catalog. */
export function resolveThread(home: string, reference: string): CatalogEntry {
  const id = reference.trim().toLowerCase();
  return (isThreadId(id) && readCatalogEntry(home, id)) || findThread(readCatalog(home), reference);
}
