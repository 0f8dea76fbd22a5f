// Checkpoints, worktrees and landing under a kill, a full disk and a crowd. Kills of a rewind are in its model test.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { attempt } from '../../src/base/errors.ts';
import { packageFile } from '../../src/base/paths.ts';
import { readTurn } from '../../src/bridge/checkpoints/records.ts';
import { saveAfter, saveBefore } from '../../src/bridge/checkpoints/save.ts';
import { placeOf, shadowOf } from '../../src/bridge/checkpoints/store.ts';
import { chooseHost } from '../../src/bridge/far/choose-host.ts';
import { worktreeFolder } from '../../src/bridge/worktrees/records.ts';
import { pathsOf } from '../bridge/checkpoints/checkpoint-lab.ts';
import { openWorktreeLab } from '../bridge/worktrees/worktree-lab.ts';
import { CODEXY } from '../support/lab.ts';
import { EIGHT, expectCause, moments, mountSmallDisk, SOAK, strikeDuring, together } from './fault-lab.ts';

const timeout = 90_000 * SOAK;
const LEFT_IN_GIT = `git worktree list | sed 1d; git for-each-ref refs/heads/codexy refs/codexy; git status --porcelain
  git fsck --no-dangling --no-progress; find .git -name '*.lock' -o -name 'index-*'`;

test('a hook that is killed with its git spoils no later checkpoint', { timeout }, async () => {
  const { lab, write } = await openWorktreeLab();
  const installation = await lab.installation();
  const shadow = shadowOf(installation, await placeOf(installation, lab.project));
  const given = JSON.stringify({ home: lab.home, codexyHome: lab.env.CODEXY_HOME, settings: {} });
  const keyOf = (turnId) => ({ threadId: 'thread', turnId });
  await saveBefore(installation, keyOf('first'), lab.project);
  for (const [at, moment] of moments(4 * SOAK, 30).entries()) {
    const [killed, next] = [keyOf(`killed-${at}`), keyOf(`next-${at}`)];
    if (at % 2) await saveBefore(installation, killed, lab.project);
    write(`new-${at}`, `${at}`);
    const event = { hook_event_name: at % 2 ? 'Stop' : 'PreModelRequest', session_id: 'thread', cwd: lab.project };
    const input = JSON.stringify({ ...event, turn_id: killed.turnId });
    const options = { input, env: lab.env, extendEnv: false, detached: true, reject: false };
    const hook = execa(process.execPath, [packageFile('dist/checkpoint.cjs'), given], options);
    await strikeDuring(hook, shadow.treeFolder, moment, () => attempt(() => process.kill(-hook.pid, 'SIGKILL')));
    const { before, after = before, problem } = readTurn(installation, killed);
    if (!after) expect(problem).toMatch(/cut short/);
    else expect((await shadow.entriesOf(after)).has(`new-${at}`)).toBe(at % 2 === 0 || after !== before);

    await saveBefore(installation, next, lab.project);
    write('a', `turn ${at}`);
    await saveAfter(installation, next);
    expect(pathsOf(readTurn(installation, next))).toEqual(['a']);
  }
});

test('a landing, a creation and a prune that are killed at any moment leave nothing half done', {
  timeout,
}, async () => {
  const { lab, host, start, shell, read, log } = await openWorktreeLab();
  const task = await start('true');
  const records = worktreeFolder(await lab.installation());
  const rounds = moments(3 * SOAK, 240);
  for (const [at, moment] of rounds.entries()) {
    writeFileSync(join(task.path, `c${at}`), 'work');
    const command = lab.run(['land', task.threadId, '--yes', '--message', `Work ${at}`]);
    await strikeDuring(command, join(lab.project, '.git/worktrees', task.path.split('/').at(-1)), moment);
    expect(await task.call('land', { yes: true, message: `Work ${at}` })).toMatchObject({ landed: true });
    expect(read(`c${at}`)).toBe('work');
  }
  expect(await log()).toEqual([...rounds.map((_, at) => `Work ${at}`).reverse(), 'first']);

  // The set-up kills one that would get through.
  lab.configure(`worktreeSetup = 'kill -9 $PPID'`);
  for (const moment of moments(SOAK, 60)) await strikeDuring(lab.run(['send', 'hi', '--worktree']), records, moment);
  await strikeDuring(lab.run(['worktrees', '--prune']), records, moments(1, 20)[0]);
  await host.call('worktrees', { prune: true });
  expect([existsSync(task.path), await shell(LEFT_IN_GIT)]).toEqual([false, '']);
});

test('eight tasks in one repository each keep their own checkpoint, and land once', async () => {
  const { lab, host, shell, log } = await openWorktreeLab();
  const runs = await together((n) => lab.json(['send', `$ echo ${n} > c${n}`, '--worktree', '--wait-ms', '80000']));
  expect(runs).toMatchObject(EIGHT.map(() => ({ status: 'completed' })));
  const diffs = await together((n) => host.call('diff', { thread: runs[n].threadId }));
  expect(diffs.map(pathsOf)).toEqual(EIGHT.map((n) => [`c${n}`]));

  // Two processes land each of three tasks, while two tasks are rewound.
  const outcomes = await together((n) =>
    lab.json(
      n < 6
        ? ['land', runs[n % 3].threadId, '--yes', '--message', `Work ${n % 3}`]
        : ['rewind', runs[n].threadId, '--turn', '1', '--only', 'files', '--yes'],
    ),
  );
  expect(outcomes).toMatchObject(EIGHT.map((n) => (n < 6 ? { landed: true } : { files: [{ path: `c${n}` }] })));
  expect((await log()).sort()).toEqual(['Work 0', 'Work 1', 'Work 2', 'first']);
  expect(await shell('cat c*; git status --porcelain')).toBe('0\n1\n2');
  const written = runs.map(({ worktree }) => readdirSync(worktree.path).filter((name) => /^c/.test(name)));
  expect(written).toEqual(EIGHT.map((n) => (n < 6 ? [`c${n}`] : [])));
});

test("a host's full disk is named, loses no work, and can be freed by a prune", { timeout }, async (context) => {
  const { lab, shell, read, log } = await openWorktreeLab();
  const enter = await mountSmallDisk(context, lab, '1m');
  const inside = (script) => execa('nsenter', [...enter, 'sh', '-c', script], { env: lab.env, extendEnv: false });
  const command = ['nsenter', ...enter, process.execPath, CODEXY, 'serve', '--stdio'];
  // Outside the mount, the same folder has this machine's settings.
  lab.configure(`[hosts.box]\ncommand = ${JSON.stringify(command)}`);
  const { host, close } = await chooseHost({ ...lab.env, TMPDIR: lab.root }, { host: 'box' });
  lab.onClose(close);
  const send = { cwd: lab.project, worktree: true, waitMs: 60_000, sandboxMode: 'danger-full-access' };
  const { threadId: thread, worktree } = await host.call('send', { ...send, message: '$ echo work > c' });
  const fill = (pages) => inside(`cd "$CODEXY_HOME"; cat /dev/zero >> filler; truncate -s -${4096 * pages} filler`);
  const free = () => inside('rm "$CODEXY_HOME/filler"');
  const named = (error) =>
    expectCause(error.message, /no space left on device.*(Free some space|Correct that)|disk may be full/);
  const branches = () => shell('git for-each-ref refs/heads/codexy | wc -l; git worktree list | wc -l');

  // With a little room, the disk fills at a later step.
  for (const pages of [0, ...moments(2 * SOAK, 8).map(Math.ceil)]) {
    await fill(pages);
    const before = await branches();
    await host.call('createWorktree', { cwd: lab.project }).catch(async (error) => {
      named(error);
      expect(await branches()).toBe(before);
    });
    await fill(pages);
    const undo = await host.call('rewind', { thread, turn: 1, only: 'files', yes: true }).catch(named);
    await free();
    if (undo) await host.call('rewind', { thread, undo: true, yes: true });
    // One that failed half-way is finished by the next, and can then be undone.
    else if ((await host.call('rewind', { thread, turn: 1, only: 'files' })).warnings.length > 0 || !(await hasWork()))
      await host.call('rewind', { thread, undo: true, yes: true });
    expect(await hasWork()).toBe(true);
  }
  async function hasWork() {
    return (await inside(`cat '${worktree.path}/c' || true`)).stdout === 'work';
  }

  for (const pages of [0, ...moments(2 * SOAK, 8).map(Math.ceil)]) {
    await fill(pages);
    await host.call('land', { thread, yes: true, message: 'Work' }).catch(named);
    await free();
  }
  expect(await host.call('land', { thread, yes: true, message: 'Work' })).toMatchObject({ landed: true });
  expect([read('c'), await log()]).toEqual(['work\n', ['Work', 'first']]);

  await fill(0);
  const { worktrees } = await host.call('worktrees', { prune: true });
  expect(worktrees[0]).toMatchObject({ path: worktree.path, pruned: true });
  expect(await shell(`git branch --list ${worktree.branch}; git status --porcelain`)).toBe('');
});
