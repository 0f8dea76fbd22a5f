import { readCatalogEntry } from '../../codex/catalog.ts';
import { locateRollout, readRolloutHead } from '../../codex/rollouts/files.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import { type Item, shownTurns, type ThreadFacts, type Turn } from '../../thread/model.ts';

const TAIL_BYTES = 1024 * 1024;
const TAIL_TURNS = 50;

/** A thread as its rollout tells it, in the form that a chat shows. It needs neither the engine nor the lock. */
export class Recording {
  readonly facts: ThreadFacts;
  /** The engine's history of such a thread lacks its shell commands. */
  readonly isLegacy: boolean;
  readonly #tail: RolloutTail;
  /** A later record can rename an item, which would then be shown again. So it keeps the id that it came with. */
  readonly #ids = new Map<string, string>();
  #skipped = 0;

  static find(home: string, threadId: string): Recording | undefined {
    const entry = readCatalogEntry(home, threadId);
    const path = entry && locateRollout(entry.path);
    if (!path) return undefined;
    return new Recording(home, path, { id: entry.id, name: entry.name ?? undefined, cwd: entry.cwd });
  }

  private constructor(home: string, path: string, facts: ThreadFacts) {
    this.#tail = new RolloutTail({ home, path, threadId: facts.id }, TAIL_BYTES);
    this.facts = facts;
    this.isLegacy = !readRolloutHead(path)?.paginated;
  }

  get hasEarlierTurns(): boolean {
    return this.#skipped > 0 || (this.#tail.reading?.truncated ?? false);
  }

  /** Reads the tail, and after that what was appended. Says whether there is anything new. */
  async read(signal: AbortSignal): Promise<boolean> {
    const news = await this.#tail.catchUp(signal);
    if (news === 'opened') this.#skipped = Math.max(0, this.#skipped + this.turns().length - TAIL_TURNS);
    return news !== undefined;
  }

  async readAll(signal: AbortSignal): Promise<void> {
    await this.#tail.readBack(() => false, Infinity, signal);
    this.#skipped = 0;
  }

  turns(): Turn[] {
    return shownTurns(this.#tail.thread)
      .slice(this.#skipped)
      .map((turn) => ({ ...turn, items: turn.items.map((item) => this.#withFirstId(item)) }));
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
