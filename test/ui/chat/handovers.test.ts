import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOfImage } from '../../../src/base/kept-images.ts';
import { runningTurn } from '../../../src/thread/model.ts';
import { Panels } from '../../../src/ui/chat/panels/panels.ts';
import { never, openLab } from '../../support/lab.ts';
import { RED, solid } from '../../support/pictures.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SMALL = { cols: 80, rows: 24 };
const imagesSent = (lab) => JSON.stringify(lab.requests.at(-1).body.input).match(/input_image/g)?.length;
const line = (text) => `\x1b[200~${text}\x1b[201~\r`;

async function writeImage(lab) {
  const image = join(lab.project, 'red.png');
  writeFileSync(image, await solid(4, 4, RED).png().toBuffer());
  return image;
}

test('images outlast a command, a fork and a new thread keep what was chosen, and keys typed ahead reach the next chat', async () => {
  const lab = await openLab();
  const image = await writeImage(lab);
  const chat = lab.open(['-i', image, '-s', 'workspace-write', '-c', 'model_reasoning_effort="high"'], SMALL);
  await chat.until(/› \[Image #1\][^]*high.*ready/);
  chat.submit('/model low');
  await chat.until(/› \[Image #1\]\n.*low.*ready/);
  chat.submit('/plan this');
  await chat.until(/echo:[^]*Plan mode.*ready/);
  expect(imagesSent(lab)).toBe(1);
  chat.submit('/permissions read-only');
  await chat.until(/read.only/i);

  chat.write(line('/fork'), line('in the fork'));
  await chat.until(/This is a fork[^]*echo: in the fork[^]*Plan mode.*low.*ready/);
  expect(lab.requests.at(-1).body.reasoning.effort).toBe('low');
  chat.submit('/status');
  await chat.until(/Permissions +Read.only/i);

  chat.write(line('/clear'), line('afresh'), 'and more');
  await chat.until(/echo: afresh[^]*› and more\n.*low.*ready/);
  expect(lab.requests.at(-1).body.reasoning.effort).toBe('low');
  expect(imagesSent(lab)).toBeUndefined();
});

test('the agents page asks about trust, and sends the images of a draft from the chat', async () => {
  const lab = await openLab();
  const image = await writeImage(lab);
  const chat = lab.open(['hello'], SMALL);
  await chat.until(/echo: hello[^]*ready/);
  chat.paste(image);
  await chat.until('› [Image #1]');
  await chat.close();

  const cwd = join(lab.root, 'unknown');
  mkdirSync(cwd);
  const config = () => readFileSync(join(lab.home, 'config.toml'), 'utf8');
  const page = lab.open(['agents'], { ...SMALL, cwd });
  await page.until('echo: hello');
  page.write('m');
  await page.until('› [Image #1]');
  page.write(KEY.enter);
  await page.until('Sent to');
  await expect.poll(() => imagesSent(lab), { timeout: 20_000 }).toBe(1);

  page.write('n', line('new work'));
  await page.until('Do you trust ~/unknown?');
  page.write('n');
  await page.until('No thread was started');
  expect(config()).not.toContain(cwd);
  page.write('n');
  await page.until('› new work');
  page.write(KEY.enter);
  await page.until('Do you trust');
  page.write('y');
  await page.until('echo: new work');
  expect(config()).toContain(cwd);
});

test('an interrupt pauses the goal, and the images that are taken back do not pile up', async () => {
  const lab = await openLab({ stall: () => never });
  const conversation = await lab.conversation();
  await conversation.send('stall');
  await conversation.call('setGoal', { status: 'active', objective: 'Paint the fence' });
  await conversation.interrupt();
  expect((await conversation.call('goal')).status).toBe('paused');
  await expect.poll(() => runningTurn(conversation.state.get().thread)).toBeUndefined();

  const files = Array.from({ length: 105 }, (_, n) => fileOfImage(`data:image/png;base64,${btoa(`${n}`)}`, lab.env));
  expect(readdirSync(join(files[0], '..'))).toHaveLength(100);
  expect(readFileSync(files.at(-1), 'utf8')).toBe('104');
});

test('the key that closes a menu does not answer the prompt behind it when it repeats', async () => {
  const panels = new Panels({ hasDraft: () => false, pass() {} });
  const heard = [];
  const named = (name) => (close) => ({ rows: () => [name], handle: () => close(heard.push(name)) });
  panels.show(named('menu'));
  panels.show(named('prompt'), { unasked: true });
  const key = { kind: 'key', name: 'escape' };
  panels.route(key);
  panels.route(key);
  expect(heard).toEqual(['menu']);
  await expect.poll(() => panels.shown.get().panel?.rows(), { timeout: 20_000 }).toEqual(['prompt']);
});
