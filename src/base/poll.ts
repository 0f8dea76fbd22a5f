import { setTimeout as sleep } from 'node:timers/promises';

interface Pace {
  readonly everyMs: number;
  readonly forMs?: number;
  readonly signal?: AbortSignal;
  /** It does not keep the process alive. */
  readonly isBackground?: boolean;
}

/**
 * Looks until it finds something, and gives that. The end of the time, or an abort, only cuts a pause short: the look
 * after it is the last.
 */
export async function poll<Found>(
  look: () => Found | Promise<Found>,
  { everyMs, forMs = Infinity, signal, isBackground }: Pace,
): Promise<Found> {
  for (const end = performance.now() + forMs; ; ) {
    const found = await look();
    const left = end - performance.now();
    if (found || left <= 0 || signal?.aborted) return found;
    await sleep(Math.min(everyMs, left), undefined, { signal, ref: !isBackground }).catch(() => {});
  }
}
