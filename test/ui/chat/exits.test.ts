import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listFolder } from '../../../src/base/files.ts';
import { CODEXY, openLab } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const FAULT = `require('fs').writeFileSync('pid', String(process.pid));
process.on('SIGUSR2', () => { throw new Error('a planted fault'); });`;

/** The modes that the output leaves otherwise than a shell expects them. */
function modesLeft(output) {
  const modes = new Map([...output.matchAll(/\x1b\[\?(\d+)([hl])/g)].map(([, mode, state]) => [mode, state]));
  const left = [...modes].filter(([mode, state]) => state !== (['7', '25'].includes(mode) ? 'h' : 'l'));
  const count = (sequence) => output.split(sequence).length;
  if (count('\x1b[>5u') !== count('\x1b[<u')) left.push('keyboard');
  if (count('\x1b[22;0t') !== count('\x1b[23;0t')) left.push('title');
  return left;
}

/** A shell with job control and no line editor, so it sets no mode of its own. */
async function openShell(lab, kind = 'xterm') {
  writeFileSync(join(lab.project, 'fault.cjs'), FAULT);
  const shell = lab.openProgram('sh', ['-i'], {
    kind,
    cols: 80,
    rows: 24,
    env: { PS1: 'shell> ', TERM: 'xterm-256color' },
  });
  lab.onClose(() => shell.child.kill('SIGHUP'));
  const read = (name) => readFileSync(join(lab.project, name), 'utf8');
  let checks = 0;
  async function settings() {
    await shell.until(/shell>$/);
    shell.write(`stty -g > modes; echo checked $((${checks} + 1))\r`);
    await shell.until(new RegExp(`checked ${++checks}\nshell>$`));
    return read('modes');
  }
  const normal = await settings();
  return Object.assign(shell, {
    start: (args, ahead = '') =>
      shell.write(`clear; '${process.execPath}' -r ./fault.cjs '${CODEXY}' ${args}\r${ahead}`),
    signal: (name) => process.kill(Number(read('pid')), name),
    async expectNormal() {
      expect(await settings()).toBe(normal);
      expect(modesLeft(shell.output)).toEqual([]);
    },
  });
}

test('Ctrl+Z and fg work on every page, also across a resize', async () => {
  const shell = await openShell(await openLab());
  async function suspend(page, meanwhile) {
    await shell.until(page);
    shell.write(KEY.ctrl('z'));
    await shell.expectNormal();
    expect(shell.screen()).not.toMatch(page);
    meanwhile?.();
    shell.write('fg\r');
    await shell.until(page);
  }
  shell.start('hello');
  await shell.until(/echo: hello[^]*ready/);
  shell.write('draft');
  await suspend(/─\n› draft\n.*ready/);
  expect(shell.history().match(/echo: hello|› draft/g)).toEqual(['echo: hello', '› draft']);
  shell.write(KEY.ctrl('t'));
  await suspend(/Ledger/i, () => shell.resize(70, 20));
  shell.write('q');
  await shell.until(/\n─{70}\n› draft\n/);
  shell.write(KEY.ctrl('u'), KEY.left);
  await suspend(/n new/);
  shell.write('q');
  await shell.expectNormal();
});

test('before the program has loaded, a failure, a signal, a paste, a resize and Ctrl+Z lose nothing', async () => {
  const lab = await openLab();
  const shell = await openShell(lab);
  shell.start('-s nonesuch', `one${KEY.left} two`);
  await shell.until(/^one two\ncodexy: /m);
  await shell.expectNormal();

  // The launcher reads its bytecode first, so a pipe in that place holds the start.
  async function whileLoading(act) {
    const pipe = join(lab.env.CODEXY_HOME, 'cache', 'program.bin');
    rmSync(pipe, { force: true });
    mkdirSync(join(pipe, '..'), { recursive: true });
    execFileSync('mkfifo', [pipe]);
    shell.start('');
    const held = await open(pipe, 'w');
    rmSync(pipe);
    await shell.until(/─\n›$/);
    act();
    await held.close();
  }
  await whileLoading(() => shell.signal('SIGHUP'));
  await shell.expectNormal();

  await whileLoading(() => {
    expect(modesLeft(shell.output)).toEqual([['2004', 'h']]);
    shell.paste('pasted\r');
    shell.write('typed', KEY.ctrl('z'));
  });
  await shell.expectNormal();
  shell.write('fg\r');
  await shell.until(/› pasted\n {2}typed\n.*ready/);
  // In the shell's mode, the terminal would hold these back until Enter.
  shell.write(KEY.ctrl('u'), KEY.backspace, '!');
  await shell.until(/› pasted!\n.*ready/);
  shell.write(KEY.ctrl('u'), KEY.ctrl('d'));
  await shell.expectNormal();

  await whileLoading(() => shell.resize(50, 24));
  await shell.until('ready');
  expect(shell.screen().match(/Codex Y/g)).toHaveLength(1);
  shell.write(KEY.ctrl('d'));
  await shell.expectNormal();

  // The program has the terminal once it sets the keyboard's mode, well before its first frame.
  const from = shell.output.length;
  shell.start('', 'my only copy');
  await shell.until(() => shell.output.includes('\x1b[>5u', from));
  shell.signal('SIGTERM');
  await shell.expectNormal();
  const drafts = join(lab.env.CODEXY_HOME, 'drafts');
  const texts = listFolder(drafts).map((name) => JSON.parse(readFileSync(join(drafts, name), 'utf8')).text);
  expect(texts).toEqual(['my only copy']);
});

test('Ctrl+Z straight after a resize leaves nothing of the composer', async () => {
  const shell = await openShell(await openLab(), 'iterm');
  shell.start('hello');
  await shell.until(/echo: hello[^]*ready/);
  // The resize makes codexy ask about the cells, which shows that it has heard. The key comes before any answer.
  const asked = shell.emulator.parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => {
    asked.dispose();
    shell.write(KEY.ctrl('z'));
    return true;
  });
  shell.resize(30, 24);
  await shell.until('shell>');
  expect(shell.history()).toMatch(/echo: hello[^─]*$/);
  shell.signal('SIGKILL');
});

test('a key, a signal and a crash leave every mode off, from every page, and a crash keeps the draft', async () => {
  const lab = await openLab();
  const id = await lab.newThread('hello');
  const shell = await openShell(lab);
  const pages = [
    ['', 'ready', KEY.ctrl('d'), 'SIGINT'],
    ['agents', 'n new', 'q', 'SIGTERM'],
    ['trajectory', 'inspect', KEY.ctrl('c'), 'SIGQUIT'],
    [`trajectory ${id}`, /Ledger/i, 'q', 'SIGHUP'],
  ];
  for (const [args, shown, key, signal] of pages) {
    for (const way of [key, signal, 'SIGUSR2']) {
      shell.start(args);
      await shell.until(shown);
      if (way === 'SIGUSR2' && !args) {
        shell.write('my only copy');
        await shell.until('› my only copy');
      }
      if (way === key) shell.write(key);
      else shell.signal(way);
      await shell.expectNormal();
      if (way === 'SIGUSR2') expect(shell.screen()).toMatch(/^codexy stopped on a fault.*\nError: a planted fault$/m);
    }
  }
  const next = lab.open();
  await next.until(/unsent[^]*ready/);
  next.write(KEY.up);
  await next.until('› my only copy');
});
