// The agents page in a real pty, on homes of 2,000 and 20,000 threads, and the `threads` command on both.
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { findInstallation } from '../src/codex/installation.ts';
import { connectServer, stopServer } from '../src/codex/server.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { addManyThreads } from '../test/support/many-threads.ts';
import { PtyTerminal } from '../test/support/pty-terminal.ts';
import { CODEXY, makeHome } from './support/home.ts';
import { median, timed } from './support/measure.ts';

const SIZES = [2000, 20_000];
const ROUNDS = 5;
const KEYS = 20;
const KEY_GAP_MS = 50;

async function pressKeys(terminal) {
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

async function measure({ env, project: cwd }) {
  const threads = await timed(() => execa(process.execPath, [CODEXY, 'threads'], { env, extendEnv: false }));
  const start = performance.now();
  const terminal = new PtyTerminal(process.execPath, [CODEXY, 'agents'], { cwd, env });
  try {
    await terminal.until('seeded task');
    const firstRows = performance.now() - start;
    const loading = await pressKeys(terminal);
    await terminal.until('done 0');
    return {
      'first rows': firstRows,
      'slowest key while loading': Math.max(...loading),
      'key to repaint': median(await pressKeys(terminal)),
      '`threads` command': threads,
    };
  } finally {
    await terminal.close();
  }
}

export async function run(report) {
  const model = await startScriptedModel((_, reply) => reply.say('done'));
  const homes = SIZES.map((size) => ({ ...makeHome(model), size, rounds: [] }));
  try {
    for (const home of homes) {
      (await connectServer(await findInstallation(home.env))).close();
      addManyThreads(home, home.size);
    }
    for (let round = 0; round < ROUNDS; round++) for (const home of homes) home.rounds.push(await measure(home));
    for (const figure of Object.keys(homes[0].rounds[0])) {
      const [few, many] = homes.map(({ rounds }) => median(rounds.map((round) => round[figure])));
      report(`${figure}: ${few.toFixed(1)} ms at 2,000, ${many.toFixed(1)} ms at 20,000, ${(many / few).toFixed(2)}×`);
    }
  } finally {
    model.close();
    for (const { home, scratch } of homes) {
      await stopServer(home);
      scratch.remove();
    }
  }
}
