import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeBigRollout } from '../../support/big-rollout.ts';
import { CODE_MODE_CONFIG, CODE_MODE_TURNS, runCodeMode } from '../../support/code-mode.ts';
import { gate, openLab, runCommand } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

function press(terminal, keys, wanted) {
  terminal.write(keys);
  return terminal.until(wanted);
}
const without = (text) => (screen) => !screen.includes(text);
const copies = ({ output }) =>
  [...output.matchAll(/\x1b\]52;c;([^\x07]*)\x07/g)].map(([, text]) => Buffer.from(text, 'base64').toString());

test('the picker leads to every view of a code-mode turn, at 60x15 too, and starts no server', async () => {
  const lab = await openLab({ ...CODE_MODE_TURNS }, CODE_MODE_CONFIG);
  await runCodeMode(lab);
  const page = lab.open(['trajectory'], { cols: 100, rows: 50 });
  await page.until('Both reviewers agree');
  await press(page, 'no such words', 'No thread matches');
  await press(page, `${KEY.ctrl('u')}variance test fails`, /› The variance test/);
  await press(page, KEY.enter, /▾ Turn 1[^]*step 1 · request 1[^]*node test\.js.*✗ failed/);

  await press(page, 'z', /▸ Turn 1.*records/);
  await press(page, 'z', 'node test.js');
  await press(page, '/run("sleep\r', without('spawn'));
  await press(page, KEY.enter, /1 const run = /);
  await press(page, 'c', 'clipboard');
  expect(copies(page)[0]).toMatch(/^const run = [^]*text\(output\);\n$/);
  await press(page, 'r', /Raw JSON[^]*"timestamp"/);
  await press(page, 'w', 'no wrap');
  await press(page, 'wr\r', 'Esc clear');
  await press(page, KEY.escape, 'spawn');

  await press(page, '2g', '┄ first token');
  await press(page, ' ll', (screen) => /range \d/.test(screen) && !screen.includes('spawn'));
  await press(page, KEY.escape, 'spawn');
  const scale = () => /^ ▲.*/m.exec(page.screen())?.[0].slice(26);
  const whole = scale();
  await press(page, '+', () => scale() !== whole);
  await press(page, '0', () => scale() === whole);

  await press(page, '4', /What failed.*\n› .*node test\.js[^]*1 turn · 1 prompt[^]*Total +[\d,]+[^]*Slowest tools/);
  await press(page, '1gf', /^›.*✗ failed/m);
  await press(page, 'G', /^›.*The test failed/m);
  await press(page, '3', /INPUT +MODEL +TOOL[^]*▸/);
  await press(page, 'r ', 'replay paused ×1');
  await press(page, 'xx ', 'replay ×4');
  await page.until(/^›.*The test failed/m);
  await page.untilGone('end replay');

  page.resize(60, 15);
  await press(page, '1/Check the formula\r', 's subagent');
  await press(page, 's', /Trajectory {2}subagent[^]*formula is right/);
  await press(page, KEY.escape, 'Trajectory  The variance');
  await press(page, '?', 'Every view');
  await press(page, KEY.escape, 'Esc clear');
  await press(page, KEY.escape, 'Esc back');
  await press(page, KEY.escape, 'Tab archive');
  page.write(KEY.ctrl('c'));
  expect((await page.exited).exitCode).toBe(0);
  expect(await lab.serverPid()).toBeUndefined();
});

test('from chat it keeps the draft, follows until the cursor moves up, and shows escapes as text', async () => {
  const [second, last] = [gate(), gate()];
  const lab = await openLab(
    {
      work: [
        runCommand(String.raw`printf 'one\033]0;title\007\033[2Jtwo\n'`),
        (reply) => second.opened.then(() => runCommand('echo second-call')(reply)),
        (reply) => last.opened.then(() => reply.say('the end')),
      ],
    },
    { sandbox_mode: 'danger-full-access' },
  );
  const tools = join(lab.root, 'tools');
  mkdirSync(tools);
  for (const name of ['xclip', 'pbcopy']) {
    writeFileSync(join(tools, name), '#!/bin/sh\ncat > "$HOME/copied"\n');
    chmodSync(join(tools, name), 0o755);
  }
  const chat = lab.open([], { env: { DISPLAY: ':scratch', PATH: `${tools}:${lab.env.PATH}` } });
  await press(chat, KEY.ctrl('t'), 'Nothing is recorded yet');
  chat.submit('work');
  await chat.until(/Ran printf.* #1/);
  await press(chat, `my draft${KEY.ctrl('t')}`, '● following');
  second.open();
  await chat.until(/^›.*echo second-call/m);
  await press(chat, KEY.up, '○ not following');
  last.open();
  await chat.until('the end');
  expect(chat.screen()).toMatch(/^›.*printf/m);
  await press(chat, 'G', /^›.*the end/m);
  await press(chat, KEY.escape, '› my draft');

  await press(chat, KEY.alt('o'), /1 second-call/);
  await press(chat, 'q', '› my draft');
  await press(chat, `${KEY.ctrl('u')}/trajectory 9\r`, 'Give a number from 1 to 2');
  await press(chat, `${KEY.ctrl('u')}/trajectory 1\r`, 'one␛]0;title␇␛[2Jtwo');
  expect(chat.output).not.toContain('\x1b]0;title');
  await press(chat, '\tc', 'Copied');
  expect(readFileSync(join(lab.root, 'copied'), 'utf8')).toBe('one\x1b]0;title\x07\x1b[2Jtwo\n');

  await press(chat, `q${KEY.left}`, /›.*work/);
  await chat.until('Agents');
  await press(chat, 't', '1 Ledger');
  await press(chat, KEY.escape, 'Agents');
  await press(chat, KEY.escape, 'second-call #2');
});

test('a long rollout opens at its end, loads earlier pages, and moves the window of its graph', async () => {
  const lab = await openLab();
  const { path, turns } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 8_000_000 });
  const page = lab.open(['trajectory', path]);
  await page.until(new RegExp(`${turns + 1} turns[^]*›.*answer ${turns}`));
  await press(page, '/prompt 0\r', /1 record in the whole thread[^]*› turn 1 .*prompt 0/);
  await press(page, KEY.enter, /Prompt[^]*prompt 0/);
  await press(page, KEY.escape, /^›.*prompt 0[^]*answer 1\b/m);
  await press(page, KEY.escape, 'in the whole thread');
  await press(page, KEY.escape, 'answer 1');
  await press(page, '}', /^›.*prompt [1-9]\d\b/m);
  await press(page, '{', /^›.*prompt 0/m);
  await press(page, `3/answer ${turns - 100}\r`, new RegExp(`INPUT[^]*›.*answer ${turns - 100}`));
  await press(page, '/\x15answer 0\r', /INPUT[^]*›.*answer 0/);
  await press(page, KEY.escape, 'q quit');
  await press(page, '1G', new RegExp(`of turns \\d+–${turns + 1}[^]*›.*answer ${turns}`));
  await press(page, 'g', 'Earlier records');
  const firstTurn = () => Number(/▾ Turn (\d+)/.exec(page.screen())?.[1]);
  const before = firstTurn();
  await press(page, 'g', without('arlier records'));
  await press(page, 'g', (screen) => screen.includes('Earlier records') && firstTurn() < before);
  await press(page, 'L/no such words\r', (screen) => /No loaded record/.test(screen) && !/arlier records/.test(screen));
  await press(page, KEY.escape, 'q quit');
  await press(page, '3G', /\d before\n/);
  await press(page, '[', /\d before, 400 after/);
  await press(page, 'g', /^›.*prompt 0/m);
  expect(page.screen()).toContain(' Turn 1 ');
  expect(page.screen()).not.toContain('before');
});

test('the inspector searches all of a long output', async () => {
  const rows = Array.from({ length: 70_000 }, (_, n) => `row number ${n + 1}`);
  rows[4] += ' needle';
  rows[4499] += ' NEEDLE';
  // This one wraps, and lies beyond the megabyte that a record is first read with. The engine records less than that.
  rows.push(`${'0'.repeat(181)}needle!`);
  const lab = await openLab();
  const path = join(lab.root, 'rollout.jsonl');
  const records = [
    ['session_meta', { id: '0199aaaa-0000-7000-8000-000000000001', cwd: lab.project }],
    ['response_item', { type: 'function_call', call_id: 'a', name: 'list_rows', arguments: '{}' }],
    ['response_item', { type: 'function_call_output', call_id: 'a', output: rows.join('\n') }],
  ];
  writeFileSync(path, records.map(([type, payload]) => `${JSON.stringify({ type, payload })}\n`).join(''));
  const page = lab.open(['trajectory', path]);
  await page.until('Earlier records');
  await press(page, 'L', /^›.*list_rows/m);
  const highlighted = () => {
    const { active } = page.emulator.buffer;
    const cells = Array.from({ length: 100 * 30 }, (_, at) => active.getLine(Math.floor(at / 100)).getCell(at % 100));
    return cells.map((cell) => (cell.isInverse() && cell.isUnderline() ? cell.getChars() : '')).join('');
  };
  const showing = (tally, text, match) => (screen) =>
    screen.includes(tally) && screen.includes(text) && highlighted() === match;

  await press(page, KEY.enter, /─ Output ─[^]*row number 1\n/);
  await press(page, '/needle', showing('1 of 3', 'row number 5 needle', 'needle'));
  await press(page, KEY.enter, 'n next');
  await press(page, 'n', showing('2 of 3', 'row number 4500 NEEDLE', 'NEEDLE'));
  await press(page, 'n', showing('3 of 3', '0nee\n', 'needle'));
  await press(page, 'w', showing('3 of 3 · no wrap', '0needle!', 'needle'));
  await press(page, 'n', showing('1 of 3', 'row number 5 needle', 'needle'));
  await press(page, 'NN', showing('2 of 3', 'row number 4500 NEEDLE', 'NEEDLE'));
  await press(page, KEY.escape, showing('Esc back', 'row number 4500 NEEDLE', ''));
  await press(page, '/needle\r', '2 of 3');
  await press(page, '/haystack', 'no match');
  await press(page, KEY.escape, (screen) => screen.includes('Esc back') && !screen.includes('no match'));
  await press(page, KEY.escape, 'Enter inspect');
  expect(page.screen()).toContain('list_rows');
});
