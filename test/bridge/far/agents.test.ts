import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askToRun } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { openFarLab, stepper } from './far-lab.ts';

test('one agents page has the tasks of both machines, and keeps those of one that is down', async (context) => {
  const { near, far, ssh } = await openFarLab(context, { 'far job': [askToRun('touch beside'), 'far done'] });
  await Promise.all([near.newThread('near thread'), far.newThread('old far thread')]);
  writeFileSync(join(far.project, 'only-there.txt'), '');
  const page = near.open(['agents']);
  const step = stepper(page);
  await page.until(/old far thread.* box/);
  await page.until('near thread');

  await step('n', 'New task in');
  page.submit('/host box');
  await page.until('New task in box:');
  await step('@only', '▸ only-there.txt');
  await step(KEY.ctrl('u'), 'What should Codex do');
  ssh.state.loses = 'back';
  page.submit('far job');
  await expect.poll(() => far.requests.at(-1).prompt).toBe('far job');
  ssh.cut();
  await page.until(/Started the task[^]*y approve/);
  await step('y', /Needs you 0 +● Working 0[^]*far done/);
  expect(existsSync(join(far.project, 'beside'))).toBe(true);

  await step(KEY.ctrl('k'), 'to the bin');
  await step('u', 'Restored');
  await step('h', /on this machine/);
  expect(page.screen()).not.toContain('far job');
  await step('hh', 'far job');
  await step('/', 'Search');
  await step('far done', /1 found[^]*far job/);
  await step(KEY.enter, 'clear search');
  await step('t', /Trajectory[^]*touch beside/);
  await step(KEY.escape, 'clear search');
  await step(KEY.enter, /far done[^]*box.*ready/);
  page.submit('/diff');
  await page.until('1 file changed in this task');
  await step(KEY.left, 'Agents');

  await step('R', /Codex Y +Review[^]*beside/);
  ssh.state.isDown = true;
  ssh.cut();
  await step('c', /Comment on/);
  await step('mind the gap', 'mind the gap');
  await step(KEY.enter, /link to box broke|box cannot be reached/);
  page.write('q');
  await page.until(/1 host down[^]*far job stale[^]*box cannot be reached/);
  page.write('q');
  expect(await page.exited).toMatchObject({ exitCode: 0 });
  expect(page.history()).toMatch(/could not be saved[^]*mind the gap/);
  expect(page.history()).toMatch(/codexy resume \S+ --host box/);
  await expect.poll(ssh.processes).toEqual([]);

  const again = near.open(['agents']);
  await again.until(/far job stale[^]*near thread|near thread[^]*far job stale/);
  await stepper(again)('hh', 'on box');
  await stepper(again)('c', /■ box cannot be reached/);
  ssh.state.isDown = false;
  await again.until(/far job(?! stale).* box/);
  expect(
    far.requests.filter(({ prompt, toolOutputs }) => prompt === 'far job' && toolOutputs.length === 0),
  ).toHaveLength(1);
});

test('a key that needs its passphrase is asked for in the foreground', async (context) => {
  const { near, far } = await openFarLab(context);
  await far.newThread('behind a passphrase');
  near.configure('[hosts.box]\nssh = "locked"');
  const page = near.open(['agents']);
  await page.until('let ssh ask');
  await stepper(page)(KEY.ctrl('r'), 'Enter passphrase');
  await stepper(page)('open sesame\n', /behind a passphrase.* box/);
  expect(page.screen()).not.toContain('host down');
  await expect.poll(far.serverPid).toBeDefined();
});
