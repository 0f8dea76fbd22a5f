import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/base/paths.ts';
import { scratchFolder } from '../media/open-media.ts';
import { openBrowserTerminal } from '../support/browser-terminal.ts';
import { needPrograms } from '../support/needs.ts';
import { BLUE, GREEN, pure, RED, sidewaysJpeg, YELLOW } from '../support/pictures.ts';

async function document(text) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'a.jpg'), await sidewaysJpeg(720, 160));
  writeFileSync(join(folder, 'page.md'), text);
  return { args: [packageFile('bin', 'codexy.js'), 'render', join(folder, 'page.md')], env: { CODEXY_HOME: folder } };
}

test("pictures are found from the file's folder, and reported", async () => {
  const { args, env } = await document(
    '![a](a.jpg) `![b](b.png)`\n\n![c](c.png)\n\n![d](https://example.invalid/d.png)',
  );
  const run = async (...more) => (await execa(process.execPath, [...args, ...more], { env, extendEnv: false })).stdout;
  expect(JSON.parse(await run('--json')).images).toEqual([
    { source: 'a.jpg', shown: true, reason: null },
    { source: 'c.png', shown: false, reason: 'no such file' },
    { source: 'https://example.invalid/d.png', shown: false, reason: 'a remote picture is never fetched' },
  ]);
  expect((await run()).split('\n\n')).toEqual([
    '[image: a] (a.jpg) ![b](b.png)',
    '[image: c] (c.png) · no such file',
    '[image: d] (https://example.invalid/d.png)',
  ]);
});

test("a picture's pixels land in its own cells, upright", async (context) => {
  needPrograms(context, 'chromium');
  const [columns, rows] = [42, 12];
  const { args, env } = await document('- ![a](a.jpg)\n\nlast');
  const terminal = await openBrowserTerminal(process.execPath, args, {
    columns,
    rows,
    env: { ...env, CODEXY_IMAGES: 'iterm2' },
  });
  onTestFinished(() => terminal.close());
  await terminal.waitForText('last');
  const { data, info } = await sharp(await terminal.screenshot())
    .raw()
    .toBuffer({ resolveWithObject: true });
  const [width, height] = [info.width / columns, info.height / rows];
  const at = (x, y) => pure(data.subarray((Math.floor(y) * info.width + Math.floor(x)) * info.channels).subarray(0, 3));
  const across = (y) => Array.from({ length: columns }, (_, column) => at((column + 0.5) * width, y));
  const DARK = [0, 0, 0];
  const band = (left, right) => [DARK, DARK, ...Array(20).fill(left), ...Array(20).fill(right)];
  const tall = (40 * width * 160) / 720;
  for (const y of [1, tall / 2 - 3]) expect(across(height + y)).toEqual(band(RED, GREEN));
  for (const y of [tall / 2 + 3, tall - 2]) expect(across(height + y)).toEqual(band(BLUE, YELLOW));
  expect(across(height + tall + 2)).toEqual(band(DARK, DARK));
  expect((await terminal.lines()).indexOf('last')).toBe(2 + Math.ceil(tall / height));
});
