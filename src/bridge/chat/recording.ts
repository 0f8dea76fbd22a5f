import { readCatalogEntry } from '../../codex/catalog.ts';
import type { Installation } from '../../codex/installation.ts';
import { locateRollout, threadIdIn } from '../../codex/rollouts/files.ts';
import { shownTurns } from '../../codex/rollouts/shown-turns.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import type { Macros } from '../../math/macros.ts';
import type { Item, ThreadFacts, Turn } from '../../thread/model.ts';
import { checkpointOf } from '../checkpoints/records.ts';
import { recordOfTurn } from '../checkpoints/turns.ts';
import { earlierMacros } from '../earlier-macros.ts';
import { type Note, readNotes, withNotes } from './notes.ts';

const TAIL_BYTES = { first: 256 * 1024, most: 16 * 1024 * 1024 };
const TAIL_TURNS = 50;

/** A thread as its rollout tells it, in the form that a chat shows. It needs neither the engine nor the lock. */
export class Recording {
  readonly facts: ThreadFacts;
  readonly #installation: Installation;
  /** By thread, since a fork shows the turns of its parent. */
  readonly #notes = new Map<string, Note[]>();
  readonly #tail: RolloutTail;
  /** A later record can rename an item, which would then be shown again. So it keeps the id that it came with. */
  readonly #ids = new Map<string, string>();
  #skipped = 0;

  static find(installation: Installation, threadId: string): Recording | undefined {
    const entry = readCatalogEntry(installation.home, threadId);
    const path = entry && locateRollout(entry.path);
    if (!path) return undefined;
    return new Recording(installation, path, { id: entry.id, name: entry.name ?? undefined, cwd: entry.cwd });
  }

  private constructor(installation: Installation, path: string, facts: ThreadFacts) {
    this.#tail = new RolloutTail({ home: installation.home, path, threadId: facts.id }, TAIL_BYTES.first);
    this.facts = facts;
    this.#installation = installation;
  }

  get paths(): string[] {
    return this.#tail.paths;
  }

  get hasEarlierTurns(): boolean {
    return this.#skipped > 0 || (this.#tail.reading?.truncated ?? false);
  }

  /** Reads the tail, and after that what was appended. Says whether there is anything new. */
  async read(signal: AbortSignal): Promise<boolean> {
    const news = await this.#tail.catchUp(signal);
    if (news !== 'opened') return news !== undefined;
    await this.#tail.readBack((thread) => shownTurns(thread).length > TAIL_TURNS, TAIL_BYTES.most, signal);
    const turns = shownTurns(this.#tail.thread);
    // A turn without its start is shown only where there is no other.
    this.#skipped = Math.max(turns[0]?.partial && turns.length > 1 ? 1 : 0, turns.length - TAIL_TURNS);
    return true;
  }

  /** The macros of the turns that `turns` leaves out. */
  earlierMacros(signal: AbortSignal): Promise<Macros | undefined> {
    const skipped = shownTurns(this.#tail.thread).slice(0, this.#skipped);
    return earlierMacros(
      this.#tail.reading,
      skipped.flatMap(({ items }) => items),
      signal,
    );
  }

  /** After `stop` it ends with the page that it is reading, and a later call goes on from there. */
  async readAll(signal: AbortSignal, stop?: AbortSignal): Promise<void> {
    await this.#tail.readBack(() => stop?.aborted, Infinity, signal);
    stop?.throwIfAborted();
    this.#skipped = 0;
  }

  turns(): readonly Turn[] {
    const turns = shownTurns(this.#tail.thread)
      .slice(this.#skipped)
      .map((turn) => ({
        ...turn,
        items: turn.items.map((item) => this.#withFirstId(item)),
        checkpoint: checkpointOf(this.#installation, recordOfTurn(this.#installation, turn, this.facts.id ?? '')),
      }));
    for (const path of new Set(turns.map(({ items }) => items[0]?.places?.[0]?.path ?? ''))) {
      const threadId = threadIdIn(path);
      if (threadId && !this.#notes.has(threadId)) this.#notes.set(threadId, readNotes(this.#installation, threadId));
    }
    return withNotes(turns, [...this.#notes.values()].flat());
  }

  #withFirstId(item: Item): Item {
    const [place] = item.places ?? [];
    if (!place) return item;
    const key = `${item.kind} ${place.offset} ${place.path}`;
    const id = this.#ids.get(key) ?? item.id;
    this.#ids.set(key, id);
    return { ...item, id };
  }
}
