// Pages that stand idle on a home of 2,000 threads. Wake-ups are the main thread's, on Linux.
import { setTimeout as sleep } from 'node:timers/promises';
import { MODEL, seedThreads, withRig } from './chat/rig.ts';
import { CODEXY } from './support/home.ts';

const IDLE_MS = 30_000;
/** Node collects the garbage of its start at about 8 s. */
const SETTLE_MS = 15_000;

async function standIdle(client, shown) {
  await client.until(shown);
  await sleep(SETTLE_MS);
  const before = client.usage();
  await sleep(IDLE_MS);
  const after = client.usage();
  const spent = (figure) => after[figure] - before[figure];
  return `${spent('wakeUps')} wake-ups, ${spent('cpuMs')} ms of CPU, ${spent('bytes')} bytes in ${IDLE_MS / 1000} s`;
}

export async function run(report) {
  let id: string;
  const measure = async (rig) => {
    const pages = [
      ['chat', [], MODEL],
      ['agents page', ['agents'], 'task no.'],
      ['trajectory', ['trajectory', id], 'turn-'],
    ];
    const idle = ([name, args, shown]) =>
      rig.inClient(CODEXY, args, async (client) => `${name}: ${await standIdle(client, shown)}`);
    for (const line of await Promise.all(pages.map(idle))) report(line);
  };
  await withRig(measure, async (rig) => {
    id = await seedThreads(rig, 2000);
  });
}
