// Another machine behind a real sshd with 100 ms of added round trip, and the agents page with ten hosts.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'smol-toml';
import { when } from '../src/base/store.ts';
import { farHost } from '../src/bridge/far/choose-host.ts';
import { findInstallation } from '../src/codex/installation.ts';
import { connectServer, stopServer } from '../src/codex/server.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { addManyThreads } from '../test/support/many-threads.ts';
import { PtyTerminal } from '../test/support/pty-terminal.ts';
import { openSshd } from '../test/support/sshd.ts';
import { CODEXY, makeHome } from './support/home.ts';
import { median, pressKeys, timed } from './support/measure.ts';

const ROUND_TRIP_MS = 100;
const THREADS = 2000;
const ANSWER = `${'A sentence of an answer, streamed in small pieces. '.repeat(8)}\n\n`.repeat(122);

async function inTerminal({ project: cwd, env }, hosts, args, work) {
  mkdirSync(env.CODEXY_HOME, { recursive: true });
  writeFileSync(join(env.CODEXY_HOME, 'settings.toml'), stringify({ hosts }));
  const terminal = new PtyTerminal(process.execPath, [CODEXY, ...args], { cwd, env });
  return work(terminal).finally(() => terminal.close());
}

async function echo(terminal) {
  await terminal.until('ready');
  await sleep(2000);
  const times = [];
  for (let typed = 1; typed <= 40; typed++) {
    terminal.write('x');
    times.push(await timed(() => terminal.until(`› ${'x'.repeat(typed)}`)));
    await sleep(30);
  }
  return median(times);
}

const repaint = (total) => async (terminal) => {
  await terminal.until(`All ${total.toLocaleString('en')}`, 120_000);
  await sleep(3000);
  return median(await pressKeys(terminal));
};

async function firstRows({ env }) {
  const host = await farHost({}, 'box', env);
  await host.connect();
  return timed(async () => when(await host.watch('tasks'), ({ tasks }) => tasks.length > 0)).finally(host.close);
}

export async function run(report) {
  const model = await startScriptedModel(({ prompt }, reply) =>
    reply.say(`${ANSWER}The end.`, { gapMs: Number(prompt) }),
  );
  const [near, far] = [makeHome(model), makeHome(model)];
  const ssh = await openSshd(near.scratch.path, far, { delayMs: ROUND_TRIP_MS });
  near.env.PATH = ssh.PATH;
  const serve = [
    'env',
    ...Object.entries(far.env).map((pair) => pair.join('=')),
    process.execPath,
    CODEXY,
    'serve',
    '--stdio',
  ];
  const ratio = (what, one, other) =>
    report(`${what}: ${one.toFixed(1)} and ${other.toFixed(1)} ms, ${(other / one).toFixed(2)}×`);
  try {
    for (const home of [near, far]) {
      (await connectServer(await findInstallation(home.env))).close();
      addManyThreads(home, THREADS);
    }
    const box = { box: { ssh: 'box', cwd: far.project } };
    ratio(
      'key echo, here and there',
      await inTerminal(near, box, [], echo),
      await inTerminal(near, box, ['--host', 'box'], echo),
    );
    const rows = median([await firstRows(near), await firstRows(near), await firstRows(near)]);
    report(`first rows of 2,000 after the greeting: ${(rows / ROUND_TRIP_MS).toFixed(1)} round trips`);

    const ten = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`host${at}`, { command: serve }]));
    const alone = await inTerminal(near, {}, ['agents'], repaint(THREADS));
    ratio(
      'key to repaint, alone and with ten hosts',
      alone,
      await inTerminal(near, ten, ['agents'], repaint(11 * THREADS)),
    );

    const log = join(near.scratch.path, 'frames');
    const counted = {
      box: { command: ['sh', '-c', 'tee -a "$0" | "$@" | tee -a "$0"', log, ...serve], cwd: far.project },
    };
    for (const gapMs of [1, 20]) {
      const bytes = await inTerminal(near, counted, ['--host', 'box'], async (terminal) => {
        await terminal.until('ready');
        const before = statSync(log).size;
        terminal.write('\x15');
        terminal.submit(`${gapMs}`);
        await terminal.until(/The end\.[^]*ready/, 300_000);
        return statSync(log).size - before;
      });
      report(
        `a 50 KB answer, 12 characters each ${gapMs} ms: ${(bytes / ANSWER.length).toFixed(1)}× its size, before compression`,
      );
    }
  } finally {
    ssh.close();
    model.close();
    for (const { home, scratch } of [near, far]) {
      await stopServer(home);
      scratch.remove();
    }
  }
}
