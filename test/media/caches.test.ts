import { readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskCache } from '../../src/media/disk-cache.ts';
import { ResultCache } from '../../src/media/result-cache.ts';
import { needTex } from '../support/needs.ts';
import { CELL, inline, openMedia, scratchFolder, watchedTex } from './open-media.ts';

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

async function drawOnce(home, tex, options) {
  const { media, draw } = openMedia(home, options);
  const { stripes } = await draw(inline(tex));
  await media.close();
  expect(stripes).toBeDefined();
  return stripes;
}

test('a later process draws from the private disk cache without TeX, but not in another colour', async (context) => {
  needTex(context);
  const home = scratchFolder();
  const { PATH, pids } = watchedTex(home);
  const stripes = await drawOnce(home, 'x^2');
  expect(await drawOnce(home, 'x^2', { env: { PATH } })).toEqual(stripes);
  expect(pids()).toEqual([]);
  expect(await drawOnce(home, 'x^2', { cell: { ...CELL, foreground: [0, 0, 0] } })).not.toEqual(stripes);
  for (const folder of ['', 'formats', 'formulas'])
    expect(statSync(join(home, 'cache', folder)).mode & 0o777).toBe(0o700);
});

test('damaged entries and a damaged format are made anew', async (context) => {
  needTex(context);
  const home = scratchFolder();
  const stripes = await drawOnce(home, 'x^2');
  for (const file of ['formats', 'formulas'].flatMap((name) => filesIn(join(home, 'cache', name)))) {
    truncateSync(file, statSync(file).size >> 1);
  }
  expect(await drawOnce(home, 'x^2')).toEqual(stripes);
});

test('a home that cannot be written costs only speed, and leaves no work folder', async (context) => {
  needTex(context);
  const [home, TMPDIR] = [join(scratchFolder(), 'a-file'), scratchFolder()];
  writeFileSync(home, '');
  await drawOnce(home, 'x^2', { env: { TMPDIR } });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('several windows can fill one empty cache at once', async (context) => {
  needTex(context);
  const home = scratchFolder();
  const [first, second] = await Promise.all([drawOnce(home, 'x^2'), drawOnce(home, 'x^2')]);
  expect(first).toEqual(second);
  expect(readdirSync(join(home, 'cache', 'formats'))).toHaveLength(1);
});

test('the disk cache evicts to stay within its bound', async () => {
  const folder = scratchFolder();
  for (let n = 0; n < 100; n++) await new DiskCache(folder, 16 * 4096).write([[`${n}`, Buffer.alloc(4000, n)]]);
  expect(filesIn(folder).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThanOrEqual(16 * 4096);
  expect(await new DiskCache(folder, 0).read('99')).toEqual(Buffer.alloc(4000, 99));
  expect(await new DiskCache(folder, 0).read('0')).toBeUndefined();
});

test('the memory cache evicts what was used longest ago', () => {
  const cache = new ResultCache(scratchFolder(), CELL, { memoryBytes: 50_000 });
  const request = (n) => ({ tex: `${n}`, display: false, maxColumns: 80 });
  const image = { columns: 1, baselineRow: 0, narrowed: false, stripes: [{ columns: 1, png: Buffer.alloc(10_000) }] };
  for (let n = 0; n < 10; n++) {
    cache.set(request(n), { engine: 'pdflatex', reason: null, narrowed: false, image });
    cache.get(request(0));
  }
  expect([0, 1, 2, 3, 4, 5, 6, 7, 8, 9].filter((n) => cache.get(request(n)))).toEqual([0, 7, 8, 9]);
});
