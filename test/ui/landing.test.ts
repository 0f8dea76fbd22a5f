import { expect, test } from 'vitest';
import { LINES } from '../bridge/checkpoints/checkpoint-lab.ts';
import { openWorktreeLab } from '../bridge/worktrees/worktree-lab.ts';
import { runCommand } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';
import { openAgents } from './agents/open-agents.ts';

const edit = (script) => [runCommand(`sed -i ${script}`), 'done'];

test('three tasks on one repository: an overlap, a comment, two landings and a conflict', async () => {
  const turns = { one: edit('s/line.2$/one/ a'), two: edit('s/line.9$/two/ b'), three: edit('s/line.2$/three/ a') };
  const { lab, read, log } = await openWorktreeLab({}, turns);
  const page = openAgents(lab);
  await page.until('No tasks yet');
  for (const name of Object.keys(turns)) {
    await page.press('n', ' › ');
    await page.press(`/worktree ${name}${KEY.enter}`, `Started the task on codexy/${name}`);
  }
  const marks = () =>
    page
      .tasks()
      .filter((row) => row.includes('1 file +1 -1'))
      .map((row) => row.includes('⇄'));
  await page.until(() => `${marks()}` === 'true,false,true');

  await page.goTo('one');
  await page.press('R', /- line 2[^]*\+ one/);
  await page.press('/', 'Enter find');
  await page.press(`one${KEY.enter}`, /›.*one/);
  await page.press('c', 'Comment on a:2');
  await page.press(`Is this right?${KEY.enter}`, 'c edit');
  await page.press('S', 'Sent 1 comment');
  await expect.poll(() => lab.requests.at(-1).prompt).toMatch(/a:2[^]*Is this right\?/);
  await expect
    .poll(async () => (await lab.json(['threads'])).threads.map(({ status }) => status))
    .not.toContain('working');
  await page.press('L', /M a .*\+1 -1[^]*› one/);
  await page.press(` more${KEY.enter}`, 'Landed on main');
  await page.press(KEY.escape, 'To review');
  await page.goTo('two');
  await page.press('L', '› two');
  await page.press(KEY.enter, 'Landed on main');
  await page.press(KEY.escape, 'To review');
  await page.until(() => !page.list().includes('⇄'));

  await page.goTo('three');
  await page.press('L', /M a .*conflict[^]*Nothing was changed/);
  expect([await log(), read('a'), read('b')]).toEqual([
    ['two', 'one more', 'first'],
    LINES({ 2: 'one' }),
    LINES({ 9: 'two' }),
  ]);
  await page.press(KEY.ctrl('r'), /echo: The branch main has moved on[^]*ready/);
});

test('a chat starts in a worktree and lands it, and attempts are compared and binned', async () => {
  const check = [runCommand('touch c; sh test.sh'), 'Tried.'];
  const { lab, log } = await openWorktreeLab({ 'test.sh': 'exit 1' }, { check });
  const chat = lab.open(['--worktree', '$ touch first'], { cols: 120 });
  await chat.until(/a worktree of its own, on codexy\/touch-first[^]*1 file changed[^]*ready/);
  chat.submit('/worktree $ touch second');
  await chat.until(/codexy\/touch-second[^]*1 file changed: second[^]*ready/);
  chat.submit('/land');
  await chat.until(/1 file\n[^]*A second[^]*Enter land/);
  chat.write(KEY.enter);
  await chat.until('Landed on main');
  expect(await log()).toEqual(['$ touch second', 'first']);
  await chat.close();

  const { runs } = await lab.json([
    'send',
    'check',
    '--attempts',
    '3',
    '--models',
    'gpt-5.5,gpt-5.4',
    '--wait-ms',
    '60000',
  ]);
  expect(new Set(runs.map(({ worktree }) => worktree.path)).size).toBe(3);
  const page = lab.open(['resume', runs[1].threadId], { cols: 80 });
  await page.until('ready');
  page.submit('/attempts');
  await page.until(/1 +gpt-5.5 +done.*\n› 2 +gpt-5.4 +done +1 file \+0 -0 +✗ failed +\d+s +[\d,]+ *\n +3 +gpt-5.5/);
  page.write('d');
  await page.until('Stop and bin 2 other attempts?');
  page.write('y');
  await page.until('Moved 2 other attempts to the bin');
  expect((await lab.json(['bin', 'list'])).entries).toHaveLength(2);
});
