import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyPatch, askToRun, gate, openLab, runCommand } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SIZE = { cols: 100, rows: 60 };
const plan = (done) => (reply) =>
  reply.call('update_plan', {
    plan: ['Reproduce', 'Fix'].map((step, at) => ({
      step,
      status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
    })),
  });
const after = (text, from) => text.slice(text.indexOf(from), text.lastIndexOf('\n\n────'));

const CHECK = `const { mean } = require('./src/stats.js');
for (let n = 0; n < 30; n++) console.log('ok', n);
process.on('exit', () => { for (let n = 30; n < 60; n++) console.log('ok', n); });
try { require('node:assert/strict').equal(mean([2, 4]), 3); } catch (error) { console.log(error.stack); process.exitCode = 1; }
`;

test('a bug fix reads at a glance, and one key gives all of it', async () => {
  const thinking = gate();
  const lab = await openLab({
    fix: [
      runCommand('ls src'),
      runCommand('cat src/stats.js'),
      plan(0),
      runCommand('grep -rn median src'),
      runCommand('cat check.cjs | tee copy.cjs'),
      async (reply) => {
        await reply.think('**Running the check**\n\nIt should fail.');
        await thinking.opened;
        runCommand('node check.cjs > log; code=$?; cat log; exit $code')(reply);
      },
      applyPatch(
        `*** Update File: src/stats.js\n@@\n-exports.mean = (xs) => sum(xs) / 3;\n+exports.mean = (xs) => sum(xs) / xs.length;`,
      ),
      applyPatch(`*** Add File: big.js\n${Array.from({ length: 120 }, (_, n) => `+call(${n});`).join('\n')}`),
      runCommand('node check.cjs > log; code=$?; cat log; exit $code'),
      plan(2),
      (reply) => reply.say(`Fixed in [stats.js](${lab.project}/src/stats.js:2).`),
    ],
  });
  lab.configure('editor = "vscode"');
  mkdirSync(join(lab.project, 'src'));
  writeFileSync(
    join(lab.project, 'src/stats.js'),
    'const sum = (xs) => xs.reduce((a, b) => a + b);\nexports.mean = (xs) => sum(xs) / 3;\n',
  );
  writeFileSync(join(lab.project, 'check.cjs'), CHECK);
  const chat = lab.open(['fix'], { ...SIZE, env: { COLORTERM: 'truecolor' } });
  await chat.until(/Running the check \(\d+s · Esc to interrupt\)\n {2}▸ Reproduce\n {2}○ Fix\n─/);
  thinking.open();
  await chat.until(/Fixed in[^]*ready/);

  const turn = after(chat.history(), '› fix');
  expect(turn).toMatch(
    /exit 1 #5\n {2}└ AssertionError[^✗•]*\n +2 !== 3\n[^✗•]*… \d+ more lines · \/trajectory 5 opens it\n/,
  );
  expect(turn.replace(/\n {2}└ AssertionError[^•]*/, '\n')).toBe(`› fix

• Explored read src/stats.js · searched for median (no match) · listed src #1-3
• Ran cat check.cjs | tee copy.cjs #4
✗ Ran node check.cjs > log; code=$?; cat log; exit $code · exit 1 #5
• Edited src/stats.js (+1 -1) #6
  2 - exports.mean = (xs) => sum(xs) / 3;
  2 + exports.mean = (xs) => sum(xs) / xs.length;
• Added big.js (+120 -0) #7
  1 + call(0);
  2 + call(1);
  … 118 more lines · /trajectory 7 opens it
• Ran node check.cjs > log; code=$?; cat log; exit $code #8

• Plan · 2 of 2 done
  └ ✓ Reproduce
    ✓ Fix

• Fixed in src/stats.js:2.

─ 4 files changed: big.js, copy.cjs, log, src/stats.js (+185 -1)`);
  expect(chat.output.split(`\x1b]8;;vscode://file${lab.project}/src/stats.js:2\x1b\\`).length).toBeGreaterThan(2);
  const backgrounds = (text) => {
    const row = chat.emulator.buffer.active.getLine(
      chat
        .history()
        .split('\n')
        .findIndex((line) => line.includes(text)),
    );
    return [...new Set([3, 44, 99].map((column) => row.getCell(column).getBgColor().toString(16)))];
  };
  expect([backgrounds('› fix'), backgrounds('2 + exports')]).toEqual([['323232'], ['17301b', '1d5126']]);

  chat.write(KEY.ctrl('x'));
  await chat.until(/Fixed in[^]*The full transcript; Ctrl\+X switches back/);
  expect(chat.history()).toMatch(
    /• Ran ls src · exit 0 #1\n {2}└ stats.js\n[^]*▸ Reproduce[^]*It should fail[^]*120 \+ call\(119\)/,
  );
});

test('a patch of 500 files is a few rows, and its approval has every line', async () => {
  const files = Array.from({ length: 500 }, (_, n) => `*** Add File: d/f${n}.js\n+one(${n});\n+two(${n});`).join('\n');
  const open = async (sandbox_mode) =>
    (await openLab({ go: [applyPatch(files), 'The end.'] }, { sandbox_mode })).open(['go'], SIZE);
  const asking = await open('read-only');
  await asking.until('Apply these changes?');
  expect(asking.history().match(/\+ two\(\d+\)/g)).toHaveLength(500);

  const chat = await open('danger-full-access');
  await chat.until(/The end[^]*ready/);
  const rows = after(chat.history(), '• Added 500 files (+1,000 -0)').split('\n');
  expect(rows.slice(5, 7)).toEqual(['  └ d/f101.js (+2 -0)', '  … 495 more files · /trajectory 1 opens it']);
});

test('an approval has a cursor, can be left for the agents page, and takes a reason with a refusal', async () => {
  const lab = await openLab({ go: [askToRun('touch one'), askToRun('touch two')], 'use three': 'Understood.' });
  const chat = lab.open(['go'], SIZE);
  await chat.until('› y    Yes');
  chat.write(KEY.left);
  await chat.until(/Needs you[^]*touch one/);
  chat.write(KEY.escape);
  await chat.until('› y    Yes');
  chat.write(KEY.down, KEY.up, KEY.enter);
  await chat.until(/Ran touch one · you approved[^]*\$ touch two[^]*› y {4}Yes/);
  chat.write(KEY.up);
  await chat.until('› t    No, and tell Codex why');
  chat.write(KEY.enter);
  await chat.until('Tell Codex why not');
  chat.write(KEY.escape);
  await chat.until('Run this command?');
  chat.write(KEY.up, KEY.enter);
  await chat.until('Tell Codex why not');
  chat.submit('use three');
  await chat.until(/Run touch two · you declined[^]*› use three\n\n• Understood[^]*ready/);
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['go', 'go', 'use three']);
  expect(existsSync(join(lab.project, 'two'))).toBe(false);
});

test('an Enter that was meant for a draft approves nothing', async () => {
  const asking = gate();
  const lab = await openLab({ go: [(reply) => asking.opened.then(() => askToRun('touch one')(reply))] });
  const chat = lab.open(['go'], SIZE);
  await chat.until('Working');
  chat.write('my draft');
  await chat.until('› my draft');
  asking.open();
  await chat.until('Run this command?');
  await new Promise((resolve) => setTimeout(resolve, 600));
  chat.write(KEY.enter, KEY.up);
  await chat.until('› t    No, and tell');
  expect(existsSync(join(lab.project, 'one'))).toBe(false);
});

test('/resume takes a title as the list shows it, and a review leaves no row of its own', async () => {
  const lab = await openLab();
  await lab.newThread('Explain   the build\nin detail');
  await lab.newThread('Write the release notes for the coming version');
  const chat = lab.open([], SIZE);
  await chat.until('ready');
  chat.submit('/resume Explain the build');
  await chat.until(/echo: Explain[^]*ready/);
  chat.submit('/resume Write the release no…');
  await chat.until(/echo: Write the release[^]*ready/);
  chat.submit('/review the notes');
  await chat.until(/Review finished[^]*ready/);
  expect(chat.history().split('could not find bubblewrap').length).toBeLessThan(3);
  chat.write(KEY.left);
  await chat.until(/Explain the build/);
  await chat.until(/All 3\b/);
  expect(chat.screen()).not.toContain('internal');
});

test('a patch that cannot be written says why', async () => {
  const lab = await openLab({ go: [applyPatch('*** Add File: taken/a.txt\n+x'), 'The end.'] });
  writeFileSync(join(lab.project, 'taken'), '');
  const chat = lab.open(['go'], SIZE);
  await chat.until('Apply these changes?');
  chat.write('y');
  await chat.until('The end');
  expect(chat.history()).toMatch(/✗ Add taken\/a.txt .* failed #1\n\n! Failed to /);
});

test('a message that is written at an approval is a message, and each of two requests is named at its question', async () => {
  const both = (reply) => [askToRun('touch one')(reply), askToRun('touch two')(reply)];
  const lab = await openLab({ go: [both] });
  const chat = lab.open(['go'], SIZE);
  await chat.until(/\$ touch (\w+)\n\n─+\n {2}Run this command\?.*\n {2}Asks to run touch \1/);
  await new Promise((resolve) => setTimeout(resolve, 600));
  chat.submit('stop, do not run this');
  await chat.until(/Steering.*\n {2}↳ stop, do not run this|Run this command/);
  await chat.until('Run this command?');
  chat.write(KEY.escape);
  await chat.until(/─\n› stop, do not run this[^]*ready/);
  expect(readdirSync(lab.project)).toEqual([]);
});

test('what a row cannot hold, or an exit code hides, is still told', async () => {
  const long = `const text = '${'padding '.repeat(40)}`;
  const lab = await openLab({
    go: [
      runCommand('true', { workdir: '/nowhere' }),
      runCommand('printf "FAIL adds\\nAssertionError: 2 !== 3\\n1 failed\\n" | tail -5'),
      runCommand(`echo ${'checking '.repeat(12)}&& touch written.txt`),
      applyPatch(`*** Update File: a.js\n@@\n-${long}old';\n+${long}new';`),
      'The end.',
    ],
  });
  writeFileSync(join(lab.project, 'a.js'), `${long}old';\n`);
  const chat = lab.open(['go'], SIZE);
  await chat.until('The end.');
  for (const told of [
    /could not start #1\n {2}└ Failed to/,
    /exit 0, with failures #2\n[^•]*2 !== 3/,
    /….*touch written.txt #3/,
    /- ….*old';\n.*\+ ….*new';/,
  ])
    expect(chat.history()).toMatch(told);
});
