// The agents page in a real pty, on homes of 2,000 and 20,000 threads, and the `threads` command on both.
// A third home has 2,000 threads, all unread, and 50 of them have changed the same file in a worktree each.

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { execa } from 'execa';
import { writeRecord } from '../src/base/files.ts';
import { saveAfter, saveBefore } from '../src/bridge/checkpoints/save.ts';
import { inboxFolder } from '../src/bridge/inbox/seen.ts';
import { createWorktree } from '../src/bridge/worktrees/create.ts';
import { findDatabase } from '../src/codex/database.ts';
import { findInstallation } from '../src/codex/installation.ts';
import { connectServer, stopServer } from '../src/codex/server.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { addManyThreads } from '../test/support/many-threads.ts';
import { PtyTerminal } from '../test/support/pty-terminal.ts';
import { CODEXY, makeHome } from './support/home.ts';
import { median, pressKeys, timed } from './support/measure.ts';

const HOMES = [{ size: 2000 }, { size: 20_000 }, { size: 2000, worktrees: 50 }];
const ROUNDS = 5;

async function addWorktrees({ env, home, project }, threadIds) {
  const installation = await findInstallation(env);
  const commit = 'git init -qb main . && git -c user.name=a -c user.email=a@example.com commit -qm first --allow-empty';
  await execa('sh', ['-ec', commit], { cwd: project, env, extendEnv: false });
  writeRecord(inboxFolder(installation, 'start.json'), { formatVersion: 1, at: 0 });
  const database = new DatabaseSync(findDatabase(home, 'state'), { timeout: 5000 });
  for (const threadId of threadIds) {
    const { cwd } = await createWorktree(installation, { cwd: project });
    database.prepare('UPDATE threads SET cwd = ? WHERE id = ?').run(cwd, threadId);
    for (const turnId of ['first', 'second']) {
      await saveBefore(installation, { threadId, turnId }, cwd);
      appendFileSync(join(cwd, 'shared.txt'), `${turnId}\n`);
      await saveAfter(installation, { threadId, turnId });
    }
  }
  database.close();
}

async function measure({ env, project: cwd, worktrees }) {
  const threads = await timed(() => execa(process.execPath, [CODEXY, 'threads'], { env, extendEnv: false }));
  const start = performance.now();
  const terminal = new PtyTerminal(process.execPath, [CODEXY, 'agents'], { cwd, env });
  try {
    await terminal.until('seeded task');
    const firstRows = performance.now() - start;
    const loading = await pressKeys(terminal);
    await terminal.until('done 0');
    if (worktrees) await terminal.until(`Same files as ${worktrees - 1} tasks`);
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
  const homes = HOMES.map((shape) => ({ ...makeHome(model), ...shape, rounds: [] }));
  try {
    for (const home of homes) {
      (await connectServer(await findInstallation(home.env))).close();
      const ids = addManyThreads(home, home.size);
      if (home.worktrees) await addWorktrees(home, ids.slice(0, home.worktrees));
    }
    for (let round = 0; round < ROUNDS; round++) for (const home of homes) home.rounds.push(await measure(home));
    for (const figure of Object.keys(homes[0].rounds[0])) {
      const [few, many, busy] = homes.map(({ rounds }) => median(rounds.map((round) => round[figure])));
      report(`${figure}: ${few.toFixed(1)} ms at 2,000, ${many.toFixed(1)} ms at 20,000, ${(many / few).toFixed(2)}×`);
      report(`  with 50 worktrees: ${busy.toFixed(1)} ms, ${(busy / few).toFixed(2)}×`);
    }
  } finally {
    model.close();
    for (const { home, scratch } of homes) {
      await stopServer(home);
      scratch.remove();
    }
  }
}
