import { isDeepStrictEqual } from 'node:util';
import { HolderWatch } from '../../codex/locks.ts';
import { readRetries } from '../../codex/retries.ts';
import type { Subject } from './subject.ts';

/** How often the lock and the log are asked. */
const LOOK_MS = 1000;
/** A timer may fire a little early. */
const TIMER_SLACK_MS = 10;
/** A writer that takes no lock, as older versions do, counts as there for this long after a write. */
const UNLOCKED_MS = 60_000;

/** What the lock and the log tell of the program that writes a thread. */
export class Writer {
  retries = new Map<string, number[]>();
  isHeld: boolean;
  readonly #subject: Subject;
  readonly #locks: HolderWatch;
  #takesLock: boolean;
  #grewAt = -Infinity;
  #lookedAt = performance.now();

  constructor(subject: Subject, isHeld: boolean) {
    this.#subject = subject;
    this.#locks = new HolderWatch(subject.home);
    this.isHeld = this.#takesLock = isHeld;
  }

  get isLive(): boolean {
    return this.#takesLock ? this.isHeld : performance.now() - this.#grewAt < UNLOCKED_MS;
  }

  /** No file tells that a writer has left. */
  get restMs(): number | undefined {
    return this.isLive ? LOOK_MS : undefined;
  }

  get isLookDue(): boolean {
    return performance.now() - this.#lookedAt >= LOOK_MS - TIMER_SLACK_MS;
  }

  async wrote(): Promise<void> {
    this.#grewAt = performance.now();
    if (!this.isHeld) await this.lookAtLock();
  }

  async lookAtLock(): Promise<void> {
    this.isHeld = (await this.#locks.look())?.has(this.#subject.id ?? '') ?? false;
    this.#takesLock ||= this.isHeld;
    this.#lookedAt = performance.now();
  }

  /** Says whether the log tells of other retries than before. */
  lookAtLog(): boolean {
    const retries = readRetries(this.#subject.home, this.#subject.id ?? '');
    if (isDeepStrictEqual(retries, this.retries)) return false;
    this.retries = retries;
    return true;
  }
}
