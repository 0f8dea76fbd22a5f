import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLab } from '../support/lab.ts';
import { needTex } from '../support/needs.ts';

const TEXT = 'First $a^2$ here.\n\nSecond $b^2$ and $c^2$ there.\n\nThe end.';
const images = ({ output }) => output.split('1337;File').length - 1;

test("the chat sends one image until iTerm2's dialog is answered, and text and typing go on", async (context) => {
  needTex(context);
  const lab = await openLab({ math: TEXT });
  const chat = lab.open(['math'], { kind: 'iterm' });
  chat.asksPermission = true;
  await chat.until(/First {3,}here[^]*Second {3,}and {3,}there[^]*The end/);
  chat.write('typing');
  await chat.until('› typing');
  expect(images(chat)).toBe(1);

  chat.allowImages();
  await chat.until(() => images(chat) >= 4);
  chat.write('!');
  await chat.until(/› typing!$/m);
  expect(chat.history().match(/First|Second|The end/g)).toEqual(['First', 'Second', 'The end']);
});

test('render waits for the dialog after its first image', async (context) => {
  needTex(context);
  const lab = await openLab();
  writeFileSync(join(lab.root, 'page.md'), TEXT);
  const terminal = lab.open(['render', join(lab.root, 'page.md')], { kind: 'iterm' });
  terminal.asksPermission = true;
  await terminal.until(() => images(terminal) > 0 && terminal.output.endsWith('\x1b[c'));
  expect(images(terminal)).toBe(1);
  terminal.allowImages();
  expect((await terminal.exited).exitCode).toBe(0);
  expect(images(terminal)).toBe(3);
  expect(terminal.screen()).toMatch(/^First +here\.\n\nSecond +and +there\.\n\nThe end\.$/);
});
