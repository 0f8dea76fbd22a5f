import { type CatalogEntry, readCatalog, readCatalogEntry } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import { isThreadId } from '../../thread/model.ts';
import { RecycleBin } from '../bin/recycle-bin.ts';
import { findThread } from './find-thread.ts';

/** The thread that a reference means, archived or not. A whole id is spared the catalog. */
export function resolveThread(home: string, reference: string): CatalogEntry {
  const id = reference.trim().toLowerCase();
  return (isThreadId(id) && readCatalogEntry(home, id)) || findThread(readCatalog(home), reference);
}

/** Tells the threads that a list shows: none from the bin, and archived ones only when they are asked for. */
export function listedIn(installation: Installation, withArchived = false): (entry: CatalogEntry) => boolean {
  const binned = new Set(new RecycleBin(installation).entries().flatMap(({ members }) => members));
  return ({ id, archived }) => (withArchived || !archived) && !binned.has(id);
}
