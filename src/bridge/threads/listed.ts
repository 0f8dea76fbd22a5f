import type { CatalogEntry } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import { firstLine } from '../../thread/activity.ts';
import { RecycleBin } from '../bin/recycle-bin.ts';

/** Tells the threads that a list shows: none from the bin, and archived ones only when they are asked for. */
export function listedIn(installation: Installation, withArchived = false): (entry: CatalogEntry) => boolean {
  const binned = new Set(new RecycleBin(installation).entries().flatMap(({ members }) => members));
  return ({ id, archived }) => (withArchived || !archived) && !binned.has(id);
}

export const titleOf = ({ name, agentName, preview }: CatalogEntry) => firstLine(name ?? agentName ?? preview);
