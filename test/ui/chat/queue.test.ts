import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gate, never, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { RED, solid } from '../../support/pictures.ts';
import { KEY } from '../../support/pty-terminal.ts';
import { SUBAGENT_MODELS, spawnV1, spawnV2 } from '../../support/subagents.ts';

const SHIFT_LEFT = '\x1b[1;2D';
const ALT_UP = '\x1b[1;3A';
const SMALL = { cols: 80, rows: 24 };
const promptsOf = (lab) => lab.requests.map(({ prompt }) => prompt);
const threadOf = async (lab) => (await lab.json(['threads'])).threads[0].id;

async function queue(chat, text) {
  chat.write(text);
  await chat.until(`› ${text}`);
  chat.write(KEY.tab);
  await chat.until(new RegExp(`Queued[^]*↳ ${text}`));
}

test('Tab queues, the queue shows in every window, can be edited, and runs with no window open', async () => {
  const rest = gate();
  const lab = await openLab({ talk: sayInParts('Talking. ', rest.opened) });
  const chat = lab.open([], SMALL);
  await chat.until('ready');
  chat.write('talk');
  await chat.until('› talk');
  chat.write(KEY.tab);
  await chat.until('Talking.');
  await queue(chat, 'first');
  await queue(chat, 'second');

  const other = lab.open(['resume', await threadOf(lab)], SMALL);
  await other.until(/› talk[^]*Queued.*\n {2}↳ first\n {2}↳ second\n/);
  other.write(SHIFT_LEFT);
  await other.until(/↳ first\n─+\n› second/);
  await chat.untilGone('second');
  other.write(', edited');
  await other.until('› second, edited');
  other.write(KEY.tab);
  await chat.until('↳ second, edited');

  await Promise.all([chat.close(), other.close()]);
  rest.open();
  await expect.poll(() => promptsOf(lab), { timeout: 20_000 }).toEqual(['talk', 'first', 'second, edited']);
});

test('an interrupt returns unread steers in order and with their images, and they go before the queue', async () => {
  const lab = await openLab({ work: [runCommand('sleep 600', { yield_time_ms: 30_000 })] });
  const image = join(lab.project, 'red.png');
  writeFileSync(image, await solid(4, 4, RED).png().toBuffer());
  const chat = lab.open(['work'], SMALL);
  await chat.until('sleep 600');
  chat.submit('steer one');
  await chat.until(/Steering.*\n {2}↳ steer one/);
  chat.paste(image);
  await chat.until('› [Image #1]');
  chat.write(KEY.enter);
  await chat.until('↳ [Image #1]');
  await chat.until('Ask Codex');
  chat.write(ALT_UP);
  await chat.until('Codex already has it');
  await queue(chat, 'afterwards');
  chat.write(KEY.escape);
  await chat.until(/Queued \(waits for your message[^]*─\n› steer one\n {2}\[Image #1\][^]*ready/);
  expect(promptsOf(lab)).toEqual(['work']);

  chat.write(KEY.enter);
  await chat.until(/echo: afterwards[^]*ready/);
  expect(promptsOf(lab)).toEqual(['work', expect.stringContaining('steer one'), 'afterwards']);
  expect(JSON.stringify(lab.requests[1].body.input).match(/input_image/g)).toHaveLength(1);
});

test('a queued image comes back as a file, and a queue that another program stalled starts on Enter', async () => {
  const lab = await openLab({ talk: sayInParts('Talking. ', never) });
  const image = join(lab.project, 'red.png');
  writeFileSync(image, await solid(4, 4, RED).png().toBuffer());
  const conversation = await lab.conversation();
  await conversation.send('talk');
  await conversation.enqueue('waiting');
  await conversation.enqueue('look', { images: [image] });
  const { thread } = conversation.state.get();
  const { client, threadId } = await conversation.link();
  await client.call('turn/interrupt', { threadId, turnId: thread.turns[0].id });

  const chat = lab.open(['resume', threadId], SMALL);
  await chat.until(/Enter starts the next.*\n {2}↳ waiting\n {2}↳ look/);
  chat.write(ALT_UP);
  await chat.until('› [Image #1] look');
  chat.write(KEY.ctrl('c'), KEY.enter);
  await chat.until(/echo: waiting[^]*ready/);
  chat.write(KEY.up);
  await chat.until('› [Image #1] look');
  chat.write(KEY.enter);
  await expect.poll(() => JSON.stringify(lab.requests.at(-1).body.input), { timeout: 20_000 }).toContain('input_image');
});

test.for(['v1', 'v2'])('a %s subagent and a background command show while they run', async (kind) => {
  const task = kind === 'v1' ? 'scout' : 'Message Type: NEW_TASK\nTask name: /root/scout\nSender: /root\nPayload:\n';
  const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.1; done`;
  const exec = (cmd, ms) =>
    kind === 'v1'
      ? runCommand(cmd, { yield_time_ms: ms })
      : (reply) => reply.callCustom('exec', `await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: ms })})`);
  const lab = await openLab({
    delegate: kind === 'v1' ? spawnV1('scout') : spawnV2('scout'),
    [task]: [exec(waitFor('found'), 30_000)],
    listen: [exec(waitFor('served'), 250)],
  });
  const chat = lab.open(['-m', SUBAGENT_MODELS[kind], 'listen'], SMALL);
  await chat.until(/1 background command running · \/ps .* \/stop[^]*ready/);
  chat.submit('delegate');
  await chat.until(kind === 'v1' ? /◦ (?!Subagent)\w+ is running until/ : '◦ scout is running until');
  expect(chat.screen()).toContain('1 background command');
  for (const file of ['found', 'served']) writeFileSync(join(lab.project, file), '');
  await chat.until((screen) => screen.includes('ready') && !/is running|background command/.test(screen));
});

test('a steer that Codex has is read after the window closes, and is not kept as a draft too', async () => {
  const lab = await openLab({ work: [runCommand('until [ -e go ]; do sleep 0.1; done', { yield_time_ms: 30_000 })] });
  const chat = lab.open(['work']);
  await chat.until('Running until');
  chat.submit('last words');
  await chat.until('↳ last words');
  await chat.close();
  writeFileSync(join(lab.project, 'go'), '');
  const again = lab.open(['resume', await threadOf(lab)]);
  await again.until(/echo: last words[^]*ready/);
  expect(again.screen()).toContain('› Ask Codex');
});
