import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import {
  checkImage,
  fileToSend,
  IMAGE_BYTES,
  keepCopies,
  keepImage,
  originalOf,
} from '../../../src/base/kept-images.ts';
import { pastedImages } from '../../../src/ui/chat/composer/images.ts';

import { makeScratch } from '../../support/scratch.ts';

function openFolder() {
  const { path: root, remove } = makeScratch();
  onTestFinished(remove);
  function write(name, content = 'picture') {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }
  return { root, write, env: { HOME: root }, store: join(root, '.codex-y/images') };
}

test.for([
  'Shot 1.02.03\u202fPM.png',
  'a\u00a0b c.png',
  '图\u3000一.png',
  'E\u0301cran/cafe\u0301 1.png',
  'caf\u00e9.png',
])('the path of %s attaches however it is quoted and spelled', (name) => {
  const { root, write, env } = openFolder();
  const path = write(name);
  for (const text of [path, path.normalize('NFC'), path.normalize('NFD'), path.replace(/\s/g, ' ')]) {
    const escaped = [/ /g, /\s/g].map((spaces) => `${text.replace(spaces, '\\$&')} `);
    for (const paste of [text, `'${text}'`, `"${text}"`, ...escaped, pathToFileURL(text).href])
      expect(pastedImages(paste, env, root), paste).toEqual([path]);
  }
});

test('an exact name wins, and a name that fits two files is not guessed', () => {
  const { root, write, env } = openFolder();
  const [narrow] = [write('a\u202fb.png'), write('a\u00a0b.png')];
  expect(pastedImages(narrow, env, root)).toEqual([narrow]);
  expect(pastedImages('a b.png', env, root)).toEqual([]);
});

test('the original is sent while it is the same picture, or when there is no copy', () => {
  const { write, env, store } = openFolder();
  const paths = ['same.png', 'changed.png', 'gone.png', 'TemporaryItems/shot.png'].map((name) => write(name));
  const copies = keepCopies(paths, env);
  write('changed.png', 'another picture');
  rmSync(paths[2]);
  expect(copies.map(originalOf)).toEqual(paths);
  expect(copies.map(fileToSend)).toEqual([paths[0], ...copies.slice(1)]);
  expect(copies.map((copy) => readFileSync(copy, 'utf8'))).toEqual(Array(4).fill('picture'));
  expect(statSync(copies[0]).mode & 0o777).toBe(0o600);

  rmSync(store, { recursive: true });
  expect(copies.map(fileToSend)).toEqual(paths);
  expect(() => checkImage(copies[2])).toThrow(`There is no image at ${paths[2]}.`);
  // Stored drafts may hold plain paths.
  expect(paths.map(fileToSend)).toEqual(paths);
  expect(keepCopies([paths[0]], { CODEXY_HOME: paths[1] })).toEqual([paths[0]]);
});

test('a big file is copied in the background, even if it is deleted at once', async () => {
  const { write, env } = openFolder();
  const bytes = Buffer.alloc(9 * 1024 * 1024, 'big');
  const path = write('big.png', bytes);
  const [copy] = keepCopies([path], env);
  expect(lstatSync(copy).isSymbolicLink()).toBe(true);
  rmSync(path);
  await expect.poll(() => lstatSync(copy).isFile(), { timeout: 20_000 }).toBe(true);
  expect(readFileSync(fileToSend(copy)).equals(bytes)).toBe(true);
});

test('the store is bounded in number and in bytes', () => {
  const { write, env, store } = openFolder();
  const names = Array.from({ length: 105 }, (_, n) => write(`${n}.png`, 'x'.repeat(n)));
  keepCopies(names, env);
  expect(readdirSync(store)).toHaveLength(100);

  rmSync(store, { recursive: true });
  for (let n = 0; n < 12; n++) truncateSync(keepImage(Buffer.from('x'), 'png', env), IMAGE_BYTES);
  keepCopies([names[1]], env);
  expect(readdirSync(store)).toHaveLength(8);

  truncateSync(names[0], IMAGE_BYTES + 1);
  expect(keepCopies([names[0]], env)).toEqual([names[0]]);
});
