import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODEXY, gate, never, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { needTex } from '../../support/needs.ts';
import { KEY } from '../../support/pty-terminal.ts';

const numbered = (word, length) => Array.from({ length }, (_, n) => `${word} ${n}`);

test('a long answer leaves the shell’s lines alone and prints each row once', async () => {
  const rows = numbered('row', 200);
  const lab = await openLab({ long: (reply) => reply.say(rows.join('\n'), { gapMs: 4 }) });
  const script = 'seq -f "shell %g" 0 99; exec "$@"';
  const chat = lab.openProgram('sh', ['-c', script, 'sh', process.execPath, CODEXY, 'long'], { cols: 80, rows: 24 });
  await chat.until(/row 199[^]*ready/);
  expect(chat.history().match(/shell \d+/g)).toEqual(numbered('shell', 100));
  expect(chat.history().match(/row \d+/g)).toEqual(rows);
  expect(chat.history().match(/Ask Codex/g)).toHaveLength(1);
  expect(chat.output).not.toMatch(/\x1b\[[23]J/);
});

test('a width change redraws each line once, also while a table streams', async () => {
  const rest = gate();
  const cells = numbered('cell', 12);
  const table = cells.map((cell) => `| ${cell} | ${'word '.repeat(16)}|\n`);
  const lab = await openLab({
    table: sayInParts(
      'Before it.\n\n| key | text |\n|---|---|\n',
      ...table.slice(0, 6),
      rest.opened,
      ...table.slice(6),
    ),
  });
  const chat = lab.open(['table'], { cols: 120 });
  await chat.until('cell 5');
  for (const columns of [60, 120]) {
    const wipes = chat.output.split('\x1b[3J').length;
    chat.resize(columns, 30);
    await chat.until((screen) => chat.output.split('\x1b[3J').length > wipes && screen.includes('working'));
  }
  rest.open();
  await chat.until(/cell 11[^]*ready/);
  expect(chat.history().match(/cell \d+/g)).toEqual(cells);
  expect(chat.history().match(/Before it|Ask Codex/g)).toEqual(['Before it', 'Ask Codex']);
});

test('a window that gets shorter than the live region repeats no row', async () => {
  const rest = gate();
  const cells = numbered('cell', 18);
  const lab = await openLab({
    table: sayInParts(`| key |\n|---|\n${cells.map((cell) => `| ${cell} |\n`).join('')}`, rest.opened, '\nThe end.'),
  });
  const chat = lab.open(['table']);
  await chat.until('cell 17');
  chat.resize(100, 12);
  rest.open();
  await chat.until(/The end[^]*ready/);
  expect(chat.history().match(/cell \d+/g)).toEqual(cells);
});

test('escapes and marker characters from the model or a tool are harmless', async () => {
  const nasty = 'a\x1b[2Jb\x1b[10Ac\x1b]0;owned\x07d\x1b]1337;File=inline=1:AAAA\x07e\u{100000}\u{10eeee}f';
  const lab = await openLab({
    go: [
      runCommand(String.raw`printf 'x\033[2Jy\033]0;owned\007z\n'`),
      `${nasty} \`${nasty}\` $${nasty}$ &#27;[2J &#x100000;`,
    ],
  });
  lab.configure('transcript = "full"');
  const chat = lab.open(['go'], { kind: 'iterm' });
  await chat.until(/abcde��f[^]*ready/);
  expect(chat.screen()).toContain('└ xyz');
  expect(chat.output).not.toMatch(/\x1b\[2J|\x1b\[10A|\x1b\]0;owned|AAAA\x07|[\u{100000}-\u{10ffff}]/u);
});

test('a keystroke sends no image, with formulas in the live region', async (context) => {
  needTex(context);
  const lab = await openLab({ math: sayInParts('Here $x^2$ and $y_1$ stay in an open paragraph', never) });
  const chat = lab.open(['math'], { kind: 'iterm' });
  await chat.until(/Here {3,}and {3,}stay in an open paragraph/);
  await chat.until(() => /Here .*1337;File.* and .*1337;File.* stay in an open paragraph/.test(chat.output));
  const before = chat.output.length;
  let typed = '';
  for (const key of 'typing-on') {
    typed += key;
    chat.write(key);
    await chat.until(`› ${typed}`);
  }
  expect(chat.output.slice(0, before)).toContain('1337;File');
  expect(chat.output.slice(before)).not.toContain('1337;File');
});

test('typing goes on while TeX hangs, and the formula shows as text', async () => {
  const lab = await openLab({ math: 'Stuck on $x^2$.' });
  for (const name of ['pdflatex', 'pdftex', 'pdftocairo']) {
    writeFileSync(join(lab.root, name), '#!/bin/sh\nwhile kill -0 $PPID; do sleep 0.1; done\n', { mode: 0o755 });
  }
  const chat = lab.open(['math'], { kind: 'iterm', env: { PATH: `${lab.root}:${lab.env.PATH}` } });
  await chat.until('Stuck on x².');
  chat.write('still here');
  await chat.until('› still here');
  expect(chat.output).not.toContain('1337;File');
});

test('the composer takes lines, pastes and wide characters, with the real cursor in place', async () => {
  const lab = await openLab();
  const chat = lab.open();
  await chat.until('ready');
  chat.write('日本語👨‍👩‍👧', KEY.backspace, KEY.backspace);
  await chat.until(/› 日本$/m);
  expect(chat.cursor()).toEqual({ column: 2 + 4, row: '› 日本' });

  const pasted = 'a pasted line\r\n'.repeat(340);
  chat.write(KEY.alt('\r'));
  await chat.until(() => chat.cursor().column === 2);
  chat.paste(pasted);
  await chat.until('[Pasted 4,760 characters]');
  chat.write(KEY.enter);
  await expect.poll(() => lab.requests.map(({ prompt }) => prompt)).toEqual([`日本\n${pasted.replaceAll('\r', '')}`]);
});

test('NO_COLOR leaves no colour in the output', async () => {
  const lab = await openLab({ go: '# Title\n\n```js\nconst a = "b";\n```' });
  const chat = lab.open(['go'], { env: { NO_COLOR: '1' } });
  await chat.until(/const a[^]*ready/);
  expect(chat.output).not.toMatch(/\x1b\[(3[0-8]|4[0-8]|9\d)(;[\d;]*)?m/);
});
