// `read` on a small and a huge rollout under a 128 MB heap, and `threads` and `usage` on homes of 2,000 and 20,000 threads.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { usageIndexPath } from '../src/bridge/usage/usage-index.ts';
import { findInstallation } from '../src/codex/installation.ts';
import { listRollouts } from '../src/codex/rollouts/files.ts';
import { withEngine } from '../src/codex/server.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { writeBigRollout } from '../test/support/big-rollout.ts';
import { addManyThreads } from '../test/support/many-threads.ts';
import { CODEXY, makeHome } from './support/home.ts';
import { median } from './support/measure.ts';

const MB = 1024 * 1024;
const ROUNDS = 5;
const TOKENS = 1000;

/** Runs the cases in turn, round after round, and reports each one's median beside the first one's. */
async function compare(report, cases) {
  const times = cases.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { env, args, check, before }] of cases.entries()) {
      before?.();
      const command = ['--max-old-space-size=128', CODEXY, ...args, '--json'];
      const { stdout, durationMs } = await execa(process.execPath, command, { env, extendEnv: false });
      check(JSON.parse(stdout));
      times[index].push(durationMs);
    }
  }
  const medians = times.map(median);
  for (const [index, ms] of medians.entries()) {
    report(`${cases[index].label}: ${ms.toFixed(0)} ms, ${(ms / medians[0]).toFixed(2)}×`);
  }
}

export async function run(report) {
  const model = await startScriptedModel((_, reply) => reply.say('done'));
  const scratches = [];
  const addHome = () => {
    const home = makeHome(model);
    scratches.push(home.scratch);
    return home;
  };
  const reading = (label, shape) => {
    const { home, project, env } = addHome();
    const { id, turns } = writeBigRollout(home, { cwd: project, ...shape });
    const check = ({ entries }) => assert.equal(entries.at(-1).text, `answer ${turns}`);
    return { label: `read, ${label}`, env, args: ['read', id], check };
  };
  const crowded = async (count) => {
    const home = addHome();
    await withEngine(await findInstallation(home.env), async () => {});
    addManyThreads(home, count, TOKENS);
    return { count, env: home.env };
  };
  const listing = ({ count, env }) => {
    const check = ({ total }) => assert.equal(total, count);
    return { label: `threads, ${count.toLocaleString('en')}`, env, args: ['threads'], check };
  };
  const summing = ({ count, env }, by, how, before?) => {
    const check = ({ total }) => assert.equal(total.totalTokens, count * TOKENS);
    const label = `usage by ${by}, ${count.toLocaleString('en')}, ${how}`;
    return { label, env, args: ['usage', '--by', by], check, before };
  };
  try {
    await compare(report, [
      reading('60 KB', { bytes: 50_000 }),
      reading('700 MB with a 30 MB line', { bytes: 700 * MB, hugeLineBytes: 30 * MB }),
      reading('700 MB with that line in its last turn', { bytes: 700 * MB, hugeLineBytes: 30 * MB, hugeLineAt: 1 }),
    ]);
    const [some, many] = [await crowded(2000), await crowded(20_000)];
    await compare(report, [listing(some), listing(many)]);
    const index = usageIndexPath(await findInstallation(many.env));
    const [{ path }] = listRollouts(many.env.CODEX_HOME);
    await compare(report, [
      summing(many, 'project', 'first run', () => rmSync(index, { force: true })),
      summing(many, 'project', 'second run'),
      summing(many, 'thread', 'second run'),
      summing(many, 'day', 'after a rollout has grown', () => appendFileSync(path, '\n')),
    ]);
  } finally {
    model.close();
    for (const scratch of scratches) scratch.remove();
  }
}
