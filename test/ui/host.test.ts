import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askToRun, CODEXY, gate, openLab, sayInParts } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

test('chat, agents and the trajectory work through `serve`, and only changes cross the link', async () => {
  const rest = gate();
  const long = Array.from({ length: 200 }, (_, n) => `Paragraph ${n} of a long answer.\n\n`);
  const lab = await openLab({
    work: [askToRun('touch allowed'), sayInParts(...long, 'Nearly', rest.opened, ' there')],
    'on the side': [askToRun('touch beside'), 'side done'],
  });
  writeFileSync(join(lab.project, 'notes.txt'), '');
  const log = join(lab.root, 'crossings');
  const serve = ['sh', '-c', '"$0" "$1" serve --stdio | tee "$2"', process.execPath, CODEXY, log];
  lab.configure(`[hosts.box]\ncommand = ${JSON.stringify(serve)}`);
  const window = lab.open(['--host', 'box']);
  const step = (keys, wanted) => {
    window.write(keys);
    return window.until(wanted);
  };

  await window.until('ready');
  await step('@note', '▸ notes.txt');
  await step(KEY.ctrl('u'), 'Ask Codex');
  window.submit('work');
  await window.until('Run this command?');
  await step('y', 'Nearly');
  await step('later', '› later');
  await step(KEY.tab, '↳ later');
  rest.open();
  await window.until(/echo: later[^]*ready/);
  expect(window.history().match(/Paragraph \d+/g)).toHaveLength(200);
  window.submit('/rename Crossed');
  await window.until('now named Crossed');
  window.submit('/diff');
  await window.until('1 file changed in this task');

  await step(KEY.ctrl('u') + KEY.ctrl('t'), /Trajectory +Crossed[^]*touch allowed/);
  await step(KEY.enter, 'copy');
  await step('r', 'Raw JSON');
  await step('q', 'Ask Codex');

  await step(KEY.left, /Agents[^]*Crossed[^]*echo: later/);
  await step('n', 'New task in');
  window.submit('on the side');
  await window.until('y approve');
  await step('y', /Needs you 0 +● Working 0[^]*side done/);
  await step(KEY.ctrl('k'), 'to the bin');
  await step('u', 'Restored');
  await step('/', 'Search');
  await step('Paragraph 150', /1 found[^]*Crossed/);
  await step(KEY.enter, 'clear search');
  window.write('q');
  expect(await window.exited).toMatchObject({ exitCode: 0 });
  expect(['allowed', 'beside'].map((name) => existsSync(join(lab.project, name)))).toEqual([true, true]);

  const frames = readFileSync(log, 'utf8').split('\n');
  const copies = frames.filter((frame) => frame.includes('Paragraph 77 ') && /"(thread|turns)"/.test(frame));
  // As it streams, as the turn's final message, and in the previews: not again with each later change.
  expect(copies.length).toBeLessThan(8);
});
