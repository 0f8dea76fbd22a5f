import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { listFolder } from '../../base/files.ts';
import { Store } from '../../base/store.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import type { InboxFacts } from '../../thread/task.ts';
import { checkpointFolder } from '../checkpoints/records.ts';
import { listRewinds, type RewindRecord } from '../checkpoints/rewind-records.ts';
import { fileStamp } from '../stamps.ts';
import { worktreeFolder } from '../worktrees/records.ts';
import { Endings, isTask, LAG_MS } from './endings.ts';
import { placeFinder } from './places.ts';
import { readChange, type StampedChange, type TaskChange } from './task-change.ts';
import { Uncommitted } from './uncommitted.ts';

/** Keys are handled between two slices of work. */
const SLICE_MS = 4;
/** A long look shows what it has so far this often. */
const PROGRESS_MS = 500;

/** Keeps up with what a home's tasks have done, and where. A thread's facts keep their identity until they change. */
export class Inbox {
  readonly facts = new Store<ReadonlyMap<string, InboxFacts>>(new Map());
  readonly #installation: Installation;
  readonly #signal: AbortSignal | undefined;
  readonly #endings: Endings;
  readonly #uncommitted: Uncommitted;
  readonly #changes = new Map<string, StampedChange & { readonly updatedAt: number }>();
  #entries: readonly CatalogEntry[] = [];
  #places: { stamp?: string; of: ReturnType<typeof placeFinder> };
  #rewinds: { stamp?: string; all: readonly RewindRecord[] } = { all: [] };
  #sliceEnd = 0;

  constructor(installation: Installation, signal?: AbortSignal) {
    this.#installation = installation;
    this.#signal = signal;
    this.#endings = new Endings(installation);
    this.#uncommitted = new Uncommitted(installation.env);
    this.#places = { stamp: fileStamp(worktreeFolder(installation)), of: placeFinder(installation) };
  }

  /** What a look reads, while the entries stay the same. */
  get paths(): string[] {
    const installation = this.#installation;
    const recent = [...this.#changes].filter(([, { updatedAt }]) => Date.now() - updatedAt <= LAG_MS);
    return [
      worktreeFolder(installation),
      checkpointFolder(installation, 'rewinds'),
      checkpointFolder(installation, 'threads'),
      ...recent.map(([id]) => checkpointFolder(installation, 'threads', id)),
      ...this.#endings.paths,
      ...this.#uncommitted.paths,
    ];
  }

  /** One look at a time. It tells the quick facts first, and then those that may need git. */
  async look(entries: readonly CatalogEntry[], wanted = entries): Promise<void> {
    const stamp = fileStamp(worktreeFolder(this.#installation));
    const hasMoved = stamp !== this.#places.stamp;
    if (hasMoved) this.#places = { stamp, of: placeFinder(this.#installation) };
    const isNew = hasMoved || entries !== this.#entries;
    this.#entries = entries;
    if ((await this.#endings.check(wanted, this.#signal)) || isNew) await this.#publish();
    const hasChanged = await this.#checkChanges();
    const inCheckouts = this.#changed().flatMap(({ change, place }) => (place.facts.worktree ? [] : change));
    if ((await this.#uncommitted.check(inCheckouts)) || hasChanged) await this.#publish();
  }

  async #checkChanges(): Promise<boolean> {
    const installation = this.#installation;
    const stamp = fileStamp(checkpointFolder(installation, 'rewinds'));
    const wasRewound = stamp !== this.#rewinds.stamp;
    if (wasRewound) this.#rewinds = { stamp, all: listRewinds(installation) };
    const rewinds = this.#rewinds.all;
    const saved = new Set(listFolder(checkpointFolder(installation, 'threads')));
    for (const { conversation } of rewinds) if (conversation?.nextId) saved.add(conversation.nextId);
    let hasChanged = false;
    let shownAt = performance.now();
    for (const { id, updatedAt } of this.#entries.filter((entry) => saved.has(entry.id) && isTask(entry))) {
      const known = this.#changes.get(id);
      if (!wasRewound && known?.updatedAt === updatedAt && Date.now() - updatedAt > LAG_MS) continue;
      await this.#breathe();
      // Its snapshots may have expired.
      const now = await readChange(installation, id, rewinds, known).catch(() => ({ stamp: '' }));
      this.#changes.set(id, { ...now, updatedAt });
      hasChanged ||= now.stamp !== known?.stamp;
      if (!hasChanged || performance.now() - shownAt < PROGRESS_MS) continue;
      await this.#publish();
      shownAt = performance.now();
    }
    return hasChanged;
  }

  /** The tasks that are not put away and have changed a file. */
  #changed() {
    return this.#entries.flatMap(({ id, cwd, archived }) => {
      const change = !archived && this.#changes.get(id)?.change;
      return change ? { id, change, place: this.#places.of(cwd) } : [];
    });
  }

  /** For each task with work that has not landed, the others that touch the same files. */
  #unlanded(): Map<string, string[]> {
    const touching = new Map<string, string[]>();
    const shared = this.#changed().flatMap(({ id, change, place: { facts, landedAt = 0 } }) => {
      const paths = facts.worktree ? pathsSince(change, landedAt) : this.#uncommitted.pathsOf(change);
      const lists = paths.map((path) => {
        const key = `${facts.repository}\0${path}`;
        const ids = touching.get(key) ?? [];
        ids.push(id);
        touching.set(key, ids);
        return ids;
      });
      return lists.length > 0 ? { id, lists } : [];
    });
    return new Map(shared.map(({ id, lists }) => [id, [...new Set(lists.flat())].filter((other) => other !== id)]));
  }

  async #publish(): Promise<void> {
    const before = this.facts.get();
    const unlanded = this.#unlanded();
    const all = new Map<string, InboxFacts>();
    let differs = before.size !== this.#entries.length;
    for (const entry of this.#entries) {
      const { id, cwd } = entry;
      if (performance.now() > this.#sliceEnd) await this.#breathe();
      const place = this.#places.of(cwd).facts;
      const ending = isTask(entry) && !entry.archived ? this.#endings.of(id) : undefined;
      const changes = this.#changes.get(id)?.change?.size;
      const overlaps = unlanded.get(id);
      const facts = ending || changes ? { ...place, ...ending, changes, overlaps, isUnlanded: !!overlaps } : place;
      const old = before.get(id);
      const isSame = old && (old === facts || isDeepStrictEqual(old, facts));
      all.set(id, isSame ? old : facts);
      differs ||= !isSame;
    }
    if (differs) this.facts.set(all);
  }

  async #breathe(): Promise<void> {
    if (performance.now() <= this.#sliceEnd) return;
    await nextTurn(undefined, { signal: this.#signal });
    this.#sliceEnd = performance.now() + SLICE_MS;
  }
}

const pathsSince = ({ paths, at }: TaskChange, landedAt: number) => (landedAt > at ? [] : paths);
