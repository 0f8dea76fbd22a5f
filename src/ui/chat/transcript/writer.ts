import { macrosAfter } from '../../../markdown/thread-macros.ts';
import { type Macros, NO_MACROS } from '../../../math/macros.ts';
import {
  type Approval,
  type Item,
  type ItemOf,
  isProse,
  type ProseKind,
  type Thread,
  type Turn,
} from '../../../thread/model.ts';
import { isLeftRunning, looksAt } from '../../../thread/outcome.ts';
import { ProseBlock, StillBlock } from './blocks.ts';
import type { CallNumbers } from './call-numbers.ts';
import { closingRows, cutShortRows } from './closing-rows.ts';
import { type Exploring, exploredRows } from './explored-rows.ts';
import { itemRows, noticeRows, type StillItem } from './item-rows.ts';
import { fullFileRows, patchRows } from './patch-rows.ts';
import { openPlan, planRows } from './plan-rows.ts';
import { subjectRows } from './subject-rows.ts';
import { type Entry, type Running, still, type Transcript } from './transcript.ts';
import type { View } from './view.ts';

/** What has been told of one turn. */
interface Told {
  turn?: Turn;
  ended: boolean;
  readonly items: Set<string>;
  readonly cut: Set<string>;
  readonly streaming: Map<string, { item: ItemOf<ProseKind> }>;
  /** The items whose definitions have been taken in. */
  readonly defined: Set<string>;
  /** Those of the told turns up to here. They are kept by turn, so that they go with one that is taken back. */
  macros: Macros;
  /** The steps of the last plan that was printed as done. */
  donePlan?: string;
}

type Draw = (view: View) => string[];

const NOTHING: Draw = () => [];
/** At a glance, calls that follow one another have no blank row between them. */
const CALLS = 'calls';

/** What has one form at a glance and another in the full transcript. */
const either =
  (compact: Draw, full: Draw, run?: string): Entry =>
  (view) =>
    view.isFull ? new StillBlock(full, view, run === CALLS ? undefined : run) : new StillBlock(compact, view, run);

/**
 * Follows a thread and adds what is new to the transcript: prose when it starts, since it streams, and anything else
 * when it ends. A tool that runs on therefore never holds back what comes after it. The entries serve both forms of the
 * transcript, so that it can be printed anew in the other.
 */
export class TranscriptWriter {
  readonly #transcript: Transcript;
  readonly #told = new Map<string, Told>();
  /** The places in the transcript of each request. One that is asked again after a lost link is the same request. */
  readonly #requests = new Map<string, number[]>();
  readonly #previewed = new Set<string>();
  readonly #calls: CallNumbers;
  readonly #warned: Set<string>;
  #warnings = 0;
  #earlierMacros: Macros | undefined;
  #turnsAbove = 0;
  #asked = new Set<string | undefined>();
  #running: StillItem[] = [];
  /** The latest run of reads and searches. It is printed when something else follows. */
  #exploring: Exploring[] = [];

  /** `warned` holds the standing warnings that this window has shown. */
  constructor(transcript: Transcript, calls: CallNumbers, warned = new Set<string>()) {
    this.#warned = warned;
    this.#calls = calls;
    this.#transcript = transcript;
  }

  follow(thread: Thread): void {
    for (const warning of thread.warnings.slice(this.#warnings)) {
      if (!this.#warned.has(warning)) this.#transcript.add(still(({ width }) => noticeRows('warning', warning, width)));
      if (thread.standingWarnings?.includes(warning)) this.#warned.add(warning);
    }
    this.#warnings = thread.warnings.length;
    this.#earlierMacros ??= thread.earlierMacros;
    // Turns that are loaded later, as for an export, have no place above those that are printed.
    const firstTold = thread.turns.findIndex(({ id }) => this.#told.has(id));
    if (firstTold > this.#turnsAbove && !thread.earlierMacros) {
      const items = thread.turns.slice(0, firstTold).flatMap((turn) => turn.items);
      this.#earlierMacros = macrosAfter(items, this.#earlierMacros);
      this.#turnsAbove = firstTold;
    }
    let macros = NO_MACROS;
    for (const turn of thread.turns.slice(Math.max(0, firstTold))) {
      const told: Told = this.#told.get(turn.id) ?? {
        ended: false,
        items: new Set(),
        cut: new Set(),
        defined: new Set(),
        macros,
        streaming: new Map(),
      };
      this.#told.set(turn.id, told);
      if (told.turn !== turn) this.#followTurn(turn, told);
      macros = told.macros;
    }
    // The others are printed when their turn comes, so that each stands right above its question.
    if (thread.approvals[0]) this.#preview(thread.approvals[0]);
    this.#asked = new Set(thread.approvals.map(({ itemId }) => itemId));
  }

  placesOf(approval: Approval): readonly number[] | undefined {
    return this.#requests.get(this.#keyOf(approval));
  }

  /** Ends the prose that is still streaming, which would otherwise hold back the transcript for good. */
  stop(): void {
    this.#endExploring();
    for (const { streaming } of this.#told.values()) {
      for (const source of streaming.values()) source.item = { ...source.item, state: 'interrupted' };
    }
  }

  /** What belongs under the transcript for now. Without `isKnown`, nobody knows whether the tools still run. */
  running(view: View, isKnown: boolean): Running {
    const items = isKnown ? this.#running.filter(({ id }) => !this.#asked.has(id)) : [];
    if (view.isFull) return { rows: items.flatMap((item) => ['', ...itemRows(item, view)]).slice(1) };
    const looking = items.flatMap((item) => exploringOf(item) ?? []);
    const exploring = [...this.#exploring, ...looking];
    const others = items.filter((item) => !looking.some((one) => one.item === item));
    const rows = [
      ...(exploring.length > 0 ? exploredRows(exploring, view) : []),
      ...others.flatMap((item) => itemRows(item, view)),
    ];
    return { rows, run: CALLS };
  }

  #followTurn(turn: Turn, told: Told): void {
    const before = new Set(told.turn?.items);
    this.#running = this.#running.filter((item) => !before.has(item));
    told.turn = turn;
    for (const item of turn.items) {
      if (item.kind === 'context') continue;
      this.#calls.numberOf(item);
      if (isProse(item)) this.#followProse(item, told);
      else if (item.state === 'running') this.#running.push(item as StillItem);
      else if (!told.items.has(tellingOf(item))) this.#tell(item as StillItem, told);
      if (item.state === 'running' || told.defined.has(item.id)) continue;
      told.defined.add(item.id);
      told.macros = macrosAfter([item], told.macros);
    }
    if (turn.state === 'running') {
      told.ended = false;
      return;
    }
    this.#endExploring();
    if (told.ended) return;
    // A rollout's turn lacks the prose that was cut short, which would stream for good.
    for (const source of told.streaming.values()) source.item = { ...source.item, state: 'interrupted' };
    told.streaming.clear();
    told.ended = true;
    const plan = openPlan(turn);
    if (plan) this.#add(either(({ width }) => planRows(plan, width), NOTHING));
    this.#add(still((view) => closingRows(turn, view, this.#calls)));
    this.#add(still(({ width }) => cutShortRows(turn, width)));
  }

  #followProse(item: ItemOf<ProseKind>, told: Told): void {
    const source = told.streaming.get(item.id) ?? { item };
    source.item = item;
    if (item.state === 'running') told.streaming.set(item.id, source);
    else told.streaming.delete(item.id);
    // Where only the link broke, prose that seemed cut short goes on, and is told again from its start.
    if (item.state === 'interrupted') told.cut.add(item.id);
    else if (told.cut.delete(item.id)) told.items.delete(item.id);
    if (told.items.has(item.id)) return;
    told.items.add(item.id);
    const macros = this.#earlierMacros ? { ...this.#earlierMacros, ...told.macros } : told.macros;
    const entry: Entry = (view) => new ProseBlock(source, view, macros);
    if (item.kind === 'reasoning') this.#transcript.add((view) => (view.isFull ? entry : still(NOTHING))(view));
    else this.#add(entry);
  }

  #tell(item: StillItem, told: Told): void {
    told.items.add(tellingOf(item));
    const number = this.#calls.numberOf(item);
    const draw: Draw = (view) => itemRows(item, view, number);
    const exploring = exploringOf(item, number);
    if (exploring) {
      this.#exploring.push(exploring);
      this.#transcript.add(either(NOTHING, draw));
    } else if (item.kind === 'plan') this.#tellPlan(item, told, draw);
    else if (item.kind === 'patch') this.#tellPatch(item, number);
    else this.#add(either(draw, draw, number ? CALLS : undefined));
  }

  /** At a glance, a plan is printed when its last step is done, or else when its turn ends. */
  #tellPlan(plan: ItemOf<'plan'>, told: Told, draw: Draw): void {
    if (plan.state !== 'completed') return;
    const steps = plan.steps.map(({ text }) => text).join('\n');
    const isNews = plan.steps.every(({ status }) => status === 'completed') && steps !== '' && steps !== told.donePlan;
    if (isNews) {
      told.donePlan = steps;
      this.#add(still(draw));
    } else this.#transcript.add(either(NOTHING, draw));
  }

  /** Each file is an entry of its own, so that keys get in between. */
  #tellPatch(patch: ItemOf<'patch'>, number: number | undefined): void {
    const isKnown = this.#previewed.has(patch.id) || patch.decision !== undefined;
    this.#add(
      either((view) => patchRows(patch, view, number, isKnown), NOTHING, patch.changes.length > 1 ? undefined : CALLS),
    );
    for (const change of patch.changes)
      this.#add(either(NOTHING, (view) => fullFileRows(patch, change, view, number, isKnown), patch.id));
  }

  /** What is to be approved goes to the scrollback whole, however long, so nobody approves what they could not read. */
  #preview(approval: Approval): void {
    if (this.placesOf(approval)) return;
    const { subject, itemId = '' } = approval;
    const key = this.#keyOf(approval);
    this.#previewed.add(itemId);
    const parts =
      subject.kind === 'patch' ? subject.changes.map((change) => ({ ...subject, changes: [change] })) : [subject];
    this.#requests.set(
      key,
      parts.map((part) => this.#add(still((view) => subjectRows(part, view), key))),
    );
  }

  /** A restarted server counts its requests from the start, but in another turn. */
  #keyOf({ id, itemId }: Approval): string {
    return `${id} ${itemId ?? this.#told.size}`;
  }

  /** For an entry that shows at a glance, and so ends a run of exploring. */
  #add(entry: Entry): number {
    this.#endExploring();
    return this.#transcript.add(entry);
  }

  #endExploring(): void {
    const run = this.#exploring.splice(0);
    if (run.length > 0) this.#transcript.add(either((view) => exploredRows(run, view), NOTHING, CALLS));
  }
}

/** A command that was told without its end is told again with it. */
const tellingOf = (item: Item) => (item.kind === 'command' && isLeftRunning(item) ? `${item.id} so far` : item.id);

function exploringOf(item: Item, number?: number): Exploring | undefined {
  const looks = looksAt(item);
  return looks && item.kind === 'command' ? { item, looks, number } : undefined;
}
