import { expect, test } from 'vitest';
import { COMMIT_ALL, LINES, openCheckpointLab } from '../../bridge/checkpoints/checkpoint-lab.ts';
import { applyPatch } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SIZE = { cols: 100, rows: 40 };

test('the chat shows what a turn changed, previews a rewind, does it and undoes it', async () => {
  const secret = [applyPatch('*** Add File: .env\n+KEY=1'), 'done'];
  const { lab, write, files, read } = await openCheckpointLab(
    { a: LINES(), b: LINES(), '.gitignore': '.env\n' },
    { secret },
  );
  const chat = lab.open(['secret'], SIZE);
  await chat.until(/─ patched, but unchanged or not saved: \.env[^]*ready/);
  chat.submit('$ sed -i s/line.2$/two/ a b; touch c');
  await chat.until(/─ 3 files changed: a, b, c \(\+2 -2\)[^]*ready/);
  write('b', LINES({ 2: 'mine' }));
  const edited = files();

  chat.write(KEY.escape);
  await chat.until('Esc again');
  chat.write(KEY.escape);
  await chat.until(/1\. secret +no changes\n› 2\. \$ sed.* 3 files \+2 -2/);
  chat.write(KEY.enter);
  await chat.until(
    /forget +1 turn\n +restore a\n +delete +c\n +leave +b · it conflicts with a later edit\n +Not covered.*\.env[^]*4\. .*with the 1 conflict/,
  );
  expect(files()).toEqual(edited);
  chat.write(KEY.enter);
  await chat.until(/Took back 1 turn.*Restored 2 files\. Left alone: b\.[^]*› \$ sed/);
  expect([read('a'), read('b')]).toEqual([LINES(), LINES({ 2: 'mine' })]);

  chat.write(KEY.ctrl('c'));
  chat.submit('/rewind undo');
  await chat.until('Undo the last rewind?');
  chat.write(KEY.enter);
  await chat.until(/The rewind is undone\. Restored 2 files[^]*─ 3 files changed: a, b, c[^]*ready/);
  expect(files()).toEqual(edited);
  chat.submit('next');
  await chat.until('echo: next');
  expect(JSON.stringify(lab.requests.at(-1).body.input)).toContain('touch c');
  expect(chat.history()).not.toMatch(/Another window|archived/);
});

test('/diff shows the task, a turn, a branch, a path or all that is uncommitted', async () => {
  const { lab, shell } = await openCheckpointLab({ 'a.txt': 'a\n', 'sub 文/b.txt': 'b\n' });
  await shell(
    `${COMMIT_ALL}; git checkout -qb work; echo c > committed; git add .; git commit -qm second; echo m > mine`,
  );
  const chat = lab.open(['$ echo more >> a.txt'], SIZE);
  await chat.until(/1 file changed[^]*ready/);
  chat.submit('$ echo more >> sub*/b.txt');
  await chat.until(/1 file changed: sub[^]*ready/);
  const shown = async (what, ending) => {
    const from = chat.history().lastIndexOf('\n─');
    chat.submit(`/diff ${what}`.trim());
    await chat.until(() => chat.history().slice(from).includes(ending));
    return [
      ...chat
        .history()
        .slice(from)
        .matchAll(/^• (?:Edited|Added) (.*) \(/gm),
    ].map(([, name]) => name);
  };
  expect(await shown('', '2 files changed in this task')).toEqual(['a.txt', 'sub 文/b.txt']);
  expect(await shown('1', '1 file changed in turn 1')).toEqual(['a.txt']);
  expect(await shown('sub 文', '1 file changed in this task')).toEqual(['sub 文/b.txt']);
  expect(await shown('uncommitted', '3 files with uncommitted changes')).toEqual(['a.txt', 'sub 文/b.txt', 'mine']);
  expect(await shown('main', '4 files changed since this branch left main')).toContain('committed');
  expect(await shown('--output=x', 'is no turn, branch or path here')).toEqual([]);
});
