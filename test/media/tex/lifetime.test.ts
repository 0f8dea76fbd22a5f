import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../../src/base/paths.ts';
import { needTex } from '../../support/needs.ts';
import { inline, openMedia, scratchFolder, watchedTex } from '../open-media.ts';

/** An orphan that has ended stays a zombie where nothing reaps it, as in a container. */
async function running(pids) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pids.join(',')], { reject: false });
  return stdout.split('\n').filter((state) => /^\s*[^Z\s]/.test(state)).length;
}

/** A process that typesets a formula, has a TeX waiting and never calls `close`. */
function startProgram(lastLine) {
  const [folder, TMPDIR] = [scratchFolder(), scratchFolder()];
  const { PATH, pids } = watchedTex(folder);
  const source = (path) => JSON.stringify(pathToFileURL(packageFile('src', path)));
  writeFileSync(
    join(folder, 'program.mjs'),
    `import { Media } from ${source('media/media.ts')};
     import { MarkerTable } from ${source('terminal/markers.ts')};
     const env = ${JSON.stringify({ PATH, TMPDIR, CODEXY_HOME: folder })};
     const media = new Media({ cell: { width: 10, height: 20, foreground: [0, 0, 0] }, markers: new MarkerTable(), env });
     console.log((await media.outcome({ tex: 'x', display: false })).engine);
     media.warm();
     ${lastLine}`,
  );
  const child = execa(process.execPath, ['--import', 'tsx', join(folder, 'program.mjs')], { reject: false });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, pids, TMPDIR };
}

test('a waiting TeX neither keeps its process alive nor outlives it', async (context) => {
  needTex(context);
  const { child, pids, TMPDIR } = startProgram('');
  expect(await child).toMatchObject({ exitCode: 0, stdout: 'pdflatex' });
  await expect.poll(() => running(pids())).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('a waiting TeX ends when its process is killed', async (context) => {
  needTex(context);
  const { child, pids } = startProgram('setInterval(() => {}, 1000);');
  await expect.poll(() => pids().length, { timeout: 80_000 }).toBe(3);
  expect(await running(pids())).toBe(1);
  child.kill('SIGKILL');
  await expect.poll(() => running(pids())).toBe(0);
});

test('closing in the middle of work ends it and answers those who wait', async (context) => {
  needTex(context);
  const folder = scratchFolder();
  const { PATH, pids } = watchedTex(folder);
  const { media } = openMedia(folder, { env: { PATH } });
  const outcome = media.outcome(inline(`${'\\text{$'.repeat(20)}x${'$}'.repeat(20)}`));
  await expect.poll(() => pids().length).toBeGreaterThan(0);
  await media.close();
  expect((await outcome).engine).toBe('text');
  expect(await running(pids())).toBe(0);
});
