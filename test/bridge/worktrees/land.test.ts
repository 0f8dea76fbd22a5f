import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, LINES, pathsOf } from '../checkpoints/checkpoint-lab.ts';
import { openWorktreeLab } from './worktree-lab.ts';

test('a worktree has its own branch, its included files and its set-up, and lands as the user’s own commit', async () => {
  const { lab, shell, write, read, log } = await openWorktreeLab({
    '.worktreeinclude': '\ufeff.env\r\n',
    '.env': 'KEY=1',
  });
  lab.configure('worktreeSetup = "mkdir tools && echo $CODEXY_REPOSITORY > tools/from"');
  write('b', 'my own edit\n');
  write('node_modules/stamp', '#!/bin/sh\necho Checked >> "$1"');
  write('.git/hooks/commit-msg', '#!/bin/sh\nsh node_modules/stamp "$1"');
  write(
    '../sign',
    '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo "-----BEGIN PGP SIGNATURE-----"',
  );
  await shell(
    'chmod +x .git/hooks/commit-msg ../sign; git config commit.gpgSign true; git config gpg.program "$PWD/../sign"',
  );
  const { threadId, worktree, warnings } = await lab.json([
    'send',
    '$ sed -i s/line.2$/two/ a; echo n > "新 file"',
    '--worktree',
    '--wait-ms',
    '60000',
  ]);
  expect(worktree).toMatchObject({ branch: expect.stringMatching(/^codexy\/sed-i-s-line-/), base: 'main' });
  expect(warnings).toEqual([expect.stringContaining('What is uncommitted')]);
  expect(filesIn(worktree.path)).toMatchObject({ '.env': '644 KEY=1', 'tools/from': `644 ${lab.project}\n` });
  expect(await shell('git worktree list --porcelain')).toContain('locked A codexy task');
  expect(read('a')).toBe(LINES());

  expect(await lab.json(['land', threadId])).toMatchObject({
    landed: false,
    commit: null,
    conflicts: [],
    files: [{ path: 'a' }, { path: '新 file' }],
  });
  expect(await log()).toEqual(['first']);
  const { landed, commit } = await lab.json(['land', threadId, '--message', '--Say two', '--yes']);
  expect([landed, commit]).toEqual([true, await shell('git rev-parse main')]);
  expect(await shell('git cat-file commit main')).toMatch(
    /author Ada <ada@example.com>[^]*gpgsig[^]*--Say two\nChecked/,
  );
  expect([read('a'), read('b'), read('.env'), read('node_modules/stamp')]).toEqual([
    LINES({ 2: 'two' }),
    'my own edit\n',
    'KEY=1',
    expect.any(String),
  ]);
  expect(await shell('git status --porcelain')).toBe(' M b');
});

test('two landings at once both hold, a task lands again, and a conflict changes nothing until it is resolved', async () => {
  const { lab, host, start, read, shell, files, log } = await openWorktreeLab();
  const [one, two, three] = await Promise.all(
    ['s/line.2$/one/', 's/line.9$/two/', 's/line.2$/three/'].map((edit) => start(`sed -i ${edit} a`)),
  );
  await Promise.all([one, two].map(({ threadId }) => lab.run(['land', threadId, '--yes'])));
  expect(read('a')).toBe(LINES({ 2: 'one', 9: 'two' }));
  await shell('git gc -q --prune=now');
  await one.goOn('sed -i s/^one/uno/ a');
  expect(await one.call('land', { yes: true, message: 'Again' })).toMatchObject({
    landed: true,
    files: [{ added: 1, removed: 1 }],
  });

  const before = [files(), filesIn(three.path), await log()];
  const refused = await lab.run(['land', three.threadId, '--yes', '--json']);
  expect([refused.exitCode, JSON.parse(refused.stdout)]).toMatchObject([1, { landed: false, conflicts: ['a'] }]);
  expect((await lab.run(['land', three.threadId])).exitCode).toBe(0);
  expect([files(), filesIn(three.path), await log()]).toEqual(before);
  expect(await host.call('markConflicts', { thread: three.threadId })).toContain('- a\n');
  expect((await three.call('land', { yes: true })).conflicts).toEqual(['a']);
  await three.goOn("sed -i '/^[<=>]\\{7\\}/d' a");
  await three.call('land', { yes: true });
  expect(read('a')).toBe(LINES({ 2: 'three\nuno', 9: 'two' }));
  expect(await log()).toHaveLength(5);
});

test('local work in the way and a hook’s refusal change nothing, and the branch can be kept instead', async () => {
  const { lab, start, write, shell, files, log } = await openWorktreeLab();
  const task = await start('echo x > .gitignore; echo theirs > .env; echo more >> a');
  write('.env', 'mine');
  write('a', 'mine');
  const mine = files();
  await expect(task.call('land', { yes: true })).rejects.toThrow(/overwrite your own changes.*\.env, a/);
  expect(files()).toEqual(mine);
  write('.git/hooks/pre-commit', '#!/bin/sh\necho lint says no; exit 1');
  await shell('chmod +x .git/hooks/pre-commit; git checkout -q a; git checkout -qb elsewhere');
  await expect(task.call('land', { yes: true })).rejects.toThrow(/Nothing was committed[^]*lint says no/);
  rmSync(join(lab.project, '.git/hooks/pre-commit'));

  expect(await task.call('land', { yes: true, keepBranch: true, message: 'For review' })).toMatchObject({
    landed: false,
  });
  expect([await log(), await shell(`git log -1 --format='%an %s' ${task.branch}`)]).toEqual([
    ['first'],
    'Ada For review',
  ]);
  rmSync(task.path, { recursive: true });
  expect(await task.call('land', { yes: true })).toMatchObject({
    landed: true,
    warnings: [expect.stringContaining('is gone')],
  });
  expect(await shell('git show main:.env; cat .env')).toBe('theirs\nmine');
});

test('what cannot have a worktree, or cannot land, says why', async () => {
  const { lab, host, start, shell, write } = await openWorktreeLab();
  const task = await start('touch c');
  const codeOf = async (args, options?) => (await lab.json(args, options)).error.code;
  const send = ['send', 'hello', '--worktree'];
  expect(await codeOf(['land', await lab.newThread('hello')])).toBe('no_worktree');
  expect(await codeOf([...send, '--cwd', lab.home])).toBe('not_a_repository');
  await shell('git init -q ../empty');
  expect(await codeOf([...send, '--cwd', '../empty'])).toBe('no_commit');
  write('../old/git', '#!/bin/sh\necho git version 2.37.1');
  await shell('chmod +x ../old/git');
  expect(await codeOf(send, { env: { PATH: `${lab.root}/old:${lab.env.PATH}` } })).toBe('git_too_old');
  lab.configure('worktreeSetup = "echo no network; exit 3"');
  expect((await lab.run(send)).stderr).toMatch(/set-up command failed:\nno network[^]*The message is kept/);
  expect((await host.call('worktrees', {})).worktrees).toHaveLength(1);
  await shell('git commit -qm second --allow-empty; GIT_SEQUENCE_EDITOR="sed -i 1ibreak" git rebase -qi HEAD~');
  expect([await codeOf(send), await codeOf(['land', task.threadId])]).toEqual([
    'rebase_in_progress',
    'rebase_in_progress',
  ]);
  await shell('git rebase --abort; git checkout -q --detach');
  expect(await codeOf(send)).toBe('detached_head');
  await shell(`git init -q '${task.path}/nested'`);
  expect(await codeOf(['land', task.threadId])).toBe('nested_repository');
});

test('a worktree of the official client is recognised and lands, and is never removed', async () => {
  const { lab, host, read } = await openWorktreeLab();
  const { stdout } = await lab.codex(['exec', '--json', '--worktree', '-'], { input: '$ echo theirs > c' });
  const thread = JSON.parse(stdout.split('\n')[0]).thread_id;
  expect(pathsOf(await host.call('land', { thread, yes: true }))).toEqual(['c']);
  expect(read('c')).toBe('theirs\n');
  const [listed] = (await host.call('worktrees', { prune: true })).worktrees;
  expect(listed).toMatchObject({ threadId: thread, branch: null, landed: true, pruned: false });
  expect(existsSync(listed.path)).toBe(true);
});

test('a prune takes only what is landed and clean, and a purge keeps a way back to the rest', async () => {
  const { host, start, shell } = await openWorktreeLab();
  const [clean, secret, open, binned] = await Promise.all(
    ['touch c', 'touch d; echo key > .env', 'echo work > e', 'touch f'].map(start),
  );
  for (const task of [clean, secret, binned]) await task.call('land', { yes: true });
  for (const task of [open, binned]) await task.call('binPut');
  const { worktrees } = await host.call('worktrees', { prune: true });
  expect(Object.fromEntries(worktrees.map(({ threadId, keptFor }) => [threadId, keptFor]))).toEqual({
    [clean.threadId]: null,
    [secret.threadId]: expect.stringContaining('.env'),
    [open.threadId]: 'Its work has not landed.',
    [binned.threadId]: 'Its task is in the bin.',
  });
  expect([clean, secret, open, binned].map(({ path }) => existsSync(path))).toEqual([false, true, true, true]);

  await secret.call('binPut');
  const left = [];
  for (const task of [secret, open, binned]) left.push((await task.call('binDelete', { yes: true })).left);
  expect(left).toEqual([expect.stringContaining(secret.path), expect.stringContaining(open.branch), undefined]);
  expect([readFileSync(join(secret.path, '.env'), 'utf8'), await shell(`git show ${open.branch}:e`)]).toEqual([
    'key\n',
    'work',
  ]);
  expect((await shell("git for-each-ref --format='%(refname:short)' refs/heads")).split('\n').sort()).toEqual(
    [open.branch, secret.branch, 'main'].sort(),
  );
  expect((await host.call('worktrees', { prune: true })).worktrees.map(({ pruned }) => pruned)).toEqual([false, false]);
});

test('a hook reaches no other ignored folder and drops no file, and only what was previewed lands', async () => {
  const { lab, start, write, read, shell, log } = await openWorktreeLab({ 'tools/mine': 'mine' });
  const task = await start('echo more >> a; touch notes');
  write('.git/hooks/pre-commit', '#!/bin/sh\nrm -f tools/mine; git reset -q -- notes');
  await shell('chmod +x .git/hooks/pre-commit');
  await expect(task.call('land', { yes: true })).rejects.toThrow('A hook took notes out of the commit');
  rmSync(join(lab.project, '.git/hooks/pre-commit'));
  const { tree } = await task.call('land');
  await shell(`touch '${task.path}/late'; git branch -m trunk`);
  await expect(task.call('land')).rejects.toThrow('--onto');
  expect(await task.call('land', { yes: true, tree, onto: 'trunk' })).toMatchObject({ landed: false, preview: true });
  await shell('git branch -m main');
  expect([read('tools/mine'), await log()]).toEqual(['mine', ['first']]);
});

test('an amended landing and a merged branch count as landed; hidden edits, commits and markers are not lost or landed', async () => {
  const { host, start, shell } = await openWorktreeLab();
  const commands = ['touch c', 'touch d', 'echo e > e', 'true', 'echo other > e'];
  const [amended, merged, hidden, tried, marked] = await Promise.all(commands.map(start));
  await amended.call('land', { yes: true });
  await shell('git commit -q --amend -m Better');
  await merged.call('land', { yes: true, keepBranch: true });
  await shell(`git merge -q --no-edit ${merged.branch}; cd '${hidden.path}'; git update-index --skip-worktree b; echo mine >> b
    cd '${tried.path}'; touch x; git add x; git commit -qm Experiment; git revert --no-edit HEAD`);
  await hidden.call('land', { yes: true });
  await host.call('markConflicts', { thread: marked.threadId });
  rmSync(marked.path, { recursive: true });
  expect((await marked.call('land', { yes: true })).conflicts).toEqual(['e']);
  await tried.call('binPut');
  await tried.call('binDelete', { yes: true });
  const { worktrees } = await host.call('worktrees', { prune: true });
  expect(worktrees.flatMap(({ pruned, branch }) => (pruned ? branch : [])).sort()).toEqual(
    [amended.branch, merged.branch].sort(),
  );
  expect(await shell(`git log --format=%s ${tried.branch}`)).toContain('Experiment');
});
