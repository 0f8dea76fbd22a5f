import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../support/scratch.ts';

/** Runs the script in a fresh package of no dependencies, which asks for a Node that does not exist. */
async function ensureBuilt(npmConfig = {}) {
  const { path, remove } = makeScratch();
  onTestFinished(remove);
  for (const folder of ['bin', 'scripts']) cpSync(folder, join(path, folder), { recursive: true });
  mkdirSync(join(path, 'src'));
  const scripts = {
    prepare: 'node scripts/prepare.js',
    build: 'echo build >> built && echo a real warning >&2',
    'build:types': 'echo types >> built',
  };
  const manifest = { name: 'fresh', type: 'module', engines: { node: '>=999' }, scripts };
  writeFileSync(join(path, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(path, 'package-lock.json'), JSON.stringify({ lockfileVersion: 3, packages: { '': manifest } }));
  writeFileSync(join(path, 'built'), '');
  const env = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_loglevel: 'notice', ...npmConfig };
  const result = await execa(process.execPath, ['scripts/ensure-built.js'], { cwd: path, env, reject: false });
  return { ...result, built: readFileSync(join(path, 'built'), 'utf8') };
}

test('a fresh clone is built once, with no warning about engines and with all others', async () => {
  const { exitCode, stdout, stderr, built } = await ensureBuilt();
  expect({ exitCode, stdout, built }).toEqual({ exitCode: 0, stdout: '', built: 'build\n' });
  expect(stderr).toContain('a real warning');
  expect(stderr).not.toContain('EBADENGINE');
});

test("a failed install shows npm's error and builds nothing", async () => {
  const { exitCode, stderr, built } = await ensureBuilt({ npm_config_engine_strict: 'true' });
  expect({ exitCode, built }).toEqual({ exitCode: 1, built: '' });
  expect(stderr).toMatch(/code EBADENGINE[^]*`npm ci .*` failed/);
});
