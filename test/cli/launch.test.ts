import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readCode, saveCode } from '../../src/base/code-cache.ts';
import { CODEXY, openLab } from '../support/lab.ts';

test('a run at a terminal keeps its bytecode, which is used only while it is whole and of this build', async () => {
  const lab = await openLab();
  const path = join(lab.env.CODEXY_HOME, 'cache', 'program.bin');
  const start = async () => {
    const terminal = lab.openProgram(process.execPath, [CODEXY, '--version']);
    expect((await terminal.exited).exitCode).toBe(0);
    expect(terminal.screen()).toMatch(/^\d+\.\d+\.\d+$/);
  };
  await start();
  expect(existsSync(lab.env.CODEXY_HOME)).toBe(false);

  mkdirSync(lab.env.CODEXY_HOME);
  await start();
  const saved = statSync(path);
  expect(saved.mode & 0o777).toBe(0o600);
  await start();
  expect(statSync(path).mtimeMs).toBe(saved.mtimeMs);

  const damaged = readFileSync(path).fill(0xff, 1000, 9000);
  writeFileSync(path, damaged);
  await start();
  expect(readFileSync(path).equals(damaged)).toBe(false);

  saveCode(lab.env, 'one build', Buffer.from('code'));
  expect(readCode(lab.env, 'one build')?.toString()).toBe('code');
  expect(readCode(lab.env, 'another')).toBeUndefined();
});

test('keys that are typed before the chat has loaded are shown at once, and reach its composer once', async () => {
  const lab = await openLab();
  const chat = lab.open();
  await chat.until('›');
  chat.write('early 行x', '\x7f');
  await chat.until(/› early 行\n[^]*ready/);
  expect(chat.history().match(/Codex Y|›/g)).toEqual(['Codex Y', '›']);
  chat.write('\r');
  await chat.until('echo: early 行');

  lab.configure('allowNudge = "maybe"');
  const failed = lab.open();
  expect((await failed.exited).exitCode).toBe(1);
  expect(failed.history()).toMatch(/^codexy: .*settings\.toml/s);
});

test('the bytecode that a longer chat leaves fits the next start', async () => {
  const lab = await openLab();
  const path = join(lab.env.CODEXY_HOME, 'cache', 'program.bin');
  rmSync(path, { force: true });
  const chat = lab.open();
  await chat.until('ready');
  await sleep(600);
  chat.write('\x04');
  await chat.exited;
  const saved = statSync(path).mtimeMs;
  await lab.openProgram(process.execPath, [CODEXY, '--version']).exited;
  expect(statSync(path).mtimeMs).toBe(saved);
});
