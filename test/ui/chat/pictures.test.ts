import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ATTRIBUTES_QUERY } from '../../../src/terminal/replies.ts';
import { openLab } from '../../support/lab.ts';
import { BLUE, GREEN, RED, solid, stripesIn } from '../../support/pictures.ts';

const view = (path) => (reply) => reply.call('view_image', { path });
const ANSWER = '**Wide:** ![plot](图%20b.png) and ![gone](no.png)\n\nThe end.';
const stripes = (count, columns, colour) => Array(count).fill({ columns, colour });

test('viewed and Markdown pictures show, and come back after a resize and on resume', async () => {
  const lab = await openLab({ look: [view('a.png'), ANSWER], again: [view('a.png'), 'Seen $x^2$ again.'] });
  await solid(64, 64, RED).toFile(join(lab.project, 'a.png'));
  await solid(1200, 40, GREEN).toFile(join(lab.project, '图 b.png'));
  const chat = lab.open([], { kind: 'iterm' });
  const sent = (terminal, from = 0) => stripesIn(terminal.output.slice(from));
  const drawn = (terminal, from, wanted) =>
    expect.poll(() => sent(terminal, from), { timeout: 30_000 }).toEqual(expect.arrayContaining(wanted));
  await chat.until('›');
  chat.submit('look');
  await chat.until(/Viewed image a\.png #1\n{6}• Wide: \[image: plot\] \(图%20b\.png\)\n{4} {2}and .* no such file/);
  await drawn(chat, 0, [...stripes(1, 7, RED), ...stripes(1, 98, GREEN)]);
  expect(chat.output).toContain(`\x1b]8;;file://${lab.project}/a.png`);

  await chat.until('The end.');
  chat.submit('/source');
  await chat.until(`\n${ANSWER}`);

  let from = chat.output.length;
  chat.resize(62, 30);
  // A resize is heard at once and painted after a pause, in which Ctrl+L must not be lost.
  await chat.until(() => chat.output.includes(ATTRIBUTES_QUERY, from));
  chat.write('\x0c');
  await drawn(chat, from, [...stripes(1, 7, RED), ...stripes(1, 60, GREEN)]);

  writeFileSync(join(lab.project, 'a.png'), await solid(64, 64, BLUE).png().toBuffer());
  from = chat.output.length;
  chat.submit('again');
  await chat.until('again.');
  await drawn(chat, from, stripes(1, 7, BLUE));

  await chat.until('ready');
  chat.submit('/trajectory 1');
  await chat.until('Picture 1');
  // The record keeps what the model saw, though the file has changed since.
  await drawn(chat, chat.output.lastIndexOf('\x1b[?1049h'), stripes(1, 7, RED));
  await chat.close();

  const id = lab.requests[0].body.prompt_cache_key;
  const resumed = lab.open(['resume', id], { kind: 'iterm', cwd: lab.root });
  await drawn(resumed, 0, [...stripes(1, 7, BLUE), ...stripes(1, 98, GREEN)]);

  const plain = lab.open(['resume', id]);
  await plain.until(/Viewed image a\.png #1\n\n• Wide: \[image: plot\] \(图%20b\.png\) and .* no such file/);
  await plain.until('again.');
  expect(plain.output).not.toMatch(/1337;File|[\u{100000}-\u{10ffff}]/u);
});

test('an attached picture shows under its prompt', async () => {
  const lab = await openLab();
  await solid(30, 40, RED).toFile(join(lab.project, 'a.png'));
  const args = ['exec', '--json', '--skip-git-repo-check', '--image', 'a.png', '--', 'what is it'];
  const id = JSON.parse((await lab.codex(args)).stdout.split('\n')[0]).thread_id;
  const chat = lab.open(['resume', id], { kind: 'iterm' });
  await chat.until(/what is it\n {2}\[image.*\]\n{4}• echo/);
  expect(await stripesIn(chat.output)).toEqual(expect.arrayContaining(stripes(1, 3, RED)));
});
