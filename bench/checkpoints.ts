// How much later the model is asked with checkpoints than without, in repositories of 10,000 and 100,000 files.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { when } from '../src/base/store.ts';
import { findInstallation } from '../src/codex/installation.ts';
import { stopServer } from '../src/codex/server.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { openConversation } from '../test/support/conversation.ts';
import { makeHome } from './support/home.ts';
import { median } from './support/measure.ts';

const ROUNDS = 11;
const LATER_REQUESTS = 5;

async function fill(project, files, env) {
  for (let at = 0; at < files; at++) {
    const folder = join(project, `part-${at % 30}`, `folder-${at % (files / 20)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${at}.ts`), `export const value = ${at};\n`.repeat(40));
  }
  const script =
    'git init -q && git add -A && git -c gc.auto=0 -c user.name=a -c user.email=a@example.com commit -qm all';
  await execa('sh', ['-c', script], { cwd: project, env });
  // Git reads a file again while it is no older than the index.
  await sleep(1500);
}

async function measure(report, files) {
  let asked = [];
  const model = await startScriptedModel(({ toolOutputs }, reply) => {
    asked.push(performance.now());
    return toolOutputs.length < LATER_REQUESTS ? reply.call('update_plan', { plan: [] }) : reply.say('done');
  });
  const homes = [makeHome(model), makeHome(model)];
  const { project, env } = homes[0];
  const sides = [];
  try {
    await fill(project, files, env);
    for (const [at, home] of homes.entries()) {
      const installation = { ...(await findInstallation(home.env)), settings: { checkpoints: at === 0 } };
      sides.push({ conversation: openConversation(installation, { cwd: project }), turns: [] });
      await sides[at].conversation.connect();
    }
    for (let round = 0; round <= ROUNDS; round++) {
      for (const { conversation, turns } of sides) {
        writeFileSync(join(project, 'edited.ts'), `// ${performance.now()}\n`);
        asked = [];
        const start = performance.now();
        await conversation.send('go');
        await when(conversation.state, ({ thread }) => thread.turns[round]?.state === 'completed');
        const later = (asked.at(-1) - asked[0]) / LATER_REQUESTS;
        turns.push({ first: asked[0] - start, later, end: performance.now() - asked.at(-1) });
      }
    }
    assert.ok(sides[0].conversation.state.get().thread.turns.every(({ checkpoint }) => checkpoint.size));
    const compare = (label, pick) => {
      const [on, off] = sides.map(({ turns }) => pick(turns));
      const figures = `${on.toFixed(0)} ms against ${off.toFixed(0)} ms, ${(on - off).toFixed(0)} ms added, ${(on / off).toFixed(2)}×`;
      report(`${files.toLocaleString('en')} files, ${label}: ${figures}`);
    };
    const warm = (field) => (turns) => median(turns.slice(1).map((turn) => turn[field]));
    compare('cold, to the first request', (turns) => turns[0].first);
    compare('warm, to the first request', warm('first'));
    compare('warm, between requests', warm('later'));
    compare('warm, to the end of the turn', warm('end'));
  } finally {
    for (const { conversation } of sides) conversation.close();
    model.close();
    for (const { home, scratch } of homes) {
      await stopServer(home);
      scratch.remove();
    }
  }
}

export async function run(report) {
  for (const files of (process.env.CODEXY_BENCH_FILES ?? '10000 100000').split(' '))
    await measure(report, Number(files));
}
