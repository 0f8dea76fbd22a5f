import { loadCatalog, namesFile } from '../../codex/catalog.ts';
import { type CatalogEntry, newestFirst } from '../../codex/catalog-entry.ts';
import { readIndexStamp, readNewest } from '../../codex/catalog-index.ts';
import { databasePaths } from '../../codex/database.ts';
import { type Goal, readGoals } from '../../codex/goals.ts';
import { HolderWatch, lockFolder } from '../../codex/locks.ts';
import type { RolloutHead } from '../../codex/rollouts/files.ts';
import { databaseStamp, fileStamp } from '../stamps.ts';

/** More than any window shows. A thread that is written to is among the newest. */
const NEWEST = 200;

/** Keeps up with what is stored in a Codex home. While nothing changes, a check costs a few calls of `stat`. */
export class HomeReader {
  catalog: readonly CatalogEntry[];
  /** The threads that are not archived. */
  total: number;
  complete = false;
  goals: ReadonlyMap<string, Pick<Goal, 'objective' | 'status'>> = new Map();
  holders: ReadonlyMap<string, number> = new Map();
  readonly #home: string;
  readonly #heads = new Map<string, RolloutHead>();
  readonly #stamps = new Map<string, string | undefined>();
  readonly #locks: HolderWatch;

  constructor(home: string) {
    this.#home = home;
    this.#locks = new HolderWatch(home);
    const newest = readNewest(home, NEWEST);
    this.catalog = newest?.entries ?? [];
    this.total = newest?.total ?? 0;
  }

  get paths(): string[] {
    const home = this.#home;
    return [...databasePaths(home, 'state'), ...databasePaths(home, 'goals'), namesFile(home), lockFolder(home)];
  }

  /** Reads what has changed, or with `whole` everything, which also finds rollouts that were copied in. */
  async check(whole: boolean, signal: AbortSignal): Promise<void> {
    const home = this.#home;
    const written = this.#changed('state', databaseStamp(home, 'state'));
    const renamed = this.#changed('names', fileStamp(namesFile(home)));
    const reshaped = (written || whole) && this.#changed('index', readIndexStamp(home));
    if (whole || !this.complete || renamed || reshaped || (written && !this.#readNewest())) {
      this.catalog = await loadCatalog(home, { heads: this.#heads, signal });
      this.total = this.catalog.reduce((count, { archived }) => count + (archived ? 0 : 1), 0);
      this.complete = true;
    }
    if (this.#changed('goals', databaseStamp(home, 'goals')) || whole) {
      const { goals } = readGoals(home);
      this.goals = new Map(goals.map(({ threadId, objective, status }) => [threadId, { objective, status }]));
    }
    if (whole) this.#locks.forget();
    this.holders = (await this.#locks.look({ eager: written })) ?? new Map();
  }

  /** Makes the next check look into the index, since a file's time is too coarse to show two quick writes. */
  suspectChange(): void {
    this.#stamps.delete('state');
  }

  /** Takes in the threads that were written to. Says whether that was enough. */
  #readNewest(): boolean {
    const newest = readNewest(this.#home, NEWEST)?.entries;
    if (!newest) return false;
    const fresh = new Map(newest.map((entry) => [entry.id, entry]));
    let differs = false;
    const catalog = this.catalog.map((entry) => {
      const now = fresh.get(entry.id);
      if (!now || (now.updatedAt === entry.updatedAt && now.preview === entry.preview && now.cwd === entry.cwd))
        return entry;
      differs = true;
      return { ...now, name: now.name ?? entry.name };
    });
    if (differs) this.catalog = catalog.sort(newestFirst);
    return true;
  }

  #changed(what: string, stamp: string | undefined): boolean {
    const changed = this.#stamps.get(what) !== stamp;
    this.#stamps.set(what, stamp);
    return changed;
  }
}
