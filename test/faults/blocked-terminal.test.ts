import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { attempt } from '../../src/base/errors.ts';
import { listFolder } from '../../src/base/files.ts';
import { openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

test('a terminal that flow control has stopped loses no output, and keeps neither the draft nor SIGTERM waiting', async () => {
  const lab = await openLab();
  const folder = join(lab.env.CODEXY_HOME, 'drafts');
  const drafts = () =>
    listFolder(folder).map((name) => attempt(() => JSON.parse(readFileSync(join(folder, name), 'utf8')).text));
  const chat = lab.open();
  await chat.until('ready');
  await execa('sh', ['-c', 'stty ixon -ixany < "$0"', chat.child.ptsName]);

  chat.write(KEY.ctrl('s'), 'unseen 长');
  await expect.poll(drafts).toEqual(['unseen 长']);
  expect(chat.screen()).not.toContain('unseen');
  chat.write(KEY.ctrl('q'));
  await chat.until('› unseen 长');

  chat.write(KEY.ctrl('s'), ' and more');
  await expect.poll(drafts).toEqual(['unseen 长 and more']);
  chat.child.kill('SIGTERM');
  expect(await chat.exited).toMatchObject({ exitCode: 143 });
  expect(drafts()).toEqual(['unseen 长 and more']);
});
