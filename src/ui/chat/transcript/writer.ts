import { paint } from '../../../terminal/style.ts';
import {
  type Approval,
  type Item,
  type ItemOf,
  isProse,
  type ProseKind,
  type Thread,
  type Turn,
} from '../../../thread/model.ts';
import { ProseBlock } from './blocks.ts';
import type { CallNumbers } from './call-numbers.ts';
import { closingRows } from './closing-rows.ts';
import { callTag, itemRows, MARKS, noticeRows, type StillItem } from './item-rows.ts';
import { patchRows } from './patch-rows.ts';
import { subjectRows } from './subject-rows.ts';
import { still, type Transcript } from './transcript.ts';
import type { View } from './view.ts';

/** What has been told of one turn. */
interface Told {
  turn?: Turn;
  ended: boolean;
  readonly items: Set<string>;
  readonly cut: Set<string>;
  readonly streaming: Map<string, { item: ItemOf<ProseKind> }>;
}

/**
 * Follows a thread and adds what is new to the transcript: prose when it starts, since it streams, and anything else
 * when it ends. A tool that runs on therefore never holds back what comes after it.
 */
export class TranscriptWriter {
  readonly #transcript: Transcript;
  readonly #told = new Map<string, Told>();
  /** The place in the transcript of each request. One that is asked again after a lost link is the same request. */
  readonly #requests = new Map<string, number>();
  readonly #previewed = new Set<string>();
  readonly #calls: CallNumbers;
  #warnings = 0;
  #asked = new Set<string | undefined>();
  #running: StillItem[] = [];

  constructor(transcript: Transcript, calls: CallNumbers) {
    this.#calls = calls;
    this.#transcript = transcript;
  }

  follow(thread: Thread): void {
    for (const warning of thread.warnings.slice(this.#warnings)) this.#notice('warning', warning);
    this.#warnings = thread.warnings.length;
    // Turns that are loaded later, as for an export, have no place above those that are printed.
    const firstTold = thread.turns.findIndex(({ id }) => this.#told.has(id));
    for (const turn of thread.turns.slice(Math.max(0, firstTold))) {
      const told: Told = this.#told.get(turn.id) ?? {
        ended: false,
        items: new Set(),
        cut: new Set(),
        streaming: new Map(),
      };
      this.#told.set(turn.id, told);
      if (told.turn !== turn) this.#followTurn(turn, told);
    }
    for (const approval of thread.approvals) this.#preview(approval);
    this.#asked = new Set(thread.approvals.map(({ itemId }) => itemId));
  }

  placeOf(approval: Approval): number | undefined {
    return this.#requests.get(this.#keyOf(approval));
  }

  /** Ends the prose that is still streaming, which would otherwise hold back the transcript for good. */
  stop(): void {
    for (const { streaming } of this.#told.values()) {
      for (const source of streaming.values()) source.item = { ...source.item, state: 'interrupted' };
    }
  }

  /** The tools that are running now, which belong under the transcript until they end. */
  runningRows(view: View): string[] {
    return this.#running
      .filter(({ id }) => !this.#asked.has(id))
      .flatMap((item) => ['', ...itemRows(item, view, this.#calls.numberOf(item))]);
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
      else if (!told.items.has(item.id)) this.#tell(item, told);
    }
    if (turn.state === 'running') told.ended = false;
    if (turn.state === 'running' || told.ended) return;
    // A rollout's turn lacks the prose that was cut short, which would stream for good.
    for (const source of told.streaming.values()) source.item = { ...source.item, state: 'interrupted' };
    told.streaming.clear();
    told.ended = true;
    this.#transcript.add(still((view) => closingRows(turn, view, this.#calls)));
    if (turn.state === 'failed') this.#notice('error', turn.error ?? 'The turn failed.');
    if (turn.state === 'interrupted')
      this.#transcript.add(still(() => [`${MARKS.interrupted} ${paint.yellow('Interrupted')}`]));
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
    this.#transcript.add((view) => new ProseBlock(source, view));
  }

  #tell(item: Item, told: Told): void {
    told.items.add(item.id);
    const number = this.#calls.numberOf(item);
    if (item.kind === 'patch' && this.#previewed.has(item.id)) {
      const applied = item.state === 'completed';
      const style = { mark: MARKS.completed, tense: 'done', maxRows: 0, outcome: callTag(number) } as const;
      this.#transcript.add(
        still((view) => (applied ? patchRows(item.changes, view, style) : itemRows(item, view, number))),
      );
    } else {
      this.#transcript.add(still((view) => itemRows(item as StillItem, view, number)));
    }
  }

  /** What is to be approved goes to the scrollback whole, however long, so nobody approves what they could not read. */
  #preview(approval: Approval): void {
    if (this.placeOf(approval) !== undefined) return;
    const { subject, itemId = '' } = approval;
    this.#previewed.add(itemId);
    this.#requests.set(this.#keyOf(approval), this.#transcript.add(still((view) => subjectRows(subject, view))));
  }

  /** A restarted server counts its requests from the start, but in another turn. */
  #keyOf({ id, itemId }: Approval): string {
    return `${id} ${itemId ?? this.#told.size}`;
  }

  #notice(level: 'warning' | 'error', text: string): void {
    this.#transcript.add(still(({ width }) => noticeRows(level, text, width)));
  }
}
