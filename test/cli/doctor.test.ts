import { copyFileSync, linkSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { macos } from '../../src/base/system/macos.ts';
import { installCommand } from '../../src/setup/doctor/install-command.ts';
import { smokeTest } from '../../src/setup/smoke-test.ts';
import { CODEX, openLab } from '../support/lab.ts';

const SECRET = 'sk-never-print-this';
const NO_TEX = { CODEXY_RICH_MEDIA: '0' };

async function doctor(lab, env = {}) {
  const { stdout, stderr, exitCode } = await lab.run(['doctor', '--json'], { env });
  expect(stdout + stderr).not.toContain(SECRET.slice(0, 8));
  const { ok, checks } = JSON.parse(stdout);
  expect(exitCode).toBe(ok ? 0 : 1);
  for (const { status, remedy } of checks) expect(Boolean(remedy)).toBe(status !== 'ok');
  const failed = checks.filter(({ status }) => status === 'fail').map(({ name }) => name);
  return { failed, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

function script(lab, name, body) {
  writeFileSync(join(lab.root, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(lab.root, name);
}

test('a sound install passes, shows a sample image and leaves the home as it was', async () => {
  const lab = await openLab({}, { model_provider: 'openai' });
  writeFileSync(join(lab.home, 'auth.json'), JSON.stringify({ OPENAI_API_KEY: SECRET }));
  const { stdout, exitCode } = await lab.run(['doctor'], { env: { CODEXY_IMAGES: 'iterm2', NO_COLOR: '1' } });
  expect(exitCode).toBe(0);
  for (const text of ['named by CODEX_BIN', 'An API key is stored', 'pdflatex typeset a formula', '\x1b]1337;File='])
    expect(stdout).toContain(text);
  expect(stdout).toMatch(/No check failed\.$/);
  expect(stdout).not.toContain(SECRET);
  expect(readdirSync(lab.home).sort()).toEqual(['auth.json', 'config.toml']);
});

test('no TeX, no sign-in, no images and a server of another version are warnings', async () => {
  const lab = await openLab(
    {},
    { model_providers: { scripted: { name: 's', base_url: 'http://127.0.0.1:9', env_key: 'MY_KEY' } } },
  );
  await lab.conversation();
  const CODEX_BIN = script(lab, 'newer', `[ "$1" = --version ] && echo codex-cli 9.0.0 || exec '${CODEX}' "$@"`);
  script(lab, 'codex-code-mode-host', '');
  expect(await doctor(lab, { PATH: lab.project, CODEX_BIN })).toMatchObject({
    failed: [],
    'sign-in': { status: 'warn', detail: expect.stringContaining('MY_KEY') },
    server: { status: 'warn', detail: expect.stringContaining('the chosen engine is 9.0.0') },
    tex: { status: 'warn', detail: expect.stringContaining('MathJax'), remedy: expect.stringMatching(/tex/i) },
    poppler: { status: 'warn', remedy: expect.stringMatching(/poppler/i) },
    terminal: { status: 'warn', detail: expect.stringContaining('The output is not a terminal.') },
  });
  expect(installCommand('poppler', {}, macos)).toBe('brew install poppler');
});

test('with the host removed, doctor fails and names it', async () => {
  const lab = await openLab();
  const CODEX_BIN = join(lab.root, 'codex-alone');
  try {
    linkSync(CODEX, CODEX_BIN);
  } catch {
    // The scratch folder is on another disk.
    copyFileSync(CODEX, CODEX_BIN);
  }
  const naming = { detail: expect.stringContaining('codex-code-mode-host') };
  expect(await doctor(lab, { ...NO_TEX, CODEX_BIN })).toMatchObject({
    failed: ['host', 'smoke'],
    host: naming,
    smoke: naming,
  });
});

test('broken settings and a broken home are reported, and the other checks still run', async () => {
  const lab = await openLab();
  mkdirSync(lab.env.CODEXY_HOME);
  writeFileSync(join(lab.env.CODEXY_HOME, 'settings.toml'), `[env]\nKEY = ${SECRET}\n`);
  writeFileSync(join(lab.home, 'config.toml'), `model = "x"\ntoken = ${SECRET}\n`);
  expect(await doctor(lab, NO_TEX)).toMatchObject({
    failed: ['settings', 'home'],
    home: { detail: expect.stringContaining('line 2') },
    smoke: { status: 'ok' },
  });
  const worse = { CODEX_HOME: join(lab.root, 'typo'), CODEX_BIN: '/nowhere', CODEXY_IMAGES: 'oil', PATH: lab.project };
  expect(await doctor(lab, worse)).toMatchObject({
    failed: ['settings', 'engine', 'home', 'terminal'],
    smoke: { status: 'skip' },
  });
});

test('the smoke test names a failed handshake, and a shell callback that fails in a turn that completes', async () => {
  const lab = await openLab();
  const mute = script(lab, 'mute', '[ "$1" = --version ] && echo codex-cli 9.0.0 || echo out of luck >&2');
  await expect(smokeTest({ executable: mute, env: lab.env })).rejects.toThrow(/handshake: out of luck/);
  const noShell = script(lab, 'no-shell', `exec '${CODEX}' "$@" --disable shell_tool`);
  await expect(smokeTest({ executable: noShell, env: lab.env })).rejects.toMatchObject({ code: 'smoke_shell' });
});
