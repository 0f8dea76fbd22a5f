import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCheckpointLab } from '../../bridge/checkpoints/checkpoint-lab.ts';
import { applyPatch, gate, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const presser = (page) => (keys, wanted) => {
  page.write(keys);
  return page.until(wanted);
};

test('a turn that mends a test streams in, and leads to its failure, its output, its diff and its file', async () => {
  const [start, rest] = [gate(), gate()];
  const check = runCommand('sh check.sh', { login: false });
  const steps = [
    (reply) => start.opened.then(() => check(reply)),
    applyPatch('*** Update File: a.txt\n@@\n-broken\n+fixed'),
    check,
    sayInParts('First half', rest.opened, ', second half.'),
  ];
  const script = 'seq 200; grep -q fixed a.txt || { echo "Error: still wrong"; exit 1; }\n';
  const { lab, openTask } = await openCheckpointLab({ 'a.txt': 'broken\n', 'check.sh': script }, { mend: steps });
  const task = await openTask();
  const turn = task.turn('mend');
  await expect.poll(() => lab.requests.length).toBeGreaterThan(0);
  const page = lab.open(['trajectory', task.thread]);
  const press = presser(page);
  await page.until('● following');
  start.open();
  await page.until(/First half .*running/);
  rest.open();
  await turn;

  await press('4', /passed later +sh check\.sh[^]*Error: still wrong/);
  await press('1/still wrong\r', /^›.*sh check\.sh +» Error: still wrong/m);
  await press(KEY.enter, /1 of 2[^]*201 Error: still wrong/);
  await press(KEY.enter, 'Esc clear');
  await press(KEY.escape, 'second half');
  await press('K', (screen) => screen.includes('a.txt') && !screen.includes('second half'));
  await press('/a.txt\r', /^›.*a\.txt/m);
  await press('p', 'tool · a.txt');
  await press('d', /a\.txt +modified \+1 -1 · 1 patch call[^]*-broken[^]*\+fixed/);
  expect(page.screen()).not.toContain('check.sh');
});

test('turns on different days have dates, and one with no end is unfinished everywhere', async () => {
  const lab = await openLab();
  const lines = [
    [1, 'session_meta', { id: 'old', cwd: '/' }],
    [1, 'event_msg', { type: 'task_started', turn_id: 'a' }],
    [1, 'event_msg', { type: 'user_message', message: 'early' }],
    [1, 'event_msg', { type: 'task_complete', turn_id: 'a' }],
    [3, 'event_msg', { type: 'task_started', turn_id: 'b' }],
    [3, 'event_msg', { type: 'user_message', message: 'late' }],
  ].map(([day, type, payload]) => JSON.stringify({ timestamp: `2026-03-0${day}T12:00:00Z`, type, payload }));
  writeFileSync(join(lab.project, 'old.jsonl'), `${lines.join('\n')}\n`);
  const page = lab.open(['trajectory', 'old.jsonl'], { env: { TZ: 'UTC' } });
  const press = presser(page);
  await page.until(/Turn 1 .*2026-03-01[^]*Turn 2 .*unfinished · 2026-03-03/);
  await press('4', /Nothing failed[^]*Unfinished.*\n› no turn end .*late/);
  await press('/unfinished\r', /^›.*late/m);
  expect(page.screen()).not.toContain('Turn 1');
});
