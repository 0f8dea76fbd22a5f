// The terminal view of a small and a huge rollout in a real pty, and the cost of a page and an append as more is loaded.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readTail } from '../src/codex/rollouts/read.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { ledgerRows } from '../src/trajectory/ledger.ts';
import { Projector } from '../src/trajectory/project.ts';
import { writeBigRollout } from '../test/support/big-rollout.ts';
import { PtyTerminal } from '../test/support/pty-terminal.ts';
import { CODEXY, makeHome } from './support/home.ts';
import { median, timed } from './support/measure.ts';

const MB = 1024 * 1024;
const ROUNDS = 5;

/** Linux keeps the peak. Elsewhere the present size is sampled. */
function residentMb(pid) {
  if (process.platform !== 'linux') return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

async function openView({ project, env }, { id, turns }, watch = async () => {}) {
  const start = performance.now();
  const terminal = new PtyTerminal(process.execPath, [CODEXY, 'trajectory', id], { cwd: project, env, cols: 140 });
  try {
    await terminal.until(`answer ${turns}`);
    const ms = performance.now() - start;
    await watch(terminal, start);
    return ms;
  } finally {
    await terminal.close();
  }
}

async function opening(report, place) {
  const small = writeBigRollout(place.home, { cwd: place.project, bytes: 50_000 });
  const big = writeBigRollout(place.home, { cwd: place.project, bytes: 700 * MB, hugeLineBytes: 30 * MB, serial: 1 });
  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, thread] of [small, big].entries()) times[index].push(await openView(place, thread));
  }
  const [smallMs, bigMs] = times.map(median);
  report(`open, 60 KB: ${smallMs.toFixed(0)} ms`);
  report(`open, 700 MB with a 30 MB line: ${bigMs.toFixed(0)} ms, ${(bigMs / smallMs).toFixed(2)}× (at most 2×)`);
  await openView(place, big, async (terminal, start) => {
    let peak = 0;
    const lastTurn = `Turn ${(big.turns + 1).toLocaleString('en')}`;
    for (let isCounted = false; !isCounted; await sleep(50)) {
      assert.ok(performance.now() - start < 120_000, `The totals never came:\n${terminal.screen()}`);
      isCounted = String(terminal.screen()).includes(lastTurn);
      peak = Math.max(peak, residentMb(terminal.child.pid));
    }
    report(
      `totals in after ${((performance.now() - start) / 1000).toFixed(1)} s, peak ${peak.toFixed(0)} MB (under 300)`,
    );
    const step = async (name, keys, text) => {
      const from = performance.now();
      terminal.write(keys);
      while (!text.test(String(terminal.screen()))) {
        assert.ok(performance.now() - from < 120_000, `${name} never ended:\n${terminal.screen()}`);
        await sleep(50);
      }
      peak = Math.max(peak, residentMb(terminal.child.pid));
      report(`${name}: ${((performance.now() - from) / 1000).toFixed(1)} s, peak ${peak.toFixed(0)} MB (under 300)`);
    };
    await step('summary', '4', /Nothing failed/);
    await step('first hit', '/prompt 0\r', /turn 1 .*prompt 0/);
    await step('whole search', '', /1 record in the whole thread/);
    await step('open the first turn', '\r', /answer 1\b/);
    await step('load all that fits', 'L', /too long to hold/);
  });
}

async function growing(report, path) {
  let serial = 0;
  const turn = () => {
    const [turn_id, timestamp] = [`turn-${serial++}`, new Date().toISOString()];
    const answers = Array.from({ length: 20 }, (_, at) => ({ type: 'agent_message', message: `${turn_id} ${at}` }));
    return [{ type: 'task_started', turn_id }, ...answers, { type: 'task_complete', turn_id }]
      .map((payload) => `${JSON.stringify({ timestamp, type: 'event_msg', payload })}\n`)
      .join('');
  };
  appendFileSync(path, Array.from({ length: 7000 }, turn).join(''));
  const [reading, projector] = [await readTail(path, { bytes: 1 }), new Projector()];
  const rows = () => ledgerRows(projector.sections(reading.thread, { live: true }), { folded: new Set() }).length;
  const costOf = async (step) => {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timed(() => step().then(rows)));
    return median(times).toFixed(1);
  };
  for (const records of [5000, 100_000]) {
    while (reading.thread.turns.length * 20 < records) await reading.readEarlier({ bytes: MB / 2 });
    rows();
    const page = await costOf(() => reading.readEarlier({ bytes: MB / 8 }));
    const append = await costOf(() => {
      appendFileSync(path, turn());
      return reading.readAppended();
    });
    report(`${records.toLocaleString('en')} records loaded: a page ${page} ms, an append ${append} ms`);
  }
}

export async function run(report) {
  const model = await startScriptedModel((_, reply) => reply.say('done'));
  const { scratch, ...place } = makeHome(model);
  try {
    await growing(report, join(scratch.path, 'many.jsonl'));
    await opening(report, place);
  } finally {
    model.close();
    scratch.remove();
  }
}
