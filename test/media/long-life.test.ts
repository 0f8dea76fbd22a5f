import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Pictures } from '../../src/media/pictures/pictures.ts';
import { needTex } from '../support/needs.ts';
import { solid } from '../support/pictures.ts';
import { CELL, inline, openMedia, pixelsOf, scratchFolder } from './open-media.ts';

const MEMORY_BYTES = 100_000;
const FORMULA_BYTES = 24 << 20;

test('after 5,000 formulas and 200 pictures, the last is as right as the first', {
  timeout: 180_000,
}, async (context) => {
  needTex(context);
  const folder = scratchFolder();
  const { media, markers, draw } = openMedia(folder);
  const pictures = new Pictures({ canvas: { cell: CELL, markers }, env: {}, memoryBytes: MEMORY_BYTES });
  // The number makes each formula distinct and takes no room, so all have the same pixels.
  // The spaces make their sources, which the cache keeps, outweigh it.
  const formulas = Array.from({ length: 5000 }, (_, n) => inline(`x^2+${' '.repeat(3000)}y\\vphantom{${n + 1000}}`));
  expect(2 * formulas.length * formulas[0].tex.length).toBeGreaterThan(FORMULA_BYTES);
  const first = await draw(formulas[0]);
  let cells = 0;
  for (let n = 0; n < 200; n++) {
    if (n % 20 === 0) await Promise.all(formulas.slice(n * 25, n * 25 + 500).map((one) => media.outcome(one, 80)));
    const colour = [n, 255 - n, 99];
    const picture = { source: `${n}.png` };
    const place = { maxColumns: 80, folder, since: 0 };
    await solid(800, 80, colour).toFile(join(folder, picture.source));
    await pictures.outcome(picture, place);
    const drawings = formulas.slice(n * 25, n * 25 + 25).map((one) => media.formula(one, 80));
    const { drawing } = pictures.picture(picture, place);
    for (const { rows } of drawings)
      expect(markers.resolve(rows[0])[0].stripe.png.equals(first.stripes[0].png)).toBe(true);
    const [run, ...others] = markers.resolve(drawing.rows.at(-1));
    const { data } = await pixelsOf({ stripes: [run.stripe] });
    expect([run.columns, others, [...data.subarray(-4)]]).toEqual([80, [], [...colour, 255]]);
    expect(pictures.cachedBytes).toBeLessThanOrEqual(MEMORY_BYTES);
    for (const { columns, rows } of [...drawings, drawing]) cells += columns * rows.length;
    markers.flushed();
  }
  // The marker codes have gone round, and the first picture and the first formulas have been dropped.
  expect(cells).toBeGreaterThan(0xee00);
  const kept = formulas.filter((one) => media.formula(one, 80) !== 'pending');
  const weight = (one) => 2 * one.tex.length + first.stripes[0].png.length;
  expect(kept.reduce((sum, one) => sum + weight(one), 0)).toBeLessThanOrEqual(FORMULA_BYTES);
  expect([kept.includes(formulas[0]), kept.includes(formulas.at(-1))]).toEqual([false, true]);
  expect((await draw(formulas[0])).stripes).toEqual(first.stripes);
  expect(pictures.picture({ source: '0.png' }, { maxColumns: 80, folder })).toBe('pending');
  pictures.close();
  await media.close();
  const stored = readdirSync(join(folder, 'cache', 'formulas'), { recursive: true });
  const bytes = stored.reduce((sum, name) => sum + statSync(join(folder, 'cache', 'formulas', name)).size, 0);
  expect(bytes).toBeLessThanOrEqual(64 << 20);
});
