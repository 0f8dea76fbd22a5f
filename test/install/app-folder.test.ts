import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appFolder, removeOldParts } from '../../src/setup/install/app-folder.ts';
import { install } from '../../src/setup/install/install.ts';
import { uninstall } from '../../src/setup/install/uninstall.ts';
import { makeScratch } from '../support/scratch.ts';

/** An install whose installer's process number has since gone to another process. */
function earlierInstall() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const env = { HOME: scratch.path };
  const release = join(appFolder(env), `release-${process.ppid}-abcdef`);
  mkdirSync(release, { recursive: true });
  return { env, release, options: { env, checkout: scratch.path, say() {} } };
}

test("an old release goes, even when its installer's process number is in use again", async () => {
  const { env, release } = earlierInstall();
  await removeOldParts([], env);
  expect(existsSync(release)).toBe(false);
});

test('without ps nothing is removed, and uninstall says what to install', async () => {
  const { env, release, options } = earlierInstall();
  vi.stubEnv('PATH', env.HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  await removeOldParts([], env);
  await expect(uninstall(options)).rejects.toMatchObject({ code: 'no_ps', message: expect.stringContaining('procps') });
  expect(existsSync(release)).toBe(true);
});

test('a --bin-dir that is a file is refused', async () => {
  const { env, options } = earlierInstall();
  const binDir = join(env.HOME, 'bin');
  writeFileSync(binDir, '');
  await expect(install({ ...options, binDir })).rejects.toMatchObject({ code: 'bad_bin_dir' });
});
