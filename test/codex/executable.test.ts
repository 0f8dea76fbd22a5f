import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/base/paths.ts';
import { findExecutable } from '../../src/codex/executable.ts';
import { OLDEST_VERSION } from '../../src/codex/version.ts';
import { CODEX } from '../support/lab.ts';
import { makeScratch } from '../support/scratch.ts';

function machine() {
  const { path: root, remove } = makeScratch();
  onTestFinished(remove);
  const folder = (name) => {
    mkdirSync(join(root, name));
    return join(root, name);
  };
  return {
    folder,
    /** A program that only says which version it is. */
    claiming(version) {
      const path = join(folder(version), 'codex');
      writeFileSync(path, `#!/bin/sh\necho codex-cli ${version}\n`, { mode: 0o755 });
      return path;
    },
    find: (env, settings = {}) => findExecutable({ home: root, settings, env: { HOME: root, ...env } }),
  };
}

test('the setting wins over CODEX_BIN, which wins over PATH', async () => {
  const { claiming, find } = machine();
  const [setting, variable, onPath] = ['1.0.0', '2.0.0', '3.0.0'].map(claiming);
  const env = { CODEX_BIN: variable, PATH: join(onPath, '..') };
  expect((await find(env, { executable: setting })).path).toBe(setting);
  expect((await find(env)).path).toBe(variable);
  expect(await find({ PATH: env.PATH })).toEqual({ path: onPath, version: '3.0.0', source: 'PATH' });
});

test('an old engine is passed over when it is found, and refused when it is named', async () => {
  const { claiming, find } = machine();
  const [old, recent] = ['0.99.0', '0.200.0'].map(claiming);
  expect((await find({ PATH: `${join(old, '..')}:${join(recent, '..')}` })).path).toBe(recent);
  await expect(find({ CODEX_BIN: old })).rejects.toThrow(/CODEX_BIN is Codex 0\.99\.0, and codexy needs/);
  await expect(find({}, { executable: old })).rejects.toThrow(
    /the executable setting is Codex 0\.99\.0, and codexy needs/,
  );
});

test('the oldest version accepted is the pinned one, which every test runs', async () => {
  expect((await machine().find({ CODEX_BIN: CODEX })).version).toBe(OLDEST_VERSION);
});

test('npm’s launcher is replaced by its native binary', async () => {
  const { folder, find } = machine();
  const bin = folder('bin');
  symlinkSync(packageFile('node_modules/@openai/codex/bin/codex.js'), join(bin, 'codex'));
  expect(await find({ PATH: bin })).toMatchObject({ path: CODEX, source: 'PATH' });
});
