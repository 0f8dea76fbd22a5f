import type { Item, Place, Thread, Turn } from '../thread/model.ts';
import { isCell } from './cell.ts';
import type { Section, TrajectoryRecord } from './model.ts';
import { durationOf, recordOf, withCalls } from './record.ts';
import { sharedHead } from './shared-head.ts';
import { sumTokens } from './stats.ts';

/** How many turns and model requests lie before some point of a thread. */
export interface Before {
  readonly turns: number;
  readonly requests: number;
}

export const NOTHING_BEFORE: Before = { turns: 0, requests: 0 };

export const past = ({ turns, requests }: Before, { between, steps }: Turn): Before => ({
  turns: turns + (between ? 0 : 1),
  requests: requests + (steps?.length ?? 0),
});

export interface ProjectOptions {
  /** Somebody may still finish a running turn. */
  readonly live?: boolean;
  /** What lies before the first turn that is whole. Without it nothing is numbered. */
  readonly before?: Before;
  /** The times at which a turn's stream was tried again, by its id. */
  readonly retries?: ReadonlyMap<string, readonly number[]>;
}

/** The sections of a thread that is loaded from its start. */
export const project = (thread: Pick<Thread, 'turns'>, live = true): Section[] =>
  new Projector().sections(thread, { live, before: NOTHING_BEFORE });

interface Made {
  readonly key: string;
  readonly section: Section;
}

const placeKey = ({ path, offset }: Place) => `${offset}:${path}`;

/** Projects one thread again and again. What has not changed keeps its identity, and a record keeps its id. */
export class Projector {
  readonly #made = new WeakMap<Turn, Made>();
  readonly #records = new WeakMap<Item, TrajectoryRecord>();
  /** The section of each record id, since some providers use one id again and again. */
  readonly #owners = new Map<string, string>();
  /** What was shown of a turn while its start was not loaded. Its ids stand when the decoder learns better ones. */
  readonly #shown = new Map<string, TrajectoryRecord>();
  /** Where such a turn proves to be several, the one with its last record keeps its id. */
  readonly #lastShown = new WeakSet<TrajectoryRecord>();

  /** The last pass, and how far it had come before each of its turns and after the last. */
  #last: { turns: readonly Turn[]; options: ProjectOptions; sections: Section[]; marks: Mark[] } | undefined;

  /** It starts at the first turn that has changed. */
  sections({ turns }: Pick<Thread, 'turns'>, options: ProjectOptions): Section[] {
    const { live, before, retries } = options;
    const [first] = turns;
    const last = this.#last && isSameSetting(this.#last.options, options) ? this.#last : undefined;
    const kept = last ? sharedHead(turns, last.turns) : 0;
    const marks = last && kept > 0 ? last.marks : [];
    let { number, requests, length } = marks[kept] ?? {
      number: before && before.turns - (first?.partial ? 1 : 0),
      requests: before && before.requests - (first?.partial ? (first.steps?.length ?? 0) : 0),
      length: 0,
    };
    marks.length = kept;
    const sections = last?.sections.slice(0, length) ?? [];
    const used = new Set<string>();
    const hasTurn = (id: string) => turns.some((turn) => turn.id === id);
    for (const turn of turns.slice(kept)) {
      marks.push({ number, requests, length: sections.length });
      if (number !== undefined && !turn.between) number++;
      const unfinished = turn.state === 'running' && !live;
      const retried = retries?.get(turn.id) ?? [];
      const key = `${number}/${requests}/${unfinished}/${retried.length}`;
      let made = this.#made.get(turn);
      if (made?.key !== key || (made.section.id !== turn.id && hasTurn(made.section.id))) {
        made = { key, section: this.#section(turn, { number, requests, unfinished, retried, hasTurn, used }) };
        this.#made.set(turn, made);
      }
      if (!turn.partial || turn.items.length > 0) sections.push(made.section);
      if (requests !== undefined) requests += turn.steps?.length ?? 0;
    }
    marks.push({ number, requests, length: sections.length });
    this.#last = { turns, options, sections, marks };
    return sections;
  }

  #section(turn: Turn, { number, requests, unfinished, retried, hasTurn, used }: Setting): Section {
    const shown = turn.items.map((item) => this.#shownAs(item));
    const oldId = shown.findLast((record) => record && this.#lastShown.has(record))?.sectionId;
    // A late record can lend a partial turn the id of an earlier one, which takes it back once it is loaded.
    const id = oldId === undefined || hasTurn(oldId) ? turn.id : oldId;
    const reserved = new Set(shown.map((record) => record?.id));
    const ids = new Map<string, string>();
    const calls = new Map<string, Item[]>();
    for (const item of turn.items)
      if (item.parentId) calls.get(item.parentId)?.push(item);
      else if (isCell(item)) calls.set(item.id, []);
    const records = turn.items.map((item, index) => {
      const isFree = (name: string) => !used.has(name) && (this.#owners.get(name) ?? id) === id;
      const known = this.#records.get(item);
      let name = shown[index]?.id ?? known?.id ?? item.id;
      const keepsName = shown[index] !== undefined && !used.has(name);
      for (let copy = 2; !keepsName && (!isFree(name) || reserved.has(name)); copy++) {
        name = `${item.id}~${copy === 2 ? (item.places?.[0]?.offset ?? id) : copy}`;
      }
      const parentId = item.parentId && ids.get(item.parentId);
      const plain =
        known?.id === name && known.sectionId === id ? known : recordOf(item, { id: name, sectionId: id, parentId });
      const own = calls.get(item.id);
      const record = own ? withCalls(plain, own) : plain;
      used.add(name);
      ids.set(item.id, name);
      this.#owners.set(name, id);
      this.#records.set(item, record);
      const place = item.places?.at(-1);
      if (turn.partial && place) this.#shown.set(placeKey(place), record);
      return unfinished && record.state === 'running' ? { ...record, state: 'interrupted' as const } : record;
    });
    const last = records.at(-1);
    if (turn.partial && last) this.#lastShown.add(this.#records.get(last.item) ?? last);
    const steps = turn.steps ?? [];
    return {
      id,
      between: turn.between ?? false,
      number: turn.between || !number ? undefined : number,
      state: unfinished ? 'interrupted' : turn.state,
      unfinished: unfinished || undefined,
      error: turn.error,
      model: turn.model,
      startedAt: turn.startedAt,
      durationMs: durationOf(turn),
      timeToFirstTokenMs: turn.timeToFirstTokenMs,
      tokens: sumTokens(steps.map(({ tokens }) => tokens)),
      inherited: turn.inherited,
      rolledBack: turn.rolledBack,
      partial: turn.partial,
      retries: retried.length || records.filter((record) => record.retried).length || undefined,
      requests: steps.map(({ tokens, model = turn.model, completedAt }, index) => ({
        step: index + 1,
        number: requests === undefined ? undefined : requests + index + 1,
        model,
        tokens,
        completedAt,
      })),
      records: markRetried(records, retried),
    };
  }

  #shownAs(item: Item): TrajectoryRecord | undefined {
    if (this.#shown.size === 0) return undefined;
    const records = item.places?.map((place) => this.#shown.get(placeKey(place)));
    // A compaction and the system prompt after it share one line.
    return records?.find((record) => record && (record.kind === 'system') === isSystem(item));
  }
}

interface Mark {
  readonly number?: number;
  readonly requests?: number;
  readonly length: number;
}

const isSameSetting = (a: ProjectOptions, b: ProjectOptions) =>
  a.live === b.live &&
  a.retries === b.retries &&
  a.before?.turns === b.before?.turns &&
  a.before?.requests === b.before?.requests;

interface Setting {
  readonly number?: number;
  readonly requests?: number;
  readonly unfinished: boolean;
  readonly retried: readonly number[];
  readonly hasTurn: (id: string) => boolean;
  /** The record ids given out in this pass. */
  readonly used: Set<string>;
}

const isSystem = (item: Item) => item.kind === 'context' && item.role === 'system';

/** A retry belongs to the first thing that the model wrote after it. */
function markRetried(records: TrajectoryRecord[], times: readonly number[]): TrajectoryRecord[] {
  for (const at of times) {
    const index = records.findIndex((each) => each.step && (each.startedAt ?? each.completedAt ?? -1) >= at);
    const record = records[index];
    if (record) records[index] = { ...record, retried: true };
  }
  return records;
}
