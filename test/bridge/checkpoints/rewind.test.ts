import { expect, test } from 'vitest';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { writeThread } from '../../support/many-threads.ts';
import { COMMIT_ALL, LINES, openCheckpointLab, pathsOf } from './checkpoint-lab.ts';

const actionsOf = ({ files }) => Object.fromEntries(files.map(({ path, action }) => [path, action]));

test('bytes and modes come back exactly, and an undo brings the turn’s back', async () => {
  const { shell, openTask, files, lab } = await openCheckpointLab({
    'crlf.txt': '\ufeffa\r\nb\n',
    'blob.bin': Buffer.from([0, 255, 13, 10, 128]),
    '数据 集/“ñ” -x\n.txt': 'text',
    ':(glob)*': 'magic',
    becomes: 'a file',
    'folder/deep/file': 'in a folder',
    'Readme.md': 'one case',
    'run.sh': 'true',
    secret: 'key',
  });
  await shell('chmod +x run.sh; chmod 600 secret; ln -s crlf.txt link; ln -s /nowhere dangling');
  const before = files();
  const task = await openTask();
  await task.turn(`$ echo x | tee crlf.txt blob.bin 数*/* :*; rm -r becomes folder link dangling secret; mkdir -p becomes/a; touch becomes/a/b folder link
    mv Readme.md README.md; chmod -x run.sh; ln -s / root`);
  const after = files();
  expect(Object.keys(after)).toContain('becomes/a/b');

  const preview = await lab.run(['rewind', task.thread, '--turn', '1']);
  expect(preview.exitCode).toBe(0);
  expect(preview.stdout).toMatch(/1 turn would be taken back[^]*create {2}Readme.md[^]*Nothing was changed/);
  expect(files()).toEqual(after);
  expect(await lab.json(['rewind', task.thread, '--turn', '1', '--yes'])).toMatchObject({
    applied: true,
    threadId: task.thread,
  });
  expect(files()).toEqual(before);
  await task.call('rewind', { undo: true, yes: true });
  expect(files()).toEqual(after);
});

test('later edits survive, and a conflict is left alone unless the user chooses', async () => {
  const { write, read, openTask, files } = await openCheckpointLab({ merged: LINES(), clash: LINES() });
  const task = await openTask();
  await task.turn('$ sed -i s/line.2$/agent/ merged clash; echo new > added');
  write('merged', LINES({ 2: 'agent', 10: 'between' }));
  await task.turn('$ sed -i s/line.5$/agent/ merged');
  write('merged', LINES({ 2: 'agent', 5: 'agent', 10: 'between', 18: 'after' }));
  write('clash', LINES({ 2: 'mine' }));
  write('added', 'new\nand mine\n');
  write('own', 'own');
  const mine = files();

  expect((await task.call('rewind', { turn: 1, only: 'files', yes: true })).files).toMatchObject([
    { path: 'added', action: 'skip', conflict: true },
    { path: 'clash', action: 'skip', conflict: true },
    { path: 'merged', action: 'restore', conflict: false },
  ]);
  expect(files()).toEqual({ ...mine, merged: `644 ${LINES({ 10: 'between', 18: 'after' })}` });
  expect((await task.call('checkpoints')).checkpoints).toHaveLength(2);

  expect(actionsOf(await task.call('rewind', { turn: 1, only: 'files', overwrite: true, yes: true }))).toEqual({
    added: 'delete',
    clash: 'restore',
  });
  expect(read('clash')).toBe(LINES());
  for (const _ of [1, 2]) await task.call('rewind', { undo: true, yes: true });
  expect(files()).toEqual(mine);
  await expect(task.call('rewind', { undo: true })).rejects.toMatchObject({ code: 'no_rewind' });
});

test('a file that was never saved is neither overwritten nor deleted, and is named', async () => {
  const { shell, openTask, files } = await openCheckpointLab({
    '.gitignore': '.env\n',
    '.env': 'KEY=1',
    local: 'saved',
    grows: 'small',
    'lib/code': 'nested',
  });
  await shell(`git init -q lib; git init -qb main .; head -c 11000000 /dev/zero > shrinks`);
  const task = await openTask();
  await task.turn(
    `$ echo local > .gitignore; echo KEY=2 > .env; rm local; head -c 11000000 /dev/zero | tee grows > big; echo s > shrinks; echo x > lib/code`,
  );
  await shell('echo precious > local');
  const before = files();
  const outcome = await task.call('rewind', { turn: 1, overwrite: true, yes: true });
  expect(actionsOf(outcome)).toEqual({
    '.gitignore': 'restore',
    '.env': 'skip',
    local: 'skip',
    grows: 'skip',
    shrinks: 'skip',
  });
  expect(outcome.notCovered).toEqual(['big', 'grows', 'lib/', 'local']);
  expect(files()).toEqual({ ...before, '.gitignore': '644 .env\n' });
});

test('a rewind is undone with its conversation, and what keeps it is in no list and goes with a purge', async () => {
  const { lab, shell, openTask, files } = await openCheckpointLab({ first: '' });
  await shell(COMMIT_ALL);
  const host = await lab.host();
  const task = await openTask();
  for (const name of 'abc') await task.turn(`$ touch ${name}`);
  await host.call('renameThread', { threadId: task.thread, name: 'work' });
  const prompts = async () =>
    (await host.call('checkpoints', { thread: 'work' })).checkpoints.map(({ prompt }) => prompt.at(-1)).join('');
  const rewind = (input) => host.call('rewind', { thread: 'work', yes: true, ...input });
  const listed = async () => (await host.call('threads', { archived: true })).threads.map(({ name }) => name);

  await rewind({ turn: 3, only: 'conversation' });
  expect([await prompts(), Object.keys(files())]).toEqual(['ab', ['a', 'b', 'c', 'first']]);
  await rewind({ turn: 1 });
  expect([await prompts(), Object.keys(files())]).toEqual(['', ['c', 'first']]);
  await rewind({ undo: true });
  const { threadId } = await rewind({ undo: true });
  expect([await prompts(), Object.keys(files())]).toEqual(['abc', ['a', 'b', 'c', 'first']]);
  const again = await openTask(threadId);
  await again.turn('$ touch d');
  expect(JSON.stringify(lab.requests.at(-1).body.input)).toContain('touch c');
  await rewind({ turn: 2 });
  expect([await prompts(), Object.keys(files())]).toEqual(['a', ['a', 'first']]);

  expect(await listed()).toEqual(['work']);
  const board = await host.watch('tasks');
  lab.onClose(board.close);
  await board.call('refreshTasks');
  expect(board.get().tasks.map(({ id }) => id)).toEqual([threadId]);
  await again.call('binPut');
  await again.call('binDelete', { yes: true });
  expect(readCatalog(lab.home)).toEqual([]);
});

test('an undo after the thread has gone on keeps both branches, and a thread of an older Codex goes on in a fork', async () => {
  const { lab, openTask, files } = await openCheckpointLab();
  const task = await openTask();
  for (const name of 'ab') await task.turn(`$ touch ${name}`);
  await task.conversation.call('rewindChat', { turn: task.conversation.state.get().thread.turns[1].id, apply: true });
  await task.turn('$ touch c');
  const { threadId, warnings } = await task.call('rewind', { undo: true, yes: true });
  expect(warnings).toEqual([expect.stringContaining('The turns since the rewind stay in a thread of their own.')]);
  expect(Object.keys(files())).toEqual(['a', 'b', 'c']);
  expect((await lab.json(['threads'])).threads.map(({ id }) => id).sort()).toEqual([task.thread, threadId]);
  expect(task.conversation.state.get().thread.warnings.join()).not.toContain('Another window');

  const old = writeThread(lab.home, { at: Date.now() - 60_000, cwd: lab.project, prompt: 'old' });
  const resumed = await openTask(old.id ?? old);
  await resumed.turn('$ touch d');
  const fork = await resumed.call('rewind', { turn: 2, yes: true });
  expect(pathsOf(fork)).toEqual(['d']);
  expect(fork.threadId).not.toBe(resumed.thread);
  expect((await lab.json(['rewind', fork.threadId, '--undo', '--yes'])).threadId).toBe(resumed.thread);
  expect(Object.keys(files())).toContain('d');
});

test('it warns of another task in the folder, and refuses what it cannot do', async () => {
  const { lab, openTask } = await openCheckpointLab();
  const [task, other] = [await openTask(), await openTask()];
  await other.turn('before');
  await task.turn('$ touch a');
  expect((await task.call('rewind', { turn: 1 })).warnings).toEqual([]);
  await other.turn('$ touch b');
  await task.turn('$ touch c');
  const preview = await task.call('rewind', { turn: 1 });
  expect(preview.warnings).toEqual([expect.stringMatching(/^Another task worked in this folder meanwhile: “before”/)]);
  expect(pathsOf(preview)).toEqual(['a', 'c']);
  for (const [args, code] of [
    [[], 'usage'],
    [['--turn', '1', '--undo'], 'usage'],
    [['--turn', '9'], 'no_turn'],
    [['--undo'], 'no_rewind'],
  ])
    expect((await lab.json(['rewind', task.thread, ...args])).error.code).toBe(code);
});

test('an undo that leaves something can be finished, and one that overwrites can be undone', async () => {
  const { write, read, openTask } = await openCheckpointLab({ a: LINES() });
  const task = await openTask();
  await task.turn('$ sed -i s/line.2$/agent/ a');
  write('a', LINES({ 2: 'first' }));
  await task.call('rewind', { turn: 1, overwrite: true, yes: true });
  write('a', LINES({ 2: 'second' }));
  const { threadId: thread } = await task.call('rewind', { undo: true, only: 'conversation', yes: true });
  const undo = (more = {}) => task.call('rewind', { thread, undo: true, yes: true, ...more });
  expect((await undo()).files).toMatchObject([{ conflict: true }]);
  await undo({ overwrite: true });
  expect(read('a')).toBe(LINES({ 2: 'first' }));
  await undo();
  expect(read('a')).toBe(LINES({ 2: 'second' }));
});

test('an edit between turns is not the task’s, and comes back when a later turn threw it away, across `git init`', async () => {
  const { write, read, shell, files, openTask } = await openCheckpointLab({
    a: LINES(),
    original: LINES(),
    key: 'k',
    token: 't',
  });
  await shell('chmod 600 key');
  const task = await openTask();
  await task.turn('$ sed -i s/line.2$/agent/ a; echo more >> key; chmod 644 key');
  write('a', LINES({ 2: 'agent', 15: 'mine' }));
  await shell('git init -q; echo token > .gitignore');
  await task.turn('$ sed -i s/line.5$/agent/ a; echo secret > token');
  expect((await task.call('diff')).patch).not.toMatch(/^\+(mine|secret)/m);
  await task.turn('$ cp original a');
  await task.call('rewind', { turn: 1, yes: true });
  expect([read('a'), files().key, read('token')]).toEqual([LINES({ 15: 'mine' }), '600 k', 'secret\n']);
});

test('the task’s own folder stays, and one that its repository ignores is covered', async () => {
  const { lab, shell } = await openCheckpointLab({ '.gitignore': 'play/\n' });
  await shell('git init -q; mkdir empty play');
  for (const [cwd, path] of [
    ['empty', 'empty/x'],
    ['play', 'x'],
  ]) {
    const { threadId } = await lab.json(['send', '$ touch x', '--cwd', cwd, '--wait-ms', '60000']);
    expect(pathsOf(await lab.json(['rewind', threadId, '--turn', '1', '--yes']))).toEqual([path]);
    expect(await shell(`ls -A ${cwd}`)).toBe('');
  }
});

test('a preview that is out of date is not applied, and a purge that a fork blocks leaves the undo', async () => {
  const { openTask, files } = await openCheckpointLab();
  const task = await openTask();
  await task.turn('$ touch a');
  await task.conversation.call('forkChat');
  const { id: turn } = await task.turn('$ touch b');
  const { state: previewed } = await task.conversation.call('rewindChat', { turn });
  await task.turn('$ touch c');
  await expect(task.conversation.call('rewindChat', { turn, previewed, apply: true })).rejects.toMatchObject({
    code: 'preview_outdated',
  });
  await task.call('rewind', { turn: 2, yes: true });
  await task.call('binPut');
  await expect(task.call('binDelete', { yes: true })).rejects.toThrow(/fork/);
  await task.call('binRestore');
  await task.call('rewind', { undo: true, yes: true });
  expect(Object.keys(files())).toEqual(['a', 'b', 'c']);
});
