import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { hostOf } from '../../src/codex/executable.ts';
import { stopServer } from '../../src/codex/server.ts';
import { CODEX, openLab } from '../support/lab.ts';
import {
  CHECKOUT,
  CONFIG,
  copySource,
  expectWorkingTurn,
  INSTALL_TIMEOUT_MS,
  lendModules,
  openMachine,
  TURNS,
} from './machine.ts';

const read = (...parts) => readFileSync(join(...parts), 'utf8');
const contentsOf = (folder) => readdirSync(folder).map((name) => [name, read(folder, name)]);

test('setup installs, upgrades, survives failures and uninstalls', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const { home, tools, run } = await openMachine();
  const lab = await openLab(TURNS, CONFIG);
  const source = await copySource(join(home, 'source'));
  await lendModules(source);
  // package.test.ts tests a build from nothing.
  cpSync(join(CHECKOUT, 'dist'), join(source, 'dist'), { recursive: true });
  const [original, data, bin] = ['.codex', '.codex-y', 'my bin'].map((name) => join(home, name));
  const [own, app, settings] = ['codex', 'app', 'settings.toml'].map((name) => join(data, name));
  const command = join(bin, 'codexy');
  lab.onClose(() => stopServer(own));
  const setup = (...flags) =>
    run('npm', ['run', '--silent', 'setup', '--', ...flags], { cwd: source, reject: false, all: true });
  const expectSetup = async (flags, exitCode, words) => {
    const result = await setup(...flags);
    expect(result.all).toMatch(words);
    expect(result.exitCode).toBe(exitCode);
    return result.all;
  };

  for (const folder of [original, data, bin]) mkdirSync(folder);
  const config = read(lab.home, 'config.toml');
  writeFileSync(join(original, 'config.toml'), `sqlite_home = ${JSON.stringify(original)}\n${config}`);
  writeFileSync(join(original, 'auth.json'), '{"OPENAI_API_KEY":"sk-dummy"}');
  const untouched = contentsOf(original);
  const mine = '# Quiet, please.\nnotifications = false\n\n[env]\nEDITOR = "ed" # Really.\n';
  writeFileSync(settings, mine);

  writeFileSync(command, 'mine');
  await expectSetup(['--bin-dir', bin], 1, 'this installer did not write it');
  expect(read(command)).toBe('mine');
  rmSync(command);

  const said = await expectSetup(['--bin-dir', bin], 0, `Installed ${command}`);
  for (const words of ['is not on your PATH', 'codexy login', 'TeX is missing']) expect(said).toContain(words);
  expect(said).toMatch(/left out.*\n {2}sqlite_home/);
  expect(contentsOf(own).map(([name, text]) => [name, parse(text)])).toEqual([['config.toml', parse(config)]]);
  expect(read(settings)).toBe(`codexHome = ${JSON.stringify(own)}\n${mine}`);
  const [first] = readdirSync(app).filter((name) => name.startsWith('release'));
  expect(existsSync(join(app, first, 'tex', 'preamble.tex'))).toBe(true);
  const env = { HOME: home, PATH: tools, CODEX_BIN: '', CODEX_HOME: '', CODEXY_HOME: '' };
  const chat = lab.openProgram(command, [], { kind: 'iterm', env });
  await chat.until('›');

  const state = () => [read(command), read(settings), readdirSync(app)];
  const before = state();
  const host = hostOf(join(source, CODEX.slice(CHECKOUT.length)));
  rmSync(host);
  await expectSetup(['--shared'], 1, 'has no codex-code-mode-host');
  const broken = join(home, 'broken-host');
  writeFileSync(broken, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await expectSetup(['--shared', '--host', broken], 1, 'JavaScript in codex-code-mode-host');
  expect(state()).toEqual(before);

  writeFileSync(join(own, 'config.toml'), `# Edited.\n${config}`);
  await expectSetup(['--host', hostOf(CODEX)], 0, `Upgraded ${command}. Its Codex home is ${own}`);
  expect(read(command)).not.toContain(first);
  expect(read(own, 'config.toml')).toContain('# Edited.');
  expect(read(settings)).toMatch(/^executable = ".*\/app\/engine-/);
  // The window that was open before the upgrade has not yet loaded MathJax or the host.
  await expectWorkingTurn(chat);
  await expectSetup(['--uninstall'], 1, 'is running');
  await chat.close();
  await stopServer(own);

  await expectSetup(['--shared'], 0, `Its Codex home is ${original}`);
  expect(read(settings)).not.toContain('codexHome');
  expect(readdirSync(app).map((name) => name.split('-')[0])).toEqual(['engine', 'install.json', 'release']);
  renameSync(source, `${source} moved`);
  const { stdout } = await run(command, ['threads', '--json', '--codex-home', own]);
  expect(stdout).toContain('prove');
  renameSync(`${source} moved`, source);

  await expectSetup(['--uninstall'], 0, `Removed ${command}`);
  expect([command, app, join(own, 'sessions')].map((path) => existsSync(path))).toEqual([false, false, true]);
  expect(read(settings)).toBe(mine);
  expect(contentsOf(original)).toEqual(untouched);
});
