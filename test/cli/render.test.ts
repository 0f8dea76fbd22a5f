import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { packageFile } from '../../src/base/paths.ts';
import { scratchFolder, watchedTex } from '../media/open-media.ts';
import { needTex } from '../support/needs.ts';
import { makeScratch } from '../support/scratch.ts';

const home = makeScratch();
afterAll(home.remove);

function render(input, args = [], env = {}) {
  return execa(process.execPath, [packageFile('bin', 'codexy.js'), 'render', ...args], {
    input,
    env: { PATH: process.env.PATH, CODEXY_HOME: home.path, ...env },
    extendEnv: false,
    reject: false,
  });
}

test('a pipe gets plain text', async () => {
  expect(await render('Let **a** be $\\alpha$.')).toMatchObject({ exitCode: 0, stdout: 'Let a be α.' });
});

test('a file link opens in the editor of the settings', async () => {
  const CODEXY_HOME = scratchFolder();
  writeFileSync(join(CODEXY_HOME, 'settings.toml'), 'editor = "zed"');
  const { stdout } = await render('[a.py](~/a.py:3)', [], { CODEXY_HOME, HOME: '/h', CODEXY_IMAGES: 'iterm2' });
  expect(stdout).toContain('\x1b]8;;zed://file/h/a.py:3\x1b');
});

test('a protocol gets one image for each row of a formula, and no marker', async (context) => {
  needTex(context);
  const { stdout } = await render('Let $x$ be $\\nope$ \u{100000}.', [], { CODEXY_IMAGES: 'iterm2' });
  expect(stdout.match(/\x1b\]1337;File=/g)).toHaveLength(1);
  expect(stdout).toContain('nope');
  expect(stdout).not.toMatch(/[\u{100000}-\u{10ffff}]/u);
});

test('--json reports every formula after typesetting it', async (context) => {
  needTex(context);
  const { stdout } = await render('$x$ and $x^1^2$\n\n$$ x $$\n\n$x$', ['--json']);
  const drawn = { tex: 'x', display: false, engine: 'pdflatex', reason: null };
  const refused = { tex: 'x^1^2', display: false, engine: 'text', reason: 'pdflatex: Double superscript.' };
  expect(JSON.parse(stdout)).toEqual({
    formulas: [drawn, refused, { ...drawn, display: true }, drawn],
    images: [],
    diagrams: [],
  });
});

test('CODEXY_RICH_MEDIA=0 wins over a protocol and starts no TeX', async (context) => {
  needTex(context);
  const { PATH, pids } = watchedTex(scratchFolder());
  const env = { PATH, CODEXY_RICH_MEDIA: '0', CODEXY_IMAGES: 'iterm2' };
  expect((await render('$y$', [], env)).stdout).not.toContain('\x1b]1337');
  expect(JSON.parse((await render('$y$', ['--json'], env)).stdout).formulas[0].engine).toBe('text');
  expect(pids()).toEqual([]);
});

test.each([
  ['unreadable', '', [join(home.path, 'missing.md')]],
  ['unreadable', '', [home.path]],
  ['too_large', Buffer.alloc((16 << 20) + 1, 'a'), []],
  ['too_deep', `${'> '.repeat(65)}a`, []],
])('a document that is %s is refused', async (code, input, args) => {
  const { exitCode, stdout } = await render(input, ['--json', ...args]);
  expect([exitCode, JSON.parse(stdout).error.code]).toEqual([1, code]);
});
