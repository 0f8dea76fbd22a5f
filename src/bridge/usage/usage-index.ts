// What each rollout has used, kept so that only new bytes are read. Each entry names the state of the file that it
// describes and the index is replaced whole, so it does not matter which of several processes writes last.
import { closeSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { attempt, codeOf, messageOf } from '../../base/errors.ts';
import { readRecord, writeRecord } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { codexyHome } from '../../base/paths.ts';
import { formatNumber } from '../../base/text.ts';
import type { Installation } from '../../codex/installation.ts';
import { isCompressed, listEveryRollout } from '../../codex/rollouts/files.ts';
import { noSpending, type RecordedLimits, readSpending, type Spending } from '../../codex/rollouts/spending.ts';
import type { Caller } from '../operations/operation.ts';

/** To be raised also when the way of counting changes. */
const FORMAT_VERSION = 1;
const FILES_PER_STEP = 500;
const PROGRESS_MS = 500;
const ENDING_BYTES = 256;

interface Entry extends Spending {
  readonly stamp: string;
  /** A hash of the bytes before `next`, which tells a file that has grown from one that was written anew. */
  ending?: string;
}

interface Index {
  readonly files: [rolloutId: string, entry: Entry][];
  readonly limits: RecordedLimits[];
}

export const usageIndexPath = ({ env, home }: Installation) =>
  join(codexyHome(env), 'cache', 'usage', `${shortHash(home)}.json`);

function loadIndex(path: string): Index {
  const { hash, text } = readRecord<{ hash: unknown; text: unknown }>(path, FORMAT_VERSION) ?? {};
  return typeof text === 'string' && shortHash(text) === hash ? JSON.parse(text) : { files: [], limits: [] };
}

function saveIndex(path: string, index: Index): void {
  const text = JSON.stringify(index);
  writeRecord(path, { formatVersion: FORMAT_VERSION, hash: shortHash(text), text });
}

const stampOf = ({ size, mtimeMs }: Stats) => `${size} ${mtimeMs}`;

function endingOf(path: string, end: number): string | undefined {
  if (isCompressed(path)) return undefined;
  const bytes = Buffer.alloc(Math.min(end, ENDING_BYTES));
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, 0, bytes.length, end - bytes.length);
    return shortHash(bytes.toString('latin1'));
  } finally {
    closeSync(file);
  }
}

/** What every rollout of the home has used. An abort keeps what was read until then. */
export async function readAllSpending(installation: Installation, { signal, progress }: Caller) {
  const indexPath = usageIndexPath(installation);
  const stored = loadIndex(indexPath);
  const entries = new Map(stored.files);
  const limits = new Map(stored.limits.map((one) => [one.id, one]));
  await breathe(undefined, { signal });
  const files = listEveryRollout(installation.home);
  const warnings: string[] = [];
  let hasChanged = false;
  const options = {
    signal,
    pathOf: (id: string) => files.get(id)?.path,
    onLimits(found: RecordedLimits) {
      if (found.at >= (limits.get(found.id)?.at ?? 0)) limits.set(found.id, found);
    },
  };

  async function update(id: string, path: string, stamp: string, known: Entry | undefined): Promise<void> {
    const hasGrown = known?.ending !== undefined && known.ending === endingOf(path, known.next);
    const entry: Entry = { ...(hasGrown ? structuredClone(known) : noSpending()), stamp };
    await readSpending(path, entry, options);
    entries.set(id, { ...entry, ending: endingOf(path, entry.next) });
    hasChanged = true;
  }

  for (const id of entries.keys()) if (!files.has(id)) hasChanged = entries.delete(id);
  try {
    let [done, toldAt] = [0, performance.now()];
    for (const [id, { path }] of files) {
      if (++done % FILES_PER_STEP === 0) await breathe(undefined, { signal });
      if (performance.now() - toldAt > PROGRESS_MS) {
        progress?.(`Reading rollout ${formatNumber(done)} of ${formatNumber(files.size)}`);
        toldAt = performance.now();
      }
      try {
        const stamp = stampOf(statSync(path));
        const known = files.has(entries.get(id)?.lostParent ?? '') ? undefined : entries.get(id);
        if (known?.stamp !== stamp) await update(id, path, stamp, known);
      } catch (error) {
        if (signal?.aborted || !codeOf(error)) throw error;
        warnings.push(`Tokens may be missing, since a rollout cannot be read. ${messageOf(error)}`);
      }
    }
  } finally {
    // Without the index the next run is only slower.
    if (hasChanged) attempt(() => saveIndex(indexPath, { files: [...entries], limits: [...limits.values()] }));
  }
  const rollouts = Array.from(files, ([id, { threadId }]) => ({ threadId, spending: entries.get(id) }));
  return { rollouts, limits: [...limits.values()], warnings };
}
