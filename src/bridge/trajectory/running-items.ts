import type { ServerWatch } from '../../codex/rpc/server-watch.ts';
import type { ThreadEvent } from '../../thread/events.ts';
import { EMPTY_THREAD, type Item, isProse, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import type { Subject } from './subject.ts';

const REJOIN_MS = 2000;

/** What the shared server tells of a thread's items before the rollout has them, which is only once they end. */
export class RunningItems {
  readonly #subject: Subject;
  readonly #closed: AbortSignal;
  readonly #onNews: () => void;
  #watch: ServerWatch | 'joining' | undefined;
  #triedAt = -Infinity;
  /** The server's latest turn. */
  #told = EMPTY_THREAD;
  #hasNews = false;
  /** Those that were shown as running, which stay in sight between their end and their record. */
  #shown = new Set<string>();
  #made: { recorded: Turn; told: Turn; turn: Turn } | undefined;

  constructor(subject: Subject, closed: AbortSignal, onNews: () => void) {
    this.#onNews = onNews;
    this.#subject = subject;
    this.#closed = closed;
    closed.addEventListener('abort', () => this.#leave());
  }

  /** Listens for as long as somebody holds the thread. Says whether anything was told since the last look. */
  look(isHeld: boolean): boolean {
    if (!isHeld) this.#leave();
    else if (!this.#watch && performance.now() - this.#triedAt >= REJOIN_MS) void this.#join();
    const hasNews = this.#hasNews;
    this.#hasNews = false;
    return hasNews;
  }

  /** The recorded thread, with what is running in its last turn. */
  addTo(thread: Thread): Thread {
    const [recorded, told] = [thread.turns.at(-1), this.#told.turns.at(-1)];
    if (recorded?.state !== 'running' || recorded.id !== told?.id) return thread;
    if (this.#made?.recorded !== recorded || this.#made.told !== told)
      this.#made = { recorded, told, turn: this.#merged(recorded, told) };
    const { turn } = this.#made;
    return turn === recorded ? thread : { ...thread, turns: [...thread.turns.slice(0, -1), turn] };
  }

  #merged(recorded: Turn, told: Turn): Turn {
    const items = [...recorded.items];
    // Codex never records a message that was cut short.
    const isOpen = ({ id, state }: Item) => state === 'running' || (state !== 'interrupted' && this.#shown.has(id));
    const open = told.items.filter((item) => item.kind !== 'user' && isOpen(item));
    this.#shown = new Set();
    for (const item of open) {
      const at = items.findLastIndex((record) => isRecordOf(record, item));
      const record = items[at];
      if (record && record.state !== 'running') continue;
      this.#shown.add(item.id);
      if (!record) items.push(placed(item, items));
      else if (record.kind === 'command' && item.kind === 'command' && item.output.length > record.output.length)
        items[at] = { ...record, output: item.output };
    }
    return this.#shown.size > 0 ? { ...recorded, items } : recorded;
  }

  #hear(events: readonly ThreadEvent[]): void {
    for (const event of events) {
      const { turns, ...rest } = reduce(this.#told, [...this.#missedStart(event), event]);
      this.#told = { ...rest, turns: turns.slice(-1) };
    }
    this.#hasNews = true;
    this.#onNews();
  }

  /** Of a command that began before we joined, only the output is told. */
  #missedStart(event: ThreadEvent): ThreadEvent[] {
    const turn = this.#told.turns.at(-1);
    if (event.type !== 'delta' || event.of !== 'command' || event.turnId !== turn?.id) return [];
    if (turn.items.findLast(({ id }) => id === event.itemId)) return [];
    const item = { id: event.itemId, kind: 'command', state: 'running', command: '', output: '' } as const;
    return [{ type: 'item', turnId: turn.id, item }];
  }

  async #join(): Promise<void> {
    const { home, id = '' } = this.#subject;
    this.#watch = 'joining';
    const { ServerWatch } = await import('../../codex/rpc/server-watch.ts');
    const events = (told: ThreadEvent[]) => this.#hear(told);
    // Without the server the rollout still tells all that has ended.
    this.#watch = await ServerWatch.join(home, id, {
      events,
      lost: () => this.#leave(),
      changed() {},
      silent() {},
    }).catch(() => undefined);
    this.#triedAt = performance.now();
    if (this.#closed.aborted) this.#leave();
  }

  #leave(): void {
    const watch = this.#watch;
    if (typeof watch !== 'object') return;
    this.#watch = undefined;
    this.#told = EMPTY_THREAD;
    this.#hasNews = true;
    this.#onNews();
    watch.close();
  }
}

/** A legacy rollout keeps no id of a message, so there the text tells. */
function isRecordOf(record: Item, item: Item): boolean {
  if (record.id === item.id) return true;
  if (!isProse(record) || !isProse(item) || record.kind !== item.kind) return false;
  if (item.state !== 'running') return record.text === item.text;
  return (
    item.text !== '' && record.text.includes(item.text) && (record.completedAt ?? 0) > (item.startedAt ?? Infinity)
  );
}

/** A call from a code-mode cell goes under the latest cell, as its record will. */
function placed(item: Item, items: readonly Item[]): Item {
  if (isProse(item)) return item.joinedLate && item.state === 'running' ? { ...item, text: `…${item.text}` } : item;
  const cell =
    item.id.startsWith('exec-') && items.findLast(({ call }) => call?.name === 'exec' || call?.name === 'wait');
  return cell ? { ...item, parentId: cell.id, step: cell.step } : item;
}
