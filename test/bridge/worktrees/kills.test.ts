import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { worktreeFolder } from '../../../src/bridge/worktrees/records.ts';
import { openWorktreeLab } from './worktree-lab.ts';

/** A git that kills its caller after the command that `KILL_AFTER` counts to, of those that change something. */
const KILLING_GIT = (git) => `#!/bin/sh
PATH='${process.env.PATH}' '${git}' "$@"; code=$?
case "$1 $2" in 'worktree list') ;; worktree*|update-ref*|commit\\ *|merge\\ *|read-tree*|branch*|reset*|add*)
  printf x >> "$0.count"; [ "$(wc -c < "$0.count")" -ne "$KILL_AFTER" ] || kill -9 "$CODEXY_PID"
esac
exit $code`;

test('a kill after each step of creating, landing and removing loses nothing', async () => {
  const { lab, host, start, shell, write, read, log } = await openWorktreeLab();
  write('../killing/git', KILLING_GIT(await shell('command -v git')));
  write('../killing/exec.cjs', 'process.env.CODEXY_PID ??= process.pid');
  await shell('chmod +x ../killing/git');
  const bin = `${lab.root}/killing`;
  /** Kills it one step later each time, until it gets through. */
  async function killEach(args, check = async () => {}) {
    for (let step = 1; ; step++) {
      write('../killing/git.count', '');
      const env = { PATH: `${bin}:${lab.env.PATH}`, KILL_AFTER: `${step}`, NODE_OPTIONS: `--require ${bin}/exec.cjs` };
      const { signal, exitCode, stderr } = await lab.run(args, { env });
      await check();
      if (signal !== 'SIGKILL') return expect([exitCode, stderr, step > 1]).toEqual([0, '', true]);
    }
  }
  write('b', 'my own edit');
  const task = await start('echo work > c');
  await killEach(['land', task.threadId, '--yes', '--message', 'Work'], async () => {
    expect([read('b'), readFileSync(`${task.path}/c`, 'utf8'), await shell('git status --porcelain')]).toEqual([
      'my own edit',
      'work\n',
      ' M b',
    ]);
  });
  expect([await log(), read('c')]).toEqual([['Work', 'first'], 'work\n']);
  await killEach(['worktrees', '--prune']);

  const open = await start('echo unlanded > d');
  await open.call('binPut');
  write('../killing/git.count', '');
  const env = { PATH: `${bin}:${lab.env.PATH}`, KILL_AFTER: '2', NODE_OPTIONS: `--require ${bin}/exec.cjs` };
  expect((await lab.run(['bin', 'delete', open.threadId, '--yes'], { env })).signal).toBe('SIGKILL');
  await killEach(['send', 'hello', '--worktree', '--wait-ms', '60000']);
  await host.call('worktrees', { prune: true });
  expect((await host.call('worktrees', {})).worktrees.map(({ keptFor }) => keptFor)).toEqual([
    'Its work has not landed.',
    'Its task has changed nothing yet.',
  ]);
  expect(await shell(`git show ${open.branch}:d; git worktree list | wc -l`)).toBe('unlanded\n3');
  expect(existsSync(worktreeFolder(await lab.installation(), task.branch.slice(7)))).toBe(false);
});
