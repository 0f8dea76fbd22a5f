import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { macos } from '../../src/base/system/macos.ts';
import { HolderWatch, lockFolder } from '../../src/codex/locks.ts';
import { makeScratch } from '../support/scratch.ts';
import { standInMac } from '../support/stand-in-mac.ts';

const [ONE, TWO] = ['1', '2'].map((digit) => `0199aaaa-0000-7000-8000-00000000000${digit}`);
const source = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href);

function openMac() {
  const { path: root, remove } = makeScratch();
  const mac = standInMac(root);
  vi.stubEnv('PATH', mac.env.PATH);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
    remove();
  });
  /** What a script prints in a process that takes the system for macOS. */
  async function run(script, env = {}) {
    const options = { env: { HOME: root, ...mac.env, ...env }, extendEnv: false };
    return (await execa(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], options)).stdout;
  }
  return { ...mac, root, run };
}

test('ps and lsof tell of processes', async () => {
  const mac = openMac();
  expect([macos.startOf(501), macos.startOf(502)]).toEqual(['Tue Mar  3 09:05:07 2026', undefined]);
  expect([macos.argumentsOf(501), macos.argumentsOf(502)]).toEqual([['exec', '--json'], []]);
  expect(macos.processTable()).toEqual([
    { pid: 1, parent: 0, group: 1 },
    { pid: 501, parent: 1, group: 501 },
    { pid: 99998, parent: 501, group: 501 },
  ]);
  mac.setOpenFiles({ '/a b/control.sock': 501 });
  expect([await macos.listenerOf('/a b/control.sock'), await macos.listenerOf('/other')]).toEqual([501, undefined]);
});

test('a copy goes to pbcopy alone, and to the terminal over ssh or when pbcopy fails', async () => {
  const mac = openMac();
  const copy = (text, env) =>
    mac.run(
      `console.log(await (await import(${source('terminal/clipboard.ts')})).copyText('${text}', process.env))`,
      env,
    );
  expect(await copy('图 é')).toBe('copied');
  expect(await copy('far', { SSH_TTY: '/dev/ttys001' })).toBe(`\x1b]52;c;${btoa('far')}\x07asked`);
  expect(await copy('lost', { PATH: mac.root })).toBe(`\x1b]52;c;${btoa('lost')}\x07asked`);
  expect(mac.pasteboard()).toBe('图 é');
});

test('an address goes to open, with no display', async () => {
  const mac = openMac();
  await mac.run(`(await import(${source('base/browser.ts')})).openBrowser('http://localhost/?a&b', process.env)`);
  await expect.poll(() => mac.calls('open')).toEqual(['http://localhost/?a&b']);
});

// On a real Mac, an app in /Applications would come first.
test.skipIf(process.platform === 'darwin').for(['codex', 'codex-cli/bin/codex'])(
  "the desktop app's engine is found at Resources/%s",
  async (place) => {
    const mac = openMac();
    const path = join(mac.root, 'Applications/ChatGPT.app/Contents/Resources', place);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '#!/bin/sh\necho codex-cli 9.0.0\n', { mode: 0o755 });
    const found = await mac.run(`const { findExecutable } = await import(${source('codex/executable.ts')});
      console.log(JSON.stringify(await findExecutable({ settings: {}, env: process.env, home: process.env.HOME })))`);
    expect(JSON.parse(found)).toEqual({ path, version: '9.0.0', source: 'the desktop app' });
  },
);

test('lsof runs when the lock folder changes, when a holder dies, and otherwise every 15 seconds', async () => {
  const mac = openMac();
  const holder = execa('sleep', ['60'], { reject: false });
  onTestFinished(() => holder.kill());
  vi.useFakeTimers({ toFake: ['performance'] });
  const [one, two, other] = [ONE, TWO, '.coordination'].map((name) => join(lockFolder(mac.root), `${name}.lock`));
  mkdirSync(lockFolder(mac.root));
  writeFileSync(one, '');
  const watch = new HolderWatch(mac.root, macos);
  const look = async () => [Object.fromEntries(await watch.look()), mac.calls('lsof').length];

  mac.setOpenFiles({ [one]: process.pid, [other]: process.pid });
  for (let second = 0; second < 10; second++) {
    expect(await look()).toEqual([{ [ONE]: process.pid }, 1]);
    vi.advanceTimersByTime(1000);
  }
  writeFileSync(two, '');
  mac.setOpenFiles({ [one]: process.pid, [two]: holder.pid });
  expect(await look()).toEqual([{ [ONE]: process.pid, [TWO]: holder.pid }, 2]);

  holder.kill();
  await holder;
  mac.setOpenFiles({ [one]: process.pid });
  expect(await look()).toEqual([{ [ONE]: process.pid }, 3]);

  mac.setOpenFiles({});
  vi.advanceTimersByTime(14_000);
  expect(await look()).toEqual([{ [ONE]: process.pid }, 3]);
  vi.advanceTimersByTime(1000);
  expect(await look()).toEqual([{}, 4]);
  rmSync(lockFolder(mac.root), { recursive: true });
  expect(await look()).toEqual([{}, 4]);
});
