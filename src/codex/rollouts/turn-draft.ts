import type { Item, ItemContent, Turn } from '../../thread/model.ts';
import { answered, awaitedBy, endIn, runningIn } from './decode-call.ts';
import type { Entry, EntryOf, Form } from './entry.ts';
import { isInjected, typedText } from './messages.ts';
import { Steps } from './steps.ts';

/** An item, and the forms in which it has been seen. */
export interface Slot {
  item: Item;
  readonly forms: Set<Form>;
  readonly turn: TurnDraft;
}

/** The kinds whose two records may share no id. */
const RECORDED_TWICE = new Set(['user', 'assistant', 'reasoning', 'search', 'compaction']);
const DUPLICATE_REACH = 32;

/** The items of one turn, built from its entries so that what was recorded twice appears once. */
export class TurnDraft {
  head: Omit<Turn, 'items'>;
  /** It has, or belongs to a version that has, records for a turn's start and end. */
  marked = false;
  /** The entry that began it, as long as no entry from there on has reached back to an earlier turn. */
  boundary: Entry | undefined;
  readonly steps = new Steps();
  readonly #slots: Slot[] = [];
  /** The processes and cells that it left running, which are in `#byId` under these names. */
  readonly #left: string[] = [];
  /** Shared by all turns, since a command can end after its turn has. */
  readonly #byId: Map<string, Slot>;
  #cell: Slot | undefined;
  #shed = 0;
  #built: { head: object; turn: Turn } | undefined;

  constructor(head: Omit<Turn, 'items'>, byId: Map<string, Slot>) {
    this.head = head;
    this.#byId = byId;
  }

  get holdsOnlyContext(): boolean {
    return this.#slots.every(({ item }) => item.kind === 'context');
  }

  /** The same object for as long as nothing changes. */
  build(): Turn {
    if (this.#built?.head === this.head) return this.#built.turn;
    const { head } = this;
    const last = this.#slots.findLast(({ item }) => item.kind !== 'context' && item.kind !== 'unknown')?.item;
    const answer = !this.marked && last?.kind === 'assistant' ? last.text : undefined;
    const state = head.state === 'running' && (head.between || answer !== undefined) ? 'completed' : head.state;
    const items = this.#slots.map(
      ({ item }): Item => (item.state === 'running' && state !== 'running' ? { ...item, state: 'interrupted' } : item),
    );
    const turn = { ...head, state, items, steps: [...this.steps.list], finalMessage: head.finalMessage ?? answer };
    this.#built = { head, turn };
    return turn;
  }

  update(fields: Partial<Omit<Turn, 'items'>> = {}): void {
    this.head = { ...this.head, ...fields };
  }

  /** Forgets what the tools have answered since the last time. */
  shedOutput(see?: (item: Item) => void): void {
    for (const slot of this.#slots.slice(
      Math.max(0, this.#shed - DUPLICATE_REACH),
      this.#shed === this.#slots.length ? 0 : undefined,
    )) {
      const { item } = slot;
      if (!item.call?.output && !('output' in item && item.output)) continue;
      see?.(item);
      const call = item.call?.output ? { ...item.call, output: '' } : item.call;
      slot.item = 'output' in item ? { ...item, call, output: '' } : { ...item, call };
      this.update();
    }
    this.#shed = this.#slots.length;
  }

  /** No later record can add to its items. */
  release(): void {
    for (const id of [...this.#slots.map(({ item }) => item.id), ...this.#left])
      if (this.#byId.get(id)?.turn === this) this.#byId.delete(id);
  }

  takeTrailingContext(): Slot[] {
    this.update();
    return this.#slots.splice(this.#slots.findLastIndex(({ item }) => item.kind !== 'context') + 1);
  }

  adopt(slots: readonly Slot[]): void {
    for (const slot of slots) this.#slots.push({ ...slot, turn: this });
  }

  addCall(entry: EntryOf<'call'>): void {
    const { name, input, content } = entry;
    const startedAt = this.steps.isWrittenLate ? undefined : entry.at;
    const call = { id: entry.id ?? '', name, input };
    const slot = this.#push(entry, 'model', content, { state: 'running', call, step: this.steps.current(), startedAt });
    if (name === 'exec' || (name === 'wait' && this.#cell)) this.#cell = slot;
  }

  addOutput(entry: EntryOf<'output'>): void {
    this.steps.input();
    const { id = '', output, at } = entry;
    const slot =
      this.#byId.get(id) ?? this.#push(entry, 'model', { kind: 'tool', name: 'tool', input: '', output }, {});
    const { item, forms } = slot;
    const call = { ...item.call, id, output };
    const awaited = awaitedBy(call);
    if (awaited) this.#endAwaited(awaited, output);
    // The engine's own record of the result says more than the text that the model was given.
    if (forms.has('event') || forms.has('item')) {
      revise(slot, entry, 'model', { call: { resultPlace: 0, ...call } });
      return;
    }
    const { content, state, durationMs } = answered(item, output);
    const running = call.name !== undefined && !awaited && runningIn(output);
    if (running) {
      this.#byId.set(running, slot);
      this.#left.push(running);
    }
    const end = running ? ({ state: 'running', yielded: true } as const) : { state, durationMs, completedAt: at };
    revise(slot, entry, 'model', { ...content, call, ...end });
  }

  /** Of a cell, and in older versions of a command, the end is told only to the call that waits for it, and not its time. */
  #endAwaited(awaited: string, output: string): void {
    const slot = this.#byId.get(awaited);
    const end = slot?.item.yielded && endIn(output);
    if (!slot || !end) return;
    slot.item = { ...slot.item, ...end, yielded: undefined };
    slot.turn.update();
  }

  addItem(entry: EntryOf<'item'>): void {
    if (entry.form === 'item') this.update({ itemised: true });
    const duplicate = this.#duplicateOf(entry);
    if (duplicate) this.#merge(duplicate, entry);
    else if (entry.content.kind !== 'context' || !this.#isEchoOfPrompt(entry.content)) this.#addNew(entry);
  }

  #addNew(entry: EntryOf<'item'>): void {
    const { content, form, state = 'completed', startedAt, durationMs } = entry;
    const completedAt = entry.completedAt ?? entry.at;
    const mirror = this.#takeMirror(content);
    if (content.kind === 'user') this.steps.input();
    const cell = this.#cell?.item;
    const isNested =
      entry.id?.startsWith('exec-') ||
      (cell?.state === 'running' && !cell.yielded && isTool(content) && form !== 'model');
    const parent = isNested ? cell : undefined;
    const isModels = ['assistant', 'reasoning', 'proposal', 'search'].includes(content.kind);
    const step = parent ? parent.step : isModels ? this.steps.current() : mirror?.step;
    const slot = this.#push(entry, form, content, {
      state,
      startedAt,
      completedAt,
      durationMs,
      step,
      parentId: parent?.id,
    });
    if (!mirror) return;
    slot.forms.add('model');
    const places = [...(mirror.places ?? []), entry.place];
    slot.item = { ...slot.item, places, pictures: slot.item.pictures ?? mirror.pictures };
  }

  /** An answer that is recorded nowhere but in its turn's end. */
  addFinalMessage(entry: Entry, text: string): void {
    if (this.#slots.some(({ item }) => item.kind === 'assistant')) return;
    this.#push(entry, 'event', { kind: 'assistant', text }, { completedAt: entry.at });
  }

  #push(entry: Entry, form: Form, content: ItemContent, fields: Partial<Item>): Slot {
    const { place, pictures, clipped } = entry;
    const given = 'id' in entry ? entry.id : undefined;
    // Some providers use one id again and again.
    const id = given && this.#byId.get(given)?.turn !== this ? given : idAt(entry);
    const item = { ...content, id, state: 'completed', places: [place], pictures, clipped, ...fields } as Item;
    const slot = { item, forms: new Set([form]), turn: this };
    this.#slots.push(slot);
    if (given) this.#byId.set(given, slot);
    this.update();
    return slot;
  }

  #duplicateOf({ id, form, content }: EntryOf<'item'>): Slot | undefined {
    const named = id ? this.#byId.get(id) : undefined;
    const isSame = named && (named.item.call || (named.turn === this && named.item.kind === content.kind));
    if (isSame && (!named.forms.has(form) || content.kind === 'command')) return named;
    if (!RECORDED_TWICE.has(content.kind)) return undefined;
    const recent = this.#slots.slice(content.kind === 'user' ? -1 : -DUPLICATE_REACH);
    const since = recent.slice(
      Math.max(
        0,
        recent.findLastIndex(({ item }) => item.kind === 'user'),
      ),
    );
    const text = textOf(content);
    return since.find(({ item, forms }) => {
      if (item.kind !== content.kind || forms.has(form)) return false;
      if (textOf(item) === text) return true;
      // An event holds one part of a reasoning summary, or an answer without the markup that was meant for Codex.
      const [whole, part] = form === 'model' ? [text, textOf(item)] : [textOf(item), text];
      return item.step === this.steps.list.length - 1 && part !== '' && whole.includes(part);
    });
  }

  #merge(duplicate: Slot, entry: EntryOf<'item'>): void {
    const { content, form } = entry;
    const { item } = duplicate;
    if (form !== 'model') {
      const { state, startedAt = item.startedAt, completedAt = entry.at, durationMs } = entry;
      const call = item.call && { ...item.call, resultPlace: item.places?.length };
      const end = { state, completedAt, durationMs, yielded: undefined };
      revise(duplicate, entry, form, { ...content, ...end, startedAt, call });
      return;
    }
    const isFuller = content.kind !== 'assistant' || squeezed(content.text) === squeezed(textOf(item));
    revise(duplicate, entry, form, isFuller && content.kind !== 'search' ? content : {});
    if (content.kind !== 'reasoning') return;
    for (let at = this.#slots.length - 1; this.#slots[at] !== duplicate && at >= 0; at--) {
      const { item: part, forms } = this.#slots[at] as Slot;
      if (part.kind === 'reasoning' && !forms.has('model') && content.text.includes(part.text))
        this.#slots.splice(at, 1);
    }
  }

  /** The model's copy of a prompt or a summary comes just before it, and passes for something else until then. */
  #takeMirror(content: ItemContent): Item | undefined {
    const { item, forms } = this.#slots.at(-1) ?? {};
    const isPrompt =
      content.kind === 'user' &&
      item?.kind === 'context' &&
      item.role === 'user' &&
      (!isInjected(item.text) || item.text === content.text);
    const isSummary =
      content.kind === 'compaction' &&
      item?.kind === 'assistant' &&
      forms?.size === 1 &&
      forms.has('model') &&
      content.summary?.includes(item.text.trim());
    return isPrompt || isSummary ? this.#slots.pop()?.item : undefined;
  }

  #isEchoOfPrompt({ role, text }: ItemContent & { kind: 'context' }): boolean {
    const last = this.#slots.at(-1);
    if (role !== 'user' || last?.item.kind !== 'user' || last.forms.has('model')) return false;
    if (last.item.text !== typedText(text)) return false;
    last.forms.add('model');
    return true;
  }
}

/** An id for what has none. It stays the same when the file is archived or compressed. */
export const idAt = ({ place }: Entry) =>
  `${/([^/]{0,12})\.jsonl(\.zst)?$/.exec(place.path)?.[1] ?? ''}@${place.offset}`;

function revise(slot: Slot, { place, pictures, clipped }: Entry, form: Form, fields: Partial<Item>): void {
  const { item } = slot;
  const places = [...(item.places ?? []), place];
  slot.item = {
    ...item,
    ...fields,
    places,
    pictures: item.pictures ?? pictures,
    clipped: item.clipped || clipped,
  } as Item;
  slot.forms.add(form);
  slot.turn.update();
}

const isTool = ({ kind }: ItemContent) => ['command', 'patch', 'tool', 'search', 'image'].includes(kind);
const textOf = (content: ItemContent) =>
  'text' in content ? content.text : content.kind === 'search' ? content.query : '';
const squeezed = (text: string) => text.replace(/\s+/g, '');
