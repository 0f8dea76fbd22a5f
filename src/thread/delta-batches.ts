import type { ThreadEvent } from './events.ts';

/** About a frame. Every listener of a thread runs for each batch, and a model can send ten deltas in this time. */
const BATCH_MS = 66;
/** With fewer in a batch, waking for each costs little. More could fill the system's buffer and slow the sender. */
const TRICKLE = { least: 3, most: 100 };

/**
 * Passes events on in order. A delta after a pause goes at once, and those that follow it go together. Between the batches
 * of a steady stream, `hold` has the source left unread, since waking for a delta costs more than reading it.
 */
export function batchDeltas(tell: (events: ThreadEvent[]) => void, hold: (isHeld: boolean) => void) {
  let waiting: ThreadEvent[] = [];
  let isStreaming = false;
  const flush = (more: ThreadEvent[] = []) => {
    const events = [...waiting, ...more];
    waiting = [];
    if (events.length > 0) tell(events);
  };
  const tick = () => {
    isStreaming = waiting.length > 0;
    const next = isStreaming ? setTimeout(catchUp, BATCH_MS) : undefined;
    // A socket that is not read does not keep the process alive, so the timer must, or a command would end half done.
    if (waiting.length >= TRICKLE.least && waiting.length <= TRICKLE.most) hold(true);
    else next?.unref();
    flush();
  };
  const catchUp = () => {
    hold(false);
    // By then, what has gathered is read.
    setImmediate(tick);
  };
  const take = (events: ThreadEvent[]) => {
    if (events.some(({ type }) => type !== 'delta')) return flush(events);
    waiting.push(...events);
    if (!isStreaming) tick();
  };
  return { take, flush };
}
