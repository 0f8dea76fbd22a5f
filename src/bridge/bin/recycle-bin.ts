import type { Installation } from '../../codex/installation.ts';
import type { BinAccess, StopOptions } from './moves.ts';
import { isReadable, KEEP_MS, Records, type StoredRecord } from './records.ts';

/** A task in the bin. Its texts are outside text, and its times are epoch milliseconds. */
export interface BinEntry {
  readonly id: string;
  readonly name: string | null;
  readonly title: string;
  readonly cwd: string;
  readonly binnedAt: number;
  readonly expiresAt: number;
  /** The task, then all of its subagents. */
  readonly members: string[];
  /** Why it is not deleted, or will not be. */
  readonly blocked: string | null;
  /** Its record cannot be read. The times are then only those of the record's file, and must not be shown. */
  readonly unreadable?: true;
}

/** The 30-day bin of one Codex home. Listing it is cheap; whatever changes it loads when it is first used. */
export class RecycleBin {
  readonly #installation: Installation;
  readonly #now: () => number;

  constructor(installation: Installation, { now = Date.now }: { now?: () => number } = {}) {
    this.#installation = installation;
    this.#now = now;
  }

  /** The latest first. */
  entries(): BinEntry[] {
    const records = new Records(this.#installation).all();
    return records.map(entryOf).sort((a, b) => b.binnedAt - a.binnedAt);
  }

  /** Recovers from crashes, forgets what was changed elsewhere, and deletes what has expired. */
  async refresh(): Promise<BinEntry[]> {
    if (this.entries().length > 0) await this.#change((await import('./sweep.ts')).sweep);
    return this.entries();
  }

  /** Fails with `would_stop` where a member is working or waiting, unless `stopRunning` is set. */
  async put(id: string, options: StopOptions = {}): Promise<BinEntry> {
    const { put } = await import('./moves.ts');
    return entryOf(await this.#change((bin) => put(bin, id, options)));
  }

  async restore(id: string): Promise<void> {
    const { restore } = await import('./moves.ts');
    await this.#change((bin) => restore(bin, id));
  }

  /** Deletes a binned task and all of its subagents for good. */
  async delete(id: string): Promise<void> {
    const { deleteForGood } = await import('./moves.ts');
    await this.#change((bin) => deleteForGood(bin, id));
  }

  async #change<Result>(work: (bin: BinAccess) => Promise<Result>): Promise<Result> {
    return (await import('./moves.ts')).withBin(this.#installation, work, this.#now);
  }
}

function entryOf(record: StoredRecord): BinEntry {
  const { id, blocked } = record;
  if (!isReadable(record)) {
    const times = { binnedAt: record.writtenAt, expiresAt: record.writtenAt + KEEP_MS };
    return { id, name: null, title: id, cwd: '', ...times, members: [id], blocked, unreadable: true };
  }
  const { title, cwd, binnedAt, expiresAt, members } = record;
  const name = members[0]?.name ?? null;
  return { id, name, title, cwd, binnedAt, expiresAt, members: members.map((member) => member.id), blocked };
}
