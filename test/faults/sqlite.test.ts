import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { findDatabase } from '../../src/codex/database.ts';
import { openLab } from '../support/lab.ts';
import { expectCause, keptFile } from './fault-lab.ts';

test('locked and newer databases are named, threads are read without them, and no text is lost', async () => {
  const lab = await openLab();
  const id = await lab.newThread('the walrus');
  async function expectReadableOnly(cause) {
    const [list, read, send] = await Promise.all([
      lab.json(['threads']),
      lab.run(['read', id]),
      lab.run(['send', '--thread', id], { input: 'piped in' }),
    ]);
    expect(list.threads).toMatchObject([{ id }]);
    expect(read.stdout).toContain('echo: the walrus');
    expectCause(send.stderr, cause);
    expect(readFileSync(keptFile(send.stderr), 'utf8')).toBe('piped in');
  }

  const newer = ['state', 'queue', 'goals'].map((family) => join(lab.home, `${family}_99.sqlite`));
  for (const path of newer) {
    const database = new DatabaseSync(path);
    database.exec('CREATE TABLE unheard_of (id)');
    database.close();
  }
  await expectReadableOnly(/queue_99\.sqlite, cannot be read.*newer Codex/);
  for (const path of newer) rmSync(path);

  const holders = ['state', 'queue'].map((family) => new DatabaseSync(findDatabase(lab.home, family)));
  for (const holder of holders) holder.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  // The engine waits 15 s for its database, and no setting shortens that.
  const chat = lab.open(['my only copy'], { cols: 200 });
  const put = lab.run(['bin', 'put', id]);
  await expectReadableOnly(/queue_\d+\.sqlite, cannot be read: database is locked/);
  const locked = /state_\d+\.sqlite is locked\. Close the program that holds it/;
  expectCause((await put).stderr, locked);
  await chat.until(/is locked[^]*─\n› my only copy/);
  expectCause(chat.screen(), locked);
  expect((await lab.json(['bin', 'list'])).entries).toEqual([]);

  for (const holder of holders) holder.close();
  chat.write('\r');
  await chat.until('echo: my only copy');
});
