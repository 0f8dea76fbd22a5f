// How long `codexy review` takes to show the first diff of a change of 500 files and 30,000 lines, beside a small one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { when } from '../src/base/store.ts';
import { writeWorktree } from '../src/bridge/worktrees/records.ts';
import { findInstallation } from '../src/codex/installation.ts';
import { stopServer } from '../src/codex/server.ts';
import { startScriptedModel } from '../src/setup/scripted-model.ts';
import { openConversation } from '../test/support/conversation.ts';
import { PtyTerminal } from '../test/support/pty-terminal.ts';
import { CODEXY, makeHome } from './support/home.ts';
import { median, timed } from './support/measure.ts';

const ROUNDS = 5;
const LINES = 30;
const COMMIT =
  'git init -qb main && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm all && git checkout -qb work';

function fill(project, files, word) {
  for (let file = 0; file < files; file++) {
    const lines = Array.from({ length: LINES }, (_, at) => `export const value${at} = ${word}(${file}, 'text');\n`);
    writeFileSync(join(project, `file-${file}.ts`), lines.join(''));
  }
}

async function measure(report, label, sides) {
  const times = sides.map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, { project: cwd, env, threadId }] of sides.entries()) {
      const page = new PtyTerminal(process.execPath, [CODEXY, 'review', threadId], { cwd, env, cols: 160, rows: 45 });
      times[at].push(await timed(() => page.until('value0 = after')).finally(() => page.close()));
    }
  const [small, large] = times.map(median);
  report(
    `500 files ${label}: ${large.toFixed(0)} ms against ${small.toFixed(0)} ms for 2, ${(large / small).toFixed(2)}×`,
  );
}

export async function run(report) {
  let edit = () => {};
  const model = await startScriptedModel((_, reply) => {
    edit();
    return reply.say('done');
  });
  const sides = [2, 500].map((files) => ({ ...makeHome(model), files, threadId: '' }));
  try {
    for (const side of sides) {
      fill(side.project, side.files, 'before');
      await execa('sh', ['-c', COMMIT], { cwd: side.project, env: side.env });
      edit = () => fill(side.project, side.files, 'after');
      const conversation = openConversation(await findInstallation(side.env), { cwd: side.project });
      await conversation.connect();
      await conversation.send('go');
      await when(conversation.state, ({ thread }) => thread.turns[0]?.state === 'completed');
      side.threadId = conversation.state.get().thread.id;
      conversation.close();
    }
    await measure(report, 'from checkpoints', sides);
    for (const { project: path, env } of sides) {
      const place = { name: 'w', path, repository: path, commonFolder: join(path, '.git') };
      writeWorktree(await findInstallation(env), {
        ...place,
        branch: 'work',
        base: 'main',
        createdAt: 0,
        phase: 'ready',
      });
    }
    await measure(report, 'in a worktree', sides);
  } finally {
    model.close();
    for (const { home, scratch } of sides) {
      await stopServer(home);
      scratch.remove();
    }
  }
}
