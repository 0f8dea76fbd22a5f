import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { expire } from '../../../src/bridge/checkpoints/expire.ts';
import { checkpointFolder, listTurns } from '../../../src/bridge/checkpoints/records.ts';
import { saveAfter, saveBefore } from '../../../src/bridge/checkpoints/save.ts';
import { hookCommand } from '../../../src/codex/checkpoint-hook.ts';
import { applyPatch, CODEX, gate, never, runCommand, sayInParts } from '../../support/lab.ts';
import { COMMIT_ALL, filesIn, LINES, openCheckpointLab, pathsOf } from './checkpoint-lab.ts';

const DAY = 86_400_000;
const changesOf = ({ checkpoints }) => checkpoints.map(pathsOf);

test('a turn’s changes are listed, whether by patch or by command, and the user’s are not', async () => {
  const patch = [
    applyPatch('*** Add File: new.txt\n+one\n+two'),
    runCommand('sed -i s/line.3$/three/ a.txt; mv b.txt c.txt'),
    'done',
  ];
  const { lab, write, openTask } = await openCheckpointLab(
    { 'a.txt': LINES(), 'b.txt': 'b\n', 'old.txt': 'old\n' },
    { patch },
  );
  const task = await openTask();
  const { checkpoint } = await task.turn('patch');
  write('mine.txt', 'mine\n');
  await task.turn('hello');
  await task.turn('$ rm old.txt');

  expect(checkpoint).toEqual({
    paths: ['a.txt', 'c.txt', 'new.txt'].map((name) => join(lab.project, name)),
    size: { files: 3, added: 3, removed: 1 },
  });
  const { checkpoints } = await lab.json(['checkpoints', task.thread]);
  expect(checkpoints).toMatchObject([
    {
      turn: 1,
      prompt: 'patch',
      files: [
        { path: 'a.txt', status: 'modified', added: 1, removed: 1 },
        { path: 'c.txt', status: 'renamed', from: 'b.txt' },
        { path: 'new.txt', status: 'added', added: 2, removed: 0 },
      ],
    },
    { turn: 2, files: [] },
    { turn: 3, files: [{ path: 'old.txt', status: 'deleted' }] },
  ]);
  expect(pathsOf(await task.call('diff'))).toEqual(['a.txt', 'c.txt', 'new.txt', 'old.txt']);
  const { stdout } = await lab.run(['diff', task.thread, '--turn', '1']);
  expect(stdout).toMatch(/^diff --git a\/a.txt b\/a.txt[^]*-line 3\n\+three/);
  expect(stdout).not.toContain('old.txt');
  await expect(task.call('diff', { turn: 4 })).rejects.toThrow('There is no turn 4: the thread has 3 turns.');
});

test('queued turns with no window, runs, forks and goals are covered; another program’s turn has none', async () => {
  const held = gate();
  const { lab, openTask } = await openCheckpointLab({}, { slow: sayInParts('wait', held.opened) });
  const task = await openTask();
  await task.conversation.send('slow');
  await task.conversation.enqueue('$ echo q > queued');
  task.conversation.close();
  held.open();
  await expect
    .poll(async () => (await task.call('checkpoints').catch(() => ({ checkpoints: [] }))).checkpoints[1]?.files)
    .toMatchObject([{ path: 'queued' }]);

  const { threadId: forkId } = await (await openTask(task.thread)).conversation.call('forkChat');
  const fork = await openTask(forkId);
  await fork.turn('$ echo f > forked');
  expect(changesOf(await fork.call('checkpoints'))).toEqual([[], ['queued'], ['forked']]);

  const thread = await lab.newThread('$ echo s > stock');
  const run = await lab.json(['send', '$ echo r > ran', '--thread', thread, '--wait-ms', '60000']);
  expect(run.files).toEqual([{ path: 'ran', status: 'added', added: 1, removed: 0 }]);
  expect((await lab.run(['run', run.runId])).stdout).toContain('changed: 1 file +1 -0: ran');
  expect(await lab.json(['checkpoints', thread])).toMatchObject({ checkpoints: [{ turn: 2 }], missing: [{ turn: 1 }] });
  expect((await lab.run(['rewind', thread, '--turn', '1'])).stdout).toContain('There is no checkpoint here of turn 1');

  await fork.conversation.call('setGoal', { objective: 'Go on' });
  await expect
    .poll(async () => (await fork.call('checkpoints')).checkpoints[3])
    .toMatchObject({ turn: 4, prompt: null });
  await fork.conversation.call('clearGoal');
});

test('on a server that another program started, new and resumed threads are covered, and all once the user agrees', async () => {
  const { lab, openTask } = await openCheckpointLab();
  const theirs = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } };
  writeFileSync(join(lab.home, 'hooks.json'), `\ufeff${JSON.stringify(theirs)}\r\n`);
  const stored = await lab.newThread('stock');
  const server = execa(CODEX, ['app-server', '--listen', 'unix://'], {
    env: lab.env,
    extendEnv: false,
    cwd: lab.home,
    reject: false,
  });
  await expect.poll(lab.serverPid).toBe(server.pid);
  const [fresh, resumed] = [await openTask(), await openTask(stored)];
  expect((await fresh.turn('$ touch a')).checkpoint.size.files).toBe(1);
  expect((await resumed.turn('$ touch b')).checkpoint.size.files).toBe(1);

  await fresh.conversation.call('setCheckpointCover', { everywhere: true });
  expect(await fresh.conversation.call('checkpointCover')).toBe('everywhere');
  expect(changesOf(await lab.json(['checkpoints', await lab.newThread('$ touch c')]))).toEqual([['c']]);
  await fresh.turn('$ touch d');
  expect(changesOf(await fresh.call('checkpoints'))).toEqual([['a'], ['d']]);
  await fresh.conversation.call('setCheckpointCover', { everywhere: false });
  expect(JSON.parse(readFileSync(join(lab.home, 'hooks.json'), 'utf8'))).toEqual(theirs);
});

test('a turn that fails or is interrupted has its end saved', async () => {
  const { lab, openTask } = await openCheckpointLab(
    {},
    {
      fail: [runCommand('touch failed'), (reply) => reply.fail(400, 'no')],
      hang: [runCommand('touch cut'), sayInParts('wait', never)],
    },
  );
  const task = await openTask();
  expect(await task.turn('fail')).toMatchObject({ state: 'failed', checkpoint: { size: { files: 1 } } });
  await task.conversation.send('hang');
  await expect.poll(() => lab.requests.length).toBe(4);
  expect(pathsOf(await task.call('diff', { turn: 2 }))).toEqual(['cut']);
  await expect(task.call('rewind', { turn: 1 })).rejects.toMatchObject({ code: 'turn_running' });
  await task.conversation.interrupt();
  await task.ended(2);
  expect(changesOf(await task.call('checkpoints'))).toEqual([['failed'], ['cut']]);

  rmSync(join(lab.project, 'failed'));
  expect(await lab.json(['send', 'fail', '--wait-ms', '60000'])).toMatchObject({
    status: 'failed',
    files: [{ path: 'failed' }],
  });
});

test('the user’s repository is not touched, runs nothing, and may be pruned', async () => {
  const { lab, shell, openTask, files } = await openCheckpointLab({
    'a.txt': 'one\r\ntwo\r\n',
    '.gitattributes': '* text eol=lf filter=spy\n',
  });
  await shell(`${COMMIT_ALL}; echo more >> a.txt; git stash -q; printf 'x\\r\\n' > staged; git add staged
    printf '#!/bin/sh\\ntouch "${lab.root}/ran"; cat' > ../spy; chmod +x ../spy
    for hook in post-index-change reference-transaction post-checkout; do cp ../spy .git/hooks/$hook; done
    for key in filter.spy.clean filter.spy.smudge core.fsmonitor diff.external; do
      git config $key "${lab.root}/spy"; git config --global $key "${lab.root}/spy"
    done; git config --global core.autocrlf true; git config --global core.hooksPath "$PWD/.git/hooks"`);
  const [before, git] = [files(), filesIn(join(lab.project, '.git'))];
  const installation = await lab.installation();
  const key = { threadId: 'a', turnId: 'b' };
  await saveBefore(installation, key, lab.project);
  await shell('echo new > a.txt');
  await saveAfter(installation, key);
  expect(existsSync(join(lab.root, 'ran'))).toBe(false);
  await shell(`printf 'one\\r\\ntwo\\r\\n' > a.txt; git config --global --unset core.fsmonitor`);

  const task = await openTask();
  const start = files();
  await task.turn('$ rm a.txt staged');
  rmSync(join(lab.root, 'ran'), { force: true });
  await task.call('diff');
  await task.call('rewind', { turn: 1, only: 'files', yes: true });
  expect(existsSync(join(lab.root, 'ran'))).toBe(false);
  expect(filesIn(join(lab.project, '.git'))).toEqual(git);
  expect(files()).toEqual(start);

  await task.turn('$ rm a.txt staged');
  await shell(
    'git read-tree --empty; git stash clear; git update-ref -d HEAD; git reflog expire --all --expire=now; git gc -q --prune=now',
  );
  await task.call('rewind', { turn: 2, yes: true });
  expect(files()).toEqual({ ...before, 'a.txt': start['a.txt'] });
  expect(statSync(checkpointFolder(installation)).mode & 0o777).toBe(0o700);
});

test('without git, or in the home, the turn goes on and says once that it has no checkpoint', async () => {
  const { lab } = await openCheckpointLab();
  const bin = join(lab.root, 'bin');
  mkdirSync(bin);
  for (const name of ['bash', 'sh', 'cat']) symlinkSync(`/bin/${name}`, join(bin, name));
  lab.configure(`[env]\nPATH = ${JSON.stringify(bin)}`);
  const run = await lab.json(['send', 'hello', '--wait-ms', '60000']);
  expect(run).toMatchObject({ status: 'completed', files: null });
  expect((await lab.run(['checkpoints', run.threadId])).stdout).toContain('no checkpoint: git is not on the PATH');

  lab.configure('');
  const chat = lab.open(['one'], { cols: 200, env: { HOME: lab.project } });
  await chat.until(/No checkpoint was saved.*holds your whole home[^]*ready/);
  chat.submit('two');
  await chat.until(/echo: two[^]*ready/);
  expect(chat.history().match(/checkpoint/g)).toHaveLength(1);
});

test('a hook that fails costs only the checkpoint, one that is left behind does nothing, and a setting turns it off', async () => {
  const { lab, openTask } = await openCheckpointLab();
  lab.env.TMPDIR = join(lab.root, 'tmp');
  mkdirSync(lab.env.TMPDIR);
  const installation = await lab.installation();
  const task = await openTask();
  writeFileSync(checkpointFolder(installation, 'locks'), '');
  const failed = await task.turn('$ true');
  expect(failed).toMatchObject({ state: 'completed', checkpoint: { problem: 'Saving it failed.' } });
  const notices = failed.items.filter((item) => /No checkpoint was saved.*cannot keep its/.test(JSON.stringify(item)));
  expect(notices).toHaveLength(1);
  expect(readdirSync(lab.env.TMPDIR).filter((name) => name.startsWith('codexy'))).toEqual([]);

  rmSync(lab.env.CODEXY_HOME, { recursive: true });
  expect(await execa('sh', ['-c', hookCommand(installation)], { input: '{}', all: true })).toMatchObject({
    exitCode: 0,
    all: '',
  });
  expect((await task.turn('two')).items.map(({ kind }) => kind)).toEqual(['user', 'assistant']);

  await openTask();
  lab.configure('checkpoints = false');
  expect((await (await openTask()).turn('three')).checkpoint).toBeUndefined();
  expect(listTurns(installation)).toEqual([]);
});

test('the store keeps to its days and its size, oldest first, and spares what is in the bin', async () => {
  const { lab, openTask } = await openCheckpointLab();
  const [binned, task] = [await openTask(), await openTask()];
  await binned.turn('$ echo kept > kept');
  for (const name of 'abc') await task.turn(`$ rm noise-*; head -c 400000 /dev/urandom > noise-${name}`);
  await binned.call('binPut');
  const installation = await lab.installation();
  const saved = async () => (await task.call('checkpoints')).checkpoints.map(({ turn }) => turn);
  await expire(installation, Date.now() + 29 * DAY);
  expect(await saved()).toEqual([1, 2, 3]);
  await expire({ ...installation, settings: { checkpointBytes: 1_100_000 } });
  expect(await saved()).toEqual([3]);
  expect(pathsOf(await task.call('diff'))).toEqual(['noise-b', 'noise-c']);
  await expire(installation, Date.now() + 31 * DAY);
  expect(await saved()).toEqual([]);
  expect(pathsOf(await binned.call('diff'))).toEqual(['kept']);

  await binned.call('binDelete', { yes: true });
  expect(readdirSync(checkpointFolder(installation, 'stores'))).toEqual([]);
});
