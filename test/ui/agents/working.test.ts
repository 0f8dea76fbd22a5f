import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopServer } from '../../../src/codex/server.ts';
import { askToRun, never, openLab, sayInParts } from '../../support/lab.ts';
import { needTex } from '../../support/needs.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { openAgents } from './open-agents.ts';

test('tasks are started, answered, stopped and replied to from the page', async () => {
  const long = `echo \\\n${'  word \\\n'.repeat(60)} > long.txt`;
  const lab = await openLab({
    allow: [askToRun('touch allowed.txt'), 'it is there'],
    refuse: [askToRun('touch refused.txt'), 'left alone'],
    lengthy: [askToRun(long)],
    slow: sayInParts('thinking aloud\n\n', never),
  });
  const page = openAgents(lab);
  const start = async (prompt) => {
    await page.press('n', 'New task in ~/project');
    page.submit(prompt);
    await page.untilOn(prompt);
  };
  await page.until('No tasks yet. Press n to start one');

  await start('allow');
  await page.until(/Needs you 1[^]*\$ touch allowed\.txt[^]*1 Yes[^]*y approve/);
  await page.press('y', /Ready 1[^]*it is there/);
  expect(existsSync(join(lab.project, 'allowed.txt'))).toBe(true);

  await start('refuse');
  await page.until(/touch refused\.txt[^]*y approve/);
  await page.press(`${/(\d) No, and/.exec(page.screen())[1]}`, /Needs you 0.*Ready 2/);
  expect(existsSync(join(lab.project, 'refused.txt'))).toBe(false);

  await start('lengthy');
  await page.until('Too long to show here');
  await page.press('y', 'Not answered. Enter opens the chat');
  await page.press('x', /Needs you 0[^]*Stopped “lengthy”/);
  expect(existsSync(join(lab.project, 'long.txt'))).toBe(false);

  await start('slow');
  await page.until(/Working 1[^]*thinking aloud/);
  await page.press(KEY.ctrl('k'), /This would stop the work of .*slow[^]*y stop it and move to the bin/);
  expect(page.screen()).not.toContain('--yes');
  await page.press('n', /Bin 0[^]*Working 1[^]*x stop/);
  await page.press(KEY.ctrl('k'), 'This would stop');
  await page.press('y', /Bin 1[^]*Working 0[^]*Moved “slow”/);

  await page.goTo('allow');
  await page.press('mhalf a thou', ' › half a thou');
  await page.press(KEY.escape, '? help');
  await page.press('nan idea', ' › an idea');
  page.child.kill('SIGTERM');
  await page.exited;
  expect(page.emulator.buffer.active.type).toBe('normal');
  expect(page.output.split('\x1b[>5u')).toHaveLength(page.output.split('\x1b[<u').length);

  const again = openAgents(lab);
  await again.until('Ready 3');
  await again.press('n', ' › an idea');
  await again.press(KEY.escape, '? help');
  await again.goTo('allow');
  await again.press('m', ' › half a thou');
  expect(again.cursor()).toEqual({ row: ' › half a thou', column: 14 });
  await again.press(`ght${KEY.enter}`, 'echo: half a thought');
  await again.press('m', ' › Your message');

  await stopServer(lab.home);
  await again.until('offline');
  await again.press(KEY.escape, '? help');
  await again.press(KEY.ctrl('r'), (screen) => !screen.includes('offline'));
  await expect.poll(lab.serverPid, { timeout: 30_000 }).toBeDefined();
});

test('the list is browsed, filtered and searched, and is as it was after a chat', async (context) => {
  needTex(context);
  const lab = await openLab({ first: 'The area is $\\pi r^2$, \x1b[2Jsaid the \x1b]0;title\x07walrus.' });
  await lab.newThread('first');
  await lab.newThread('second \x1b[10Aprompt');
  const live = await lab.conversation();
  await live.send('third');
  const page = openAgents(lab, { kind: 'iterm' });
  await page.until(/All 3.*Ready 1/);

  await page.press('\x1b[F', /The area is {3,}, said the walrus/);
  expect(page.output).toContain('\x1b]1337;File=');
  expect(page.output).not.toMatch(/\x1b\]0;title|\x1b\[10Aprompt/);
  const moves = [
    [KEY.up, 'second prompt'],
    ['k', 'third'],
    ['\x1b[1;2B', 'second'],
    ['\x1b[1;2A', 'third'],
    ['\x1b[6~', 'first'],
    ['\x1b[5~', 'third'],
    ['j', 'second'],
  ];
  for (const [key, title] of moves) {
    page.write(key);
    await page.untilOn(title);
  }
  await page.press(KEY.tab, 'No task is in “Needs you”');
  await page.press('\x1b[Z\x1b[Z', () => page.tasks().length === 2);
  await page.press(`${KEY.tab}g`, /by project[^]*~\/project 3/);
  await page.press('?', /Ctrl\+K d +Move to the bin/);
  await page.press(KEY.escape, '? help');

  await page.press(`/WALRUS${KEY.enter}`, /1 found[^]*first.*\n.*walrus/);
  await page.press(KEY.enter, /› first[^]*Ask Codex/);
  expect(page.emulator.buffer.active.type).toBe('normal');
  await page.press(KEY.left, /by project[^]*\/WALRUS 1 found/);
  await page.press(KEY.escape, () => page.tasks().length === 3);
  await page.untilOn('first');

  await page.press(KEY.escape, 'Ask Codex');
  expect(page.history().match(/Ask Codex/g)).toHaveLength(1);
  await page.press(KEY.left, 'by project');
  await page.goTo('second');
  await page.press(KEY.right, /echo: second[^]*Ask Codex/);
  await page.press(KEY.left, 'by project');
  await page.press('c', /Codex Y[^]*Ask Codex/);
  await page.press(KEY.left, 'by project');
  page.resize(60, 15);
  await page.until(/^ Codex Y.*\n All \d.*\n(.*\n){12}.*\? help$/);
  page.write('q');
  expect((await page.exited).exitCode).toBe(0);
  expect(page.emulator.buffer.active.type).toBe('normal');
});
