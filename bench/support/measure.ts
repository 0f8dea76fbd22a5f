import { setTimeout as sleep } from 'node:timers/promises';

const KEYS = 20;
const KEY_GAP_MS = 50;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** How many milliseconds `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** How long a list takes to move its cursor, for each of some keys. */
export async function pressKeys(terminal) {
  const times = [];
  for (let key = 0; key < KEYS; key++) {
    const marked = () =>
      terminal
        .screen()
        .split('\n')
        .findIndex((row) => /^\s*›/.test(row));
    const before = marked();
    terminal.write(key % 2 ? '\x1b[A' : '\x1b[B');
    times.push(await timed(() => terminal.until(() => marked() !== before)));
    await sleep(KEY_GAP_MS);
  }
  return times;
}
