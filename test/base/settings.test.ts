import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../src/base/settings.ts';
import { makeScratch } from '../support/scratch.ts';

function load(text) {
  const { path, remove } = makeScratch();
  onTestFinished(remove);
  if (text !== undefined) writeFileSync(join(path, 'settings.toml'), text);
  return loadSettings({ CODEXY_HOME: path });
}

test('no file is no settings', async () => {
  expect(await load(undefined)).toEqual({});
});

test('a BOM, CRLF and blank lines change nothing', async () => {
  expect(await load('\ufeff\r\n\r\ncodexHome = "/我的 home"\r\n')).toEqual({ codexHome: '/我的 home' });
});

test('the editor is a name, a template or unset', async () => {
  expect(await load('editor = "zed"')).toEqual({ editor: 'zed' });
  expect(await load('editor = "e://{path}:{line}"')).toEqual({ editor: 'e://{path}:{line}' });
  expect(await load('editor = ""')).toEqual({});
});

test.for([
  ['editor = "vim"', /editor: expected vscode, .*, or a URL such as/],
  ['editor = "e://{path}:{row}"', /editor: expected/],
  ['editor = "code -g {path}"', /editor: expected/],
  ['codexhome = "x"', /settings\.toml: Unrecognized key: "codexhome"/],
  ['executable = 3', /executable: .*expected string/],
  ['\ncodexHome = ', /settings\.toml: line 2/],
])('%j is refused with its cause', async ([text, message]) => {
  await expect(load(text)).rejects.toThrow(message);
});
