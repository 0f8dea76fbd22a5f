import { copyFileSync, cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { loadCatalog, readCatalog } from '../../src/codex/catalog.ts';
import { readNewest } from '../../src/codex/catalog-index.ts';
import { readGoals } from '../../src/codex/goals.ts';
import { openLab } from '../support/lab.ts';
import { addManyThreads, writeThread } from '../support/many-threads.ts';
import { makeScratch } from '../support/scratch.ts';

test('each thread is listed once, whatever the index knows of it', async () => {
  const lab = await openLab();
  const { home } = lab;
  const real = await lab.newThread('a real one');
  const seeded = addManyThreads(lab, 1200);
  const copied = writeThread(home, { at: 1e12, cwd: '/其他 folder', prompt: 'copied in', provider: 'other' });
  const names = [{ thread_name: 'first' }, { thread_name: '最后' }].map((n) => JSON.stringify({ id: copied.id, ...n }));
  writeFileSync(join(home, 'session_index.jsonl'), `\ufeff${names[0]}\r\n\r\nnull\n{cut\n${names[1]}\r\n`);
  const pathOf = (id) => readCatalog(home).find((entry) => entry.id === id).path;
  copyFileSync(pathOf(seeded[0]), `${pathOf(seeded[0])}.zst`);
  mkdirSync(join(home, 'archived_sessions'), { recursive: true });
  renameSync(pathOf(seeded[1]), join(home, 'archived_sessions', basename(pathOf(seeded[1]))));

  const catalog = readCatalog(home);
  const ids = [real, ...seeded, copied.id];
  expect(catalog.map(({ id }) => id)).toEqual(ids);
  expect(catalog[0]).toMatchObject({ preview: 'a real one', source: 'exec', model: 'gpt-5.5', provider: 'scripted' });
  expect(catalog.filter(({ archived }) => archived)).toMatchObject([{ id: seeded[1] }]);
  expect(catalog.at(-1)).toMatchObject({ name: '最后', cwd: '/其他 folder', provider: 'other', createdAt: 1e12 });
  expect(await loadCatalog(home)).toEqual(catalog);
  expect(readNewest(home, 2)).toEqual({ entries: catalog.slice(0, 2), total: 1201 });

  const copy = join(lab.root, 'copy');
  cpSync(home, copy, { recursive: true, preserveTimestamps: true });
  const brief = (entries) => entries.map(({ id, preview, cwd, archived }) => ({ id, preview, cwd, archived }));
  const locker = new DatabaseSync(join(copy, 'state_5.sqlite'));
  locker.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  expect(readNewest(copy, 2)).toBeUndefined();
  expect(brief(readCatalog(copy))).toEqual(brief(catalog));
  locker.close();
  expect(readNewest(copy, 2).total).toBe(1201);
  expect(readCatalog(copy).filter(({ path }) => !path.startsWith(copy))).toEqual([]);

  const openFiles = readdirSync('/dev/fd').length;
  for (let read = 0; read < 50; read++) readNewest(home, 1);
  expect(readdirSync('/dev/fd').length).toBeLessThanOrEqual(openFiles);

  writeFileSync(join(home, 'state_99.sqlite'), 'a format from the future');
  expect(brief(readCatalog(home))).toEqual(brief(catalog));
});

test('an older index is read by the columns that it has, and unreadable goals are only unavailable', () => {
  const { path: home, remove } = makeScratch();
  onTestFinished(remove);
  expect(readCatalog(join(home, 'absent'))).toEqual([]);
  const database = new DatabaseSync(join(home, 'state_1.sqlite'));
  database.exec(`CREATE TABLE threads (id, rollout_path, created_at, updated_at, source, cwd, title, archived);
    INSERT INTO threads VALUES ('a', '/gone.jsonl', 1, 2, 'cli', '/project', 'old prompt', 0)`);
  database.close();
  expect(readCatalog(home)).toMatchObject([{ id: 'a', preview: 'old prompt', updatedAt: 2000, pinned: false }]);

  writeFileSync(join(home, 'goals_2.sqlite'), 'damaged');
  expect(readGoals(home)).toEqual({ available: false, unreadable: true, goals: [] });
  rmSync(join(home, 'goals_2.sqlite'));
  expect(readGoals(home)).toEqual({ available: false, goals: [] });
});
