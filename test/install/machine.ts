// A user's machine with Node, npm and git, and no compiler, Codex or TeX.
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { packageFile } from '../../src/base/paths.ts';
import { copyDependencies } from '../../src/setup/install/copy-package.ts';
import { expectWorkingDemo } from '../support/demo.ts';
import { openLab, runCommand } from '../support/lab.ts';
import { makeScratch } from '../support/scratch.ts';

export const CHECKOUT = dirname(packageFile('package.json'));
export const INSTALL_TIMEOUT_MS = 400_000;

const PROGRAMS = ['npm', 'git', 'sh', 'ps', 'basename', 'sed', 'uname'];
const which = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** The caller's registry, certificates and cache, which npm would not find from another HOME. */
async function npmConfig() {
  const { stdout } = await execa('npm', ['config', 'get', 'cache', 'userconfig', 'globalconfig']);
  const pairs = stdout.split('\n').map((line) => /^(\w+)=(.*)/.exec(line));
  return Object.fromEntries(pairs.map(([, key, value]) => [`npm_config_${key}`, value]));
}

export async function openMachine() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [home, tools] = [join(scratch.path, 'Ada Lovelace'), join(scratch.path, 'tools')];
  const prefix = join(home, 'npm');
  for (const folder of [home, tools]) mkdirSync(folder);
  symlinkSync(process.execPath, join(tools, 'node'));
  for (const name of PROGRAMS) symlinkSync(which(name), join(tools, name));
  const inherited = Object.entries(process.env).filter(([name]) => !/^CODEX|^npm_config_.*prefix$/i.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...(await npmConfig()),
    HOME: home,
    PATH: tools,
    npm_config_prefix: prefix,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
  const run = (command, args, options = {}) =>
    execa(command, args, { cwd: home, extendEnv: false, ...options, env: { ...env, ...options.env } });
  return { home, tools, prefix, run };
}

/** What a clone of the working tree would hold. */
export async function copySource(target) {
  const { stdout } = await execa('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: CHECKOUT });
  for (const path of stdout.split('\0')) {
    if (path && existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(target, path));
  }
  return target;
}

/** Spares an `npm ci`. What codexy needs at run time is the clone's own, so a test can take it apart. */
export async function lendModules(source) {
  await copyDependencies(CHECKOUT, source);
  const [from, to] = [CHECKOUT, source].map((folder) => join(folder, 'node_modules'));
  for (const name of readdirSync(from)) if (!existsSync(join(to, name))) symlinkSync(join(from, name), join(to, name));
  utimesSync(join(source, 'package-lock.json'), 0, 0);
}

export const TURNS = {
  prove: [
    runCommand('echo tool-$((6 * 7))', { login: false }),
    (reply, { toolOutputs }) => reply.say(`Saw ${/tool-\d+/.exec(toolOutputs[0])} and $x^2$ there.`),
  ],
};
export const CONFIG = { sandbox_mode: 'danger-full-access' };

/** Runs a turn with a tool call and a formula in `chat`. */
export async function expectWorkingTurn(chat) {
  await chat.until('›');
  chat.submit('prove');
  await chat.until(() => /Saw tool-42 and .*1337;File.* there/s.test(chat.output));
  expect(chat.history()).not.toContain('$x^2$');
}

/** Proves that the global install works, on its own engine: a turn, a diagram, and the demo with a rewind. */
export async function expectWorkingInstall({ home, tools, prefix }) {
  const lab = await openLab(TURNS, CONFIG);
  const env = { HOME: home, PATH: tools, CODEX_BIN: '' };
  const codexy = join(prefix, 'bin', 'codexy');
  await expectWorkingTurn(lab.openProgram(codexy, [], { kind: 'iterm', env }));
  const server = await execa('ps', ['-ww', '-o', 'args=', '-p', String(await lab.serverPid())]);
  expect(server.stdout).toContain(join(prefix, 'lib', 'node_modules', 'codexy', 'node_modules'));

  writeFileSync(join(home, 'flow.md'), '```mermaid\ngraph LR\n  Plan --> Ship\n```\n');
  const page = lab.openProgram(codexy, ['render', join(home, 'flow.md')], { kind: 'iterm', env });
  expect((await page.exited).exitCode).toBe(0);
  expect(page.output).toContain('1337;File');
  expect(page.history()).not.toContain('Ship');

  // The demo's commands are a shell script's, so it gets the system's programs too.
  const PATH = [tools, '/usr/bin', '/bin'].join(delimiter);
  await expectWorkingDemo(lab.openProgram(codexy, ['demo'], { cols: 80, rows: 24, env: { ...env, PATH } }));
}
