import { readCatalogEntry } from '../../codex/catalog.ts';
import { locateRollout, readRolloutHead } from '../../codex/rollouts/files.ts';
import type { Reading } from '../../codex/rollouts/read.ts';
import type { Item, ThreadFacts, Turn } from '../../thread/model.ts';

const TAIL_BYTES = 1024 * 1024;
const PAGE_BYTES = 8 * 1024 * 1024;
const TAIL_TURNS = 50;

/** A thread as its rollout tells it, in the form that a chat shows. It needs neither the engine nor the lock. */
export class Recording {
  readonly facts: ThreadFacts;
  /** The engine's history of such a thread lacks its shell commands. */
  readonly isLegacy: boolean;
  readonly #home: string;
  readonly #path: string;
  /** A later record can rename an item, which would then be shown again. So it keeps the id that it came with. */
  readonly #ids = new Map<string, string>();
  #reading: Reading | undefined;
  #skipped = 0;

  static find(home: string, threadId: string): Recording | undefined {
    const entry = readCatalogEntry(home, threadId);
    const path = entry && locateRollout(entry.path);
    if (!path) return undefined;
    return new Recording(home, path, { id: entry.id, name: entry.name ?? undefined, cwd: entry.cwd });
  }

  private constructor(home: string, path: string, facts: ThreadFacts) {
    this.#home = home;
    this.#path = path;
    this.facts = facts;
    this.isLegacy = !readRolloutHead(path)?.paginated;
  }

  get hasEarlierTurns(): boolean {
    return this.#skipped > 0 || (this.#reading?.truncated ?? false);
  }

  /** Reads the tail, and after that what was appended. Says whether there is anything new. */
  async read(signal: AbortSignal): Promise<boolean> {
    if (this.#reading) return this.#reading.readAppended(signal);
    const { readTail } = await import('../../codex/rollouts/read.ts');
    this.#reading = await readTail(this.#path, { home: this.#home, bytes: TAIL_BYTES, signal });
    this.#skipped = Math.max(0, this.turns().length - TAIL_TURNS);
    return true;
  }

  async readAll(signal: AbortSignal): Promise<void> {
    while (this.#reading?.truncated) await this.#reading.readEarlier({ bytes: PAGE_BYTES, signal });
    this.#skipped = 0;
  }

  turns(): Turn[] {
    const isShown = ({ kind }: Item) => kind !== 'context' && kind !== 'unknown';
    return (this.#reading?.thread.turns ?? [])
      .filter(({ rolledBack, items }) => !rolledBack && items.some(isShown))
      .slice(this.#skipped)
      .map((turn) => ({ ...turn, items: turn.items.filter(isShown).map((item) => this.#withFirstId(item)) }));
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
