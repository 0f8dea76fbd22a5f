import type { ThreadEvent } from '../../thread/events.ts';
import type { Item, ThreadFacts, Turn } from '../../thread/model.ts';
import { awaitedBy } from './decode-call.ts';
import type { Entry, EntryOf } from './entry.ts';
import type { RolloutHead } from './files.ts';
import { isOlderThan } from './record.ts';
import { hasUnmarkedReplay } from './segments.ts';
import { idAt, type Slot, TurnDraft } from './turn-draft.ts';

/** A command can end in the background, some turns after its own. */
const OPEN_TURNS = 64;

const built = (drafts: readonly TurnDraft[]) =>
  drafts.map((draft) => draft.build()).filter((turn) => !turn.between || turn.items.length > 0);

/** Sorts a run of entries into turns. The run may start anywhere in a thread, and may be continued at any time. */
export class RolloutDecoder {
  readonly #head: RolloutHead | undefined;
  #startsMidway: boolean;
  #turns: TurnDraft[] = [];
  readonly #turnsById = new Map<string, TurnDraft>();
  readonly #slots = new Map<string, Slot>();
  #facts: ThreadFacts;
  #system: string | undefined;
  #firstSystem: string | undefined;
  #isReplay = false;

  constructor(head: RolloutHead | undefined, startsMidway: boolean) {
    this.#head = head;
    this.#startsMidway = startsMidway;
    this.#facts = { id: head?.id, cwd: head?.cwd };
  }

  /** All that has been read, as events for an empty thread. */
  events(): ThreadEvent[] {
    return [
      { type: 'facts', facts: this.#facts },
      { type: 'history', position: 'latest', turns: this.turns() },
    ];
  }

  turns(): Turn[] {
    return built(this.#turns);
  }

  /** Gives up the turns that are long over, and the output of every tool, so that a pass over any thread fits in memory. */
  drain(see?: (item: Item) => void): Turn[] {
    for (const turn of this.#turns) turn.shedOutput(see);
    const over = this.#turns.splice(0, Math.max(0, this.#turns.length - OPEN_TURNS));
    for (const turn of over) {
      this.#turnsById.delete(turn.head.id);
      turn.release();
    }
    return built(over);
  }

  /**
   * The decoder of `entries`, which end with those that this one has had. Where it can, it decodes only up to a boundary
   * and keeps the turns after that, so a page costs the same however much is loaded.
   */
  withEarlier(entries: readonly Entry[], startsMidway: boolean): RolloutDecoder {
    const front = new RolloutDecoder(this.#head, startsMidway);
    const at = this.#turns.findIndex(
      ({ boundary, marked }, index) => index > 1 && boundary && (!marked || boundary.is === 'turnStart'),
    );
    const boundary = this.#turns[at]?.boundary;
    for (const entry of entries) {
      front.add(entry);
      if (entry === boundary && this.#splice(front, at)) return this;
    }
    return front;
  }

  #splice(front: RolloutDecoder, at: number): boolean {
    const duplicate = front.#turns.at(-1);
    const dropped = new Set(this.#turns.slice(0, at));
    const isKept = (turn?: TurnDraft) => turn !== undefined && !dropped.has(turn);
    const repeatsId = [...front.#turnsById].some(([id, turn]) => turn !== duplicate && isKept(this.#turnsById.get(id)));
    const repeatsSystem = front.#system !== undefined && front.#system === this.#firstSystem;
    if (duplicate?.boundary !== this.#turns[at]?.boundary || repeatsId || repeatsSystem) return false;
    for (const [id, turn] of front.#turnsById) if (turn !== duplicate) this.#turnsById.set(id, turn);
    for (const [id, slot] of front.#slots) if (!isKept(this.#slots.get(id)?.turn)) this.#slots.set(id, slot);
    this.#turns = [...front.#turns.slice(0, -1), ...this.#turns.slice(at)];
    const { usage = front.#facts.usage, name = front.#facts.name, model } = this.#facts;
    this.#facts = { ...(model === undefined ? front.#facts : this.#facts), usage, name };
    this.#system ??= front.#system;
    this.#firstSystem = front.#firstSystem ?? this.#firstSystem;
    this.#startsMidway = front.#startsMidway;
    return true;
  }

  /** The entry at hand concerns `turn`, or with none, something that may lie before what was read. */
  #reachBack(turn?: TurnDraft): void {
    for (const later of this.#turns.slice(turn ? this.#turns.lastIndexOf(turn) + 1 : 0)) later.boundary = undefined;
  }

  add(read: Entry): void {
    if (read.turnId && hasUnmarkedReplay(this.#head))
      this.#isReplay = isOlderThan(read.turnId, this.#head?.id) ?? false;
    // A copy bears the time of the fork, and not that of what it tells.
    const entry = this.#isReplay ? { ...read, at: undefined, inherited: true } : read;
    switch (entry.is) {
      case 'turnStart':
        this.#mark(this.#begin(entry), entry);
        return;
      case 'turnEnd': {
        const turn = this.#turnOf(entry);
        const { error = turn.head.error, state, finalMessage } = entry.turn;
        turn.update({
          ...entry.turn,
          error,
          state: state === 'completed' && error && !finalMessage ? 'failed' : state,
        });
        if (finalMessage) turn.addFinalMessage(entry, finalMessage);
        return;
      }
      case 'error':
        this.#turnOf(entry).update({ error: entry.text });
        return;
      case 'rollback': {
        const standing = this.#turns.filter(({ head }) => !head.between && !head.rolledBack);
        this.#reachBack(standing[standing.length - entry.turns]);
        for (const turn of standing.slice(Math.max(0, standing.length - entry.turns)))
          turn.update({ rolledBack: true });
        return;
      }
      case 'settings': {
        const { model = this.#facts.model, cwd = this.#facts.cwd, effort } = entry;
        this.#facts = { ...this.#facts, model, effort, cwd };
        if (!entry.ofTurn) return;
        const turn = this.#turnOf(entry);
        turn.update({ model, effort });
        if (!turn.marked) turn.steps.context();
        return;
      }
      case 'name':
        if (!entry.inherited) this.#facts = { ...this.#facts, name: entry.name || undefined };
        return;
      case 'usage':
        this.#addUsage(entry);
        return;
      case 'response': {
        const turn = this.#turnOf(entry);
        turn.steps.response(entry.step);
        turn.update();
        return;
      }
      case 'call':
        this.#turnOf(entry).addCall(entry);
        return;
      case 'output': {
        const slot = this.#slots.get(entry.id ?? '');
        const awaited = awaitedBy(slot?.item.call);
        this.#reachBack(slot?.turn);
        if (awaited) this.#reachBack(this.#slots.get(awaited)?.turn);
        this.#turnOf(entry).addOutput(entry);
        return;
      }
      case 'item':
        this.#addItem(entry);
        if (entry.system)
          this.#addItem({
            ...entry,
            id: `${idAt(entry)}-system`,
            content: { kind: 'context', role: 'system', text: entry.system },
          });
        return;
      default:
        entry satisfies never;
    }
  }

  #addItem(entry: EntryOf<'item'>): void {
    const { content } = entry;
    if (content.kind === 'context' && content.role === 'system') {
      if (content.text === this.#system) return;
      this.#system = content.text;
      this.#firstSystem ??= content.text;
    }
    const duplicate = this.#slots.get(entry.id ?? '');
    if (duplicate) this.#reachBack(duplicate.turn);
    const turn = this.#turnOf(entry);
    (content.kind === 'user' && !turn.marked ? this.#beginAtPrompt(entry, turn) : turn).addItem(entry);
  }

  /** Without turn marks each prompt starts a turn, and the context just before it is for that turn. */
  #beginAtPrompt(entry: Entry, before: TurnDraft): TurnDraft {
    const context = before.takeTrailingContext();
    const turn = this.#begin(entry);
    turn.adopt(context);
    return turn;
  }

  /** Totals are cumulative and their rows repeat, so only a new total is a request. */
  #addUsage(entry: EntryOf<'usage'>): void {
    const before = this.#facts.usage?.total.total;
    const { usage } = entry;
    this.#facts = { ...this.#facts, usage };
    if (usage.total.total === before) return;
    const turn = this.#turnOf(entry);
    if (before === undefined) this.#reachBack();
    if (before === undefined && this.#startsMidway && !turn.steps.awaitsUsage) return;
    turn.steps.count(usage.last);
    turn.update();
  }

  #turnOf(entry: Entry): TurnDraft {
    const { turnId } = entry;
    const named = turnId ? this.#turnsById.get(turnId) : undefined;
    if (turnId) this.#reachBack(named);
    if (named) return named;
    const last = this.#turns.at(-1);
    const isFirst = !last && this.#startsMidway;
    const turn = last?.head.state === 'running' ? last : this.#open(entry, isFirst ? 'partial' : 'between');
    // A turn whose start was not read learns its id from the first record that names it.
    if (turnId && !turn.marked && !turn.head.between) {
      if (this.#startsMidway && this.#turnsById.size === 0) turn.update({ partial: true });
      this.#mark(turn, entry);
    }
    return turn;
  }

  #begin(entry: Entry): TurnDraft {
    const last = this.#turns.at(-1);
    const isPreamble = last && !last.marked && (last.head.between || last.head.partial) && last.holdsOnlyContext;
    if (last && !isPreamble && last.head.state === 'running') {
      // A replayed turn stops where the fork was made, which did not interrupt it.
      const wasCut = last.marked && !last.head.inherited;
      last.update({ state: last.head.error ? 'failed' : wasCut ? 'interrupted' : 'completed' });
    }
    const turn = isPreamble ? last : this.#open(entry);
    turn.boundary = entry;
    const inherited = entry.inherited || undefined;
    turn.update({
      id: idAt(entry),
      state: 'running',
      startedAt: entry.at ?? (entry.is === 'turnStart' ? entry.startedAt : undefined),
      inherited,
      between: undefined,
      partial: undefined,
    });
    return turn;
  }

  #open(entry: Entry, kind?: 'partial' | 'between'): TurnDraft {
    const turn = new TurnDraft(
      { id: idAt(entry), state: 'running', inherited: entry.inherited || undefined },
      this.#slots,
    );
    if (kind) turn.update({ [kind]: true });
    this.#turns.push(turn);
    return turn;
  }

  #mark(turn: TurnDraft, { turnId, inherited }: Entry): void {
    turn.marked = true;
    if (inherited) turn.update({ inherited });
    if (!turnId) return;
    if (!this.#turnsById.has(turnId)) turn.update({ id: turnId });
    this.#turnsById.set(turnId, turn);
  }
}
