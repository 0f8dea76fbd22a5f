import type { Stripe } from './drawing.ts';

// Each cell of an image is one private-use code point, so layout measures an image as it measures text.
const FIRST = 0x100000;
const CAPACITY = 0xee00;

export const MARKER_RUN = /[\u{100000}-\u{10edff}]+/gu;

export function withoutImages(row: string): string {
  return row.replace(MARKER_RUN, (markers) => ' '.repeat([...markers].length));
}

interface Claim {
  readonly stripe: Stripe;
  /** Counts every cell ever claimed, so `start % CAPACITY` is the first code and the rest says which lap. */
  readonly start: number;
  readonly cells: string;
}

/** Neighbouring cells of one stripe. `stripe` is missing for codes that nobody registered. */
export interface MarkerRun {
  readonly stripe?: Stripe;
  readonly from: number;
  readonly columns: number;
}

/**
 * Hands out marker codes in a ring. A code in rows that are not yet flushed is never given away,
 * so a frame is always right, however long the process lives.
 */
export class MarkerTable {
  readonly #byStripe = new WeakMap<Stripe, Claim>();
  readonly #byCode = new Map<number, Claim>();
  #next = 0;
  #oldestUnflushed = 0;
  #claimedSinceFlush = 0;

  /** So many codes are in unflushed rows that those should be written before more are laid out. */
  get crowded(): boolean {
    return this.#claimedSinceFlush > CAPACITY / 8;
  }

  /** The markers of a stripe, or nothing when unflushed rows already hold every code. */
  cells(stripe: Stripe): string | undefined {
    const known = this.#byStripe.get(stripe);
    // A claim from the older half of the ring is renewed, or it would pin the ring just ahead of its turn.
    if (known && this.#next - known.start < CAPACITY / 2) {
      this.#oldestUnflushed = Math.min(this.#oldestUnflushed, known.start);
      return known.cells;
    }
    if (this.#next + stripe.columns - this.#oldestUnflushed > CAPACITY) return undefined;
    const codes = Array.from({ length: stripe.columns }, (_, column) => (this.#next + column) % CAPACITY);
    const claim = { stripe, start: this.#next, cells: String.fromCodePoint(...codes.map((code) => FIRST + code)) };
    for (const code of codes) this.#byCode.set(code, claim);
    this.#byStripe.set(stripe, claim);
    this.#next += stripe.columns;
    this.#claimedSinceFlush += stripe.columns;
    return claim.cells;
  }

  /** Says that every row laid out so far has been written, so its codes may be reused. */
  flushed(): void {
    this.#oldestUnflushed = this.#next;
    this.#claimedSinceFlush = 0;
  }

  /** Splits a run of markers by stripe. */
  resolve(markers: string): MarkerRun[] {
    const runs: { stripe?: Stripe; from: number; columns: number }[] = [];
    for (const marker of markers) {
      const code = (marker.codePointAt(0) ?? FIRST) - FIRST;
      const claim = this.#byCode.get(code);
      const column = claim ? (code - (claim.start % CAPACITY) + CAPACITY) % CAPACITY : 0;
      const last = runs.at(-1);
      if (claim && last?.stripe === claim.stripe && last.from + last.columns === column) last.columns++;
      else runs.push({ stripe: claim?.stripe, from: column, columns: 1 });
    }
    return runs;
  }
}
