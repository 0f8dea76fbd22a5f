import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CODEXY, gate, never, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { needTex } from '../../support/needs.ts';
import { stripesIn } from '../../support/pictures.ts';
import { KEY } from '../../support/pty-terminal.ts';

const numbered = (word, length) => Array.from({ length }, (_, n) => `${word} ${n}`);

/** Resizes, and waits until the composer is as wide as the window and alone in it. */
async function resize(chat, columns, rows = chat.emulator.rows) {
  const before = chat.output.length;
  chat.resize(columns, rows);
  await chat.until(() => chat.output.slice(before).includes('─'.repeat(columns)) && chat.screen().includes('\n› '));
}

describe.for(['xterm', 'iterm'])('in %s', (kind) => {
  const afterShell = (lab, ...args) =>
    lab.openProgram('sh', ['-c', 'seq -f "shell %g" 0 99; exec "$@"', 'sh', process.execPath, CODEXY, ...args], {
      kind,
      cols: 80,
      rows: 24,
    });
  const expectNoErase = (chat) =>
    expect([/\x1b\[[23]J/.test(chat.output), chat.iterm?.savedScreens ?? 0]).toEqual([false, 0]);

  test('a long answer and any resize leave the shell’s lines alone, and each line stands once', async () => {
    const rows = numbered('row', 200);
    const lab = await openLab({ long: (reply) => reply.say(rows.join('\n'), { gapMs: 4 }) });
    const chat = afterShell(lab, 'long');
    await chat.until(/row 199[^]*ready/);
    chat.write('a draft that is longer than the narrowest window');
    await chat.until('narrowest window');
    for (const [columns, height] of [[60], [30], [110, 40], [80, 12]]) await resize(chat, columns, height);
    expect(chat.history().match(/shell \d+/g)).toEqual(numbered('shell', 100));
    expect(chat.history().match(/row \d+/g)).toEqual(rows);
    expect(chat.history()).toMatch(
      /row 199\n\n─{80}\n› a draft that is longer than the narrowest window\n[^\n]*ready$/,
    );
    expectNoErase(chat);
  });

  test('Ctrl+L prints a short chat anew in its place, and of a long one only the end', async () => {
    const words = 'word '.repeat(30);
    const lab = await openLab({ short: words, long: numbered('row', 2000).join('\n') });
    const chat = afterShell(lab, 'short');
    await chat.until(/word[^]*ready/);
    await resize(chat, 160);
    chat.write(KEY.ctrl('l'));
    await chat.until(`• ${words.trim()}\n`);
    expect(chat.history().match(/shell \d+/g)).toEqual(numbered('shell', 100));
    expect(chat.history().match(/Codex Y|› short|• word|anew/g)).toEqual(['Codex Y', '› short', '• word']);

    chat.submit('long');
    await chat.until(/row 1999[^]*ready/);
    chat.write(KEY.ctrl('l'));
    await chat.until(() => /anew[^]*row 1999[^]*ready/.test(chat.history()));
    const [before, after] = chat
      .history()
      .split('anew')
      .map((part) => part.match(/row \d+/g));
    expect(after).toEqual(numbered('row', 2000).slice(-200));
    expect(before).toEqual(numbered('row', before.length));
    expect(before.length).toBeGreaterThan(1800);
    expectNoErase(chat);
  });

  test('a width change repeats nothing while a table streams', async () => {
    const rest = gate();
    const cells = numbered('cell', 6);
    const table = cells.map((cell) => `| ${cell} | ${'word '.repeat(16)}|\n`);
    const head = 'Before it.\n\n| key | text |\n|---|---|\n';
    const lab = await openLab({ table: sayInParts(head, ...table.slice(0, 3), rest.opened, ...table.slice(3)) });
    const chat = lab.open(['table'], { kind, cols: 120 });
    await chat.until('cell 2');
    for (const columns of [120, 70]) await resize(chat, columns - 10);
    rest.open();
    await chat.until(/cell 5[^]*ready/);
    expect(chat.history().match(/cell \d+/g)).toEqual(cells);
    expect(chat.history().match(/Before it|Ask Codex/g)).toEqual(['Before it', 'Ask Codex']);
  });

  test('a window that gets shorter than the live region repeats no row', async () => {
    const rest = gate();
    const cells = numbered('cell', 18);
    const lab = await openLab({
      table: sayInParts(`| key |\n|---|\n${cells.map((cell) => `| ${cell} |\n`).join('')}`, rest.opened, '\nThe end.'),
    });
    const chat = lab.open(['table'], { kind });
    await chat.until('cell 17');
    await resize(chat, 100, 12);
    rest.open();
    await chat.until(/The end[^]*ready/);
    expect(chat.history().match(/cell \d+/g)).toEqual(cells);
  });

  test('a full-screen page that is resized leaves nothing in the history', async () => {
    const lab = await openLab();
    const chat = afterShell(lab, 'hello');
    await chat.until(/echo: hello[^]*ready/);
    chat.write(KEY.left);
    await chat.until('1 thread');
    chat.resize(100, 30);
    await chat.until(/─{100}/);
    chat.write(KEY.escape);
    await chat.until(/─{100}\n› Ask Codex/);
    expect(chat.history().match(/1 thread|echo: hello|shell 99/g)).toEqual(['shell 99', 'echo: hello']);
    expectNoErase(chat);
  });

  test('a long line of code is wrapped by the terminal, so that a selection gives its bytes', async () => {
    const command = `curl ${numbered('--header 日本', 18).join(' ')}`;
    const lab = await openLab({ go: `1. Run:\n   \`\`\`sh\n   ${command}\n   echo next\n   \`\`\`\n\nThe end.` });
    const chat = lab.open(['go'], { kind, cols: 80 });
    await chat.until(/The end[^]*ready/);
    expect(chat.lines()).toContain(` ${command}\n     echo next\n`);
  });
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
  const chat = lab.open(['math'], { env: { CODEXY_IMAGES: 'iterm2' } });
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
  expect(await stripesIn(chat.output)).toEqual([]);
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
