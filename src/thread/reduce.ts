import { isRemark, type ThreadEvent } from './events.ts';
import { type Item, isProse, type Thread, type Turn } from './model.ts';

/** A running command keeps this much of its newest output. The finished item brings what the engine kept. */
const LIVE_OUTPUT_LIMIT = 64 * 1024;

type OpenTurn = Omit<Turn, 'items'> & { items: Item[] };

/** Applies events to a thread and leaves the original untouched. A batch copies each list once, however long it is. */
export function reduce(thread: Thread, events: Iterable<ThreadEvent>): Thread {
  const draft = new Draft(thread);
  for (const event of events) draft.apply(event);
  return draft.thread;
}

class Draft {
  thread: Thread;
  /** What this batch has already copied, and may therefore change in place. */
  readonly #owned = new Set<object>();

  constructor(thread: Thread) {
    this.thread = thread;
  }

  apply(event: ThreadEvent): void {
    const { thread } = this;
    switch (event.type) {
      case 'facts':
        this.thread = { ...thread, ...event.facts };
        return;
      case 'history': {
        const replaced = new Set(thread.turns.length > 0 ? event.turns.map((turn) => turn.id) : []);
        const kept = thread.turns.filter((turn) => !replaced.has(turn.id));
        const turns = event.position === 'earlier' ? [...event.turns, ...kept] : [...kept, ...event.turns];
        this.thread = { ...thread, turns };
        return;
      }
      case 'turn': {
        const turn = Object.assign(this.#turn(event.turn.id), defined(event.turn));
        if (turn.state !== 'running') this.#endTurn(turn);
        return;
      }
      case 'item':
        putItem(this.#turn(event.turnId).items, event.item, event.after);
        return;
      case 'itemNews':
        this.#addNews(event);
        return;
      case 'patched':
        Object.assign(this.#turn(event.turnId), { patched: event.patched });
        return;
      case 'delay':
        this.thread = { ...thread, delays: defined({ ...thread.delays, [event.key]: event.text }) };
        return;
      case 'delta':
        addDelta(this.#turn(event.turnId), event);
        return;
      case 'streamBroke':
        cutShort(this.#turn(event.turnId).items, isProse);
        return;
      case 'serverLost':
        for (const { id, state, items } of thread.turns) {
          if (state === 'running') Object.assign(this.#turn(id), { state: 'interrupted' });
          if (items.some((item) => item.state === 'running')) cutShort(this.#turn(id).items, () => true);
        }
        this.thread = { ...this.thread, approvals: [], delays: undefined };
        return;
      case 'remark': {
        const isSaid = (item: Item) => 'text' in item && 'text' in event.content && item.text === event.content.text;
        const isNews = (turn: Turn) => turn.id === event.turnId && !turn.items.some(isSaid);
        if (event.isStanding && !thread.turns.findLast(isNews)) return;
        const { items } = this.#turn(event.turnId);
        items.push({ ...event.content, id: `remark-${items.length}`, state: 'completed', startedAt: event.at });
        return;
      }
      case 'approvalAsked':
        if (thread.approvals.some(({ id }) => id === event.approval.id)) return;
        this.thread = { ...thread, approvals: [...thread.approvals, event.approval] };
        return;
      case 'approvalResolved':
        this.thread = { ...thread, approvals: thread.approvals.filter(({ id }) => id !== event.id) };
        return;
      case 'warning':
        if (event.isStanding && thread.warnings.includes(event.text)) return;
        this.thread = { ...thread, warnings: [...thread.warnings, event.text] };
        if (event.isStanding)
          this.thread = { ...this.thread, standingWarnings: [...(thread.standingWarnings ?? []), event.text] };
        return;
      default:
        event satisfies never;
    }
  }

  /** A turn that may be changed. One that we have not heard of is running: we joined after its start. */
  #turn(id: string): OpenTurn {
    if (!this.#owned.has(this.thread.turns)) {
      this.thread = { ...this.thread, turns: [...this.thread.turns] };
      this.#owned.add(this.thread.turns);
    }
    const turns = this.thread.turns as Turn[];
    const index = turns.findLastIndex((turn) => turn.id === id);
    const found = turns[index] ?? { id, state: 'running', items: [] };
    if (this.#owned.has(found)) return found as OpenTurn;
    const turn = { ...found, items: [...found.items] };
    turns[index < 0 ? turns.length : index] = turn;
    this.#owned.add(turn);
    return turn;
  }

  /** A command may be from an earlier turn. A subagent's item is in none. */
  #addNews(news: ThreadEvent & { type: 'itemNews' }): void {
    const isIt = ({ id }: Item) => id === news.itemId;
    const turn = this.thread.turns.findLast(({ items }) => items.some(isIt));
    const item = turn?.items.findLast(isIt);
    if (!turn || !item) return;
    const { type, itemId, at, ...fields } = news;
    const { items } = this.#turn(turn.id);
    items[items.lastIndexOf(item)] = {
      ...item,
      ...('input' in fields ? { inputs: [...(item.inputs ?? []).filter(Boolean), fields.input] } : fields),
    };
  }

  /** The engine never completes what a turn's end cuts short, except a command, which may run on in the background. */
  #endTurn(turn: OpenTurn): void {
    const { approvals, id } = this.thread;
    const neverRan = new Set(approvals.map((approval) => approval.itemId));
    cutShort(turn.items, (item) => item.kind !== 'command' || neverRan.has(item.id));
    if (this.thread.delays) this.thread = { ...this.thread, delays: undefined };
    // A review also announces its reviewer's turn, which gets no item and no end.
    const last = this.thread.turns.at(-1);
    if (last?.state === 'running' && last.items.length === 0 && turn.items[0]?.kind === 'notice')
      this.thread = { ...this.thread, turns: this.thread.turns.slice(0, -1) };
    if (approvals.length > 0) {
      this.thread = { ...this.thread, approvals: approvals.filter((approval) => approval.threadId !== id) };
    }
  }
}

function defined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

/** Prose keeps the place where it began. Anything else takes the place where it ends, as it does in a rollout. */
function putItem(items: Item[], item: Item, after?: string): void {
  const index = items.findLastIndex(({ id }) => id === item.id);
  const before = items[index];
  if (before) {
    const { startedAt, decision, inputs } = before;
    items[index] = { ...item, ...defined({ startedAt: item.startedAt ?? startedAt, decision, inputs }) };
    const ends = before.state === 'running' && item.state !== 'running';
    if (ends && !isProse(item) && item.kind !== 'user') items.push(...items.splice(index, 1));
    return;
  }
  const anchor =
    after === undefined
      ? items.length
      : Math.max(
          0,
          items.findLastIndex(({ id }) => id === after),
        );
  const next = items.findIndex((one, at) => at > anchor && !isRemark(one));
  items.splice(next < 0 ? items.length : next, 0, item);
}

function addDelta({ items, state }: OpenTurn, { itemId, of, text }: ThreadEvent & { type: 'delta' }): void {
  const index = items.findLastIndex(({ id }) => id === itemId);
  const item = items[index];
  if (!item) {
    if (of !== 'command' && state === 'running') {
      items.push({ id: itemId, kind: of, state: 'running', text, joinedLate: true });
    }
  } else if (item.state === 'running') {
    if (isProse(item))
      items[index] =
        item.afterGap === undefined ? { ...item, text: item.text + text } : { ...item, afterGap: item.afterGap + text };
    if (item.kind === 'command') items[index] = { ...item, output: (item.output + text).slice(-LIVE_OUTPUT_LIMIT) };
  }
}

function cutShort(items: Item[], applies: (item: Item) => boolean): void {
  for (const [index, item] of items.entries()) {
    if (item.state !== 'running' || !applies(item)) continue;
    // Codex records no cut text, so the gap in it will never be filled.
    const rest = isProse(item) && item.afterGap && { text: `${item.text}\n\n…${item.afterGap}`, afterGap: undefined };
    items[index] = { ...item, ...rest, state: 'interrupted' } as Item;
  }
}
