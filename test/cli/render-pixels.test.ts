import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/base/paths.ts';
import { scratchFolder } from '../media/open-media.ts';
import { openBrowserTerminal } from '../support/browser-terminal.ts';
import { needPrograms, needTex } from '../support/needs.ts';

const [COLUMNS, ROWS] = [40, 12];
const DOCUMENT = 'left $\\rule{3em}{1ex}$ right\n\n$$\\rule{4em}{3em}$$\n\nlast';

test.for([
  ['dark', 1, 0xdc],
  ['light', 2, 0x1a],
])('formula pixels land in their own cells: %s, scale %i', async ([theme, scale, ink], context) => {
  needTex(context);
  needPrograms(context, 'chromium');
  const home = scratchFolder();
  writeFileSync(join(home, 'page.md'), DOCUMENT);
  const args = [packageFile('bin', 'codexy.js'), 'render', join(home, 'page.md')];
  const env = { CODEXY_HOME: home, CODEXY_IMAGES: 'iterm2' };
  const terminal = await openBrowserTerminal(process.execPath, args, {
    columns: COLUMNS,
    rows: ROWS,
    theme,
    scale,
    env,
  });
  onTestFinished(() => terminal.close());
  await terminal.waitForText('last');

  const screenshot = sharp(await terminal.screenshot()).extractChannel(0);
  const { data, info } = await screenshot.raw().toBuffer({ resolveWithObject: true });
  const [width, height] = [info.width / COLUMNS, info.height / ROWS];
  const isInk = (x, y) => Math.abs(data[Math.floor(y) * info.width + Math.floor(x)] - ink) < 8;
  const inkedColumns = (y) => [...Array(COLUMNS).keys()].filter((column) => isInk((column + 0.5) * width, y));
  const lines = await terminal.lines();

  // The inline bar fills the gap between its words, and leaves a space on each side.
  const [from, to] = ['left '.length, lines[0].indexOf(' right')];
  const inGap = (y) => inkedColumns(y).filter((column) => column >= from - 1 && column <= to);
  expect(inGap(0.6 * height)).toEqual(Array.from({ length: to - from }, (_, at) => from + at));
  expect(inGap(0.15 * height)).toEqual([]);
  expect(inGap(0.9 * height)).toEqual([]);

  // The display block is centred, and solid across the borders of its three rows.
  const block = inkedColumns(3.5 * height);
  expect(Math.abs(block[0] + block.at(-1) + 1 - COLUMNS)).toBeLessThanOrEqual(1);
  for (let y = 2.5 * height; y < 4.5 * height; y++) expect(inkedColumns(y)).toEqual(block);
  expect([inkedColumns(1.5 * height), inkedColumns(5.5 * height), lines[6]]).toEqual([[], [], 'last']);

  const [, png] = /1337;File=[^:]*:([^\x07]*)/.exec(terminal.output);
  expect((await sharp(Buffer.from(png, 'base64')).metadata()).height).toBe(height);
});
