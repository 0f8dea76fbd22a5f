import type { ThreadEvent } from './events.ts';

/** About a frame. Every listener of a thread runs for each batch, and a model can send ten deltas in this time. */
const BATCH_MS = 50;

/** Passes events on in order. A delta after a pause goes at once, and those that follow it go together. */
export function batchDeltas(tell: (events: ThreadEvent[]) => void) {
  let waiting: ThreadEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  const flush = (more: ThreadEvent[] = []) => {
    const events = [...waiting, ...more];
    waiting = [];
    if (events.length > 0) tell(events);
  };
  const tick = () => {
    timer = waiting.length > 0 ? setTimeout(tick, BATCH_MS).unref() : undefined;
    flush();
  };
  const take = (events: ThreadEvent[]) => {
    if (events.some(({ type }) => type !== 'delta')) return flush(events);
    waiting.push(...events);
    if (!timer) tick();
  };
  return { take, flush };
}
