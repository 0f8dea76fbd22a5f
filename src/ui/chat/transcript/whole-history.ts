import { Store } from '../../../base/store.ts';
import { count, formatNumber } from '../../../base/text.ts';
import type { ChatFeed } from '../../../bridge/host.ts';
import { EMPTY_THREAD, runningTurn, type Turn } from '../../../thread/model.ts';
import { REACTION_MS } from '../../kit/commands.ts';
import type { CallNumbers } from './call-numbers.ts';
import { noticeRows } from './item-rows.ts';
import { still, Transcript } from './transcript.ts';
import type { View } from './view.ts';
import { TranscriptWriter } from './writer.ts';

/** How many entries are kept ready, for their formulas to be asked for. */
const ENTRIES_AHEAD = 4000;
const TURNS_AT_ONCE = 20;
const PICTURE_ROWS = 30;

interface Printing {
  readonly turns: readonly Turn[];
  readonly transcript: Transcript;
  readonly writer: TranscriptWriter;
  /** For each turn that the writer has had, the place after its last entry. */
  readonly ends: number[];
  /** The last rows in the scrollback are its own. */
  hasFloor: boolean;
  hasBegun: boolean;
}

/**
 * Stands between the chat's transcript and the scrollback, and on demand prints the thread's ended turns. Meanwhile the
 * chat's new rows wait in the live region. A request gets past, since it must be printed whole before it is asked.
 */
export class WholeHistory {
  readonly doing = new Store<'loading' | 'printing' | undefined>(undefined);
  readonly #live: Transcript;
  readonly #feed: ChatFeed;
  readonly #calls: CallNumbers;
  readonly #view: () => View;
  #loading: AbortController | undefined;
  #printing: Printing | undefined;
  #lastWords: string[] = [];
  #finishedAt = -Infinity;

  constructor(live: Transcript, feed: ChatFeed, calls: CallNumbers, view: () => View) {
    this.#live = live;
    this.#feed = feed;
    this.#calls = calls;
    this.#view = view;
  }

  get waiting(): boolean {
    return this.#current.waiting;
  }

  get holdsChatBack(): boolean {
    return this.#current !== this.#live;
  }

  async start(): Promise<void> {
    if (this.doing.get()) return;
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    this.doing.set('loading');
    try {
      await this.#feed.call('loadEarlierTurns', {}, { signal });
    } catch (error) {
      if (signal.aborted) return;
      this.doing.set(undefined);
      throw error;
    }
    if (signal.aborted) return;
    const { thread } = this.#feed.get();
    const running = runningTurn(thread);
    const turns = thread.turns.filter((turn) => turn !== running);
    const transcript = new Transcript(this.#view());
    const writer = new TranscriptWriter(transcript, this.#calls);
    this.#printing = { turns, transcript, writer, ends: [], hasFloor: false, hasBegun: false };
    this.doing.set('printing');
  }

  /** Says whether the key was meant for it, as is one that came a moment too late. */
  stop(): boolean {
    if (!this.doing.get()) return performance.now() - this.#finishedAt < REACTION_MS;
    this.#loading?.abort();
    const { turns = [], ends = [], transcript, hasBegun } = this.#printing ?? {};
    const whole = ends.filter((end) => end <= (transcript?.settled ?? 0)).length;
    const where = hasBegun ? `after ${formatNumber(whole)} of ${count(turns.length, 'turn')}` : 'before its first turn';
    this.#end(`The history was stopped ${where}.`);
    return true;
  }

  settle(force = false): string[] {
    if (this.#lastWords.length > 0) return this.#lastWords.splice(0);
    const printing = this.#printing;
    if (!printing) return this.#live.settle(force);
    const hasRequest = this.#feed.get().thread.approvals.length > 0;
    if (hasRequest) printing.hasFloor = false;
    if (printing.hasFloor) return this.#print(printing, force);
    const rows = this.#live.settle(force);
    if (rows.length > 0 || hasRequest || this.#live.waiting) return rows;
    const heading = printing.hasBegun ? 'The history goes on:' : 'The whole thread, from its first turn:';
    printing.hasFloor = printing.hasBegun = true;
    return this.#notice(heading);
  }

  askAhead(): boolean {
    if (this.#current.askAhead()) return true;
    if (!this.#printing?.hasFloor) return false;
    if (this.#write(this.#printing)) return true;
    // A preview asks for the next pictures and diagrams.
    this.#current.preview(PICTURE_ROWS);
    return false;
  }

  shows(place: number, rows: number): boolean {
    return this.#live.shows(place, rows);
  }

  rewind(view: View, rows: number): void {
    this.#live.rewind(view, rows);
    if (!this.#printing) return;
    this.#printing.transcript.rewind(view, rows);
    this.#printing.hasFloor = false;
  }

  get #current(): Transcript {
    return this.#printing?.hasFloor ? this.#printing.transcript : this.#live;
  }

  #print(printing: Printing, force: boolean): string[] {
    do {
      const rows = printing.transcript.settle(force);
      if (rows.length > 0 || printing.transcript.waiting) return rows;
    } while (this.#write(printing));
    const isRunning = runningTurn(this.#feed.get().thread);
    this.#finishedAt = isRunning ? performance.now() : -Infinity;
    const goesOn = isRunning || this.#live.settled < this.#live.length;
    this.#end(goesOn ? 'That was the history. The chat goes on:' : undefined);
    return this.settle(force);
  }

  /** Gives the writer the next few turns, and says whether there were any to give. */
  #write({ turns, transcript, writer, ends }: Printing): boolean {
    const from = ends.length;
    if (transcript.length - transcript.settled > ENTRIES_AHEAD) return false;
    for (let at = from; at < Math.min(turns.length, from + TURNS_AT_ONCE); at++) {
      // The turn before hands its macros on.
      writer.follow({ ...EMPTY_THREAD, turns: turns.slice(Math.max(0, at - 1), at + 1) });
      writer.stop();
      ends.push(transcript.length);
    }
    return ends.length > from;
  }

  #end(words: string | undefined): void {
    // Where the chat had the floor, its answer may be half printed.
    if (words && this.#printing?.hasFloor) this.#lastWords = this.#notice(words);
    else if (words) this.#live.add(still(({ width }) => noticeRows('info', words, width)));
    this.#printing = undefined;
    this.doing.set(undefined);
  }

  #notice(text: string): string[] {
    return ['', ...noticeRows('info', text, this.#view().width)];
  }
}
