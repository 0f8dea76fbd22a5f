import { expect, test } from 'vitest';
import { farImage, fileToSend } from '../../../src/base/kept-images.ts';
import { withFarImages, withFilesInside } from '../../../src/bridge/far/attachments.ts';
import { openFarHost } from '../../../src/bridge/far/far-host.ts';
import { GREETING, PROTOCOL } from '../../../src/bridge/far/frames.ts';
import { renderMarkdown } from '../../../src/markdown/render.ts';
import { draftOf, unpack } from '../../../src/ui/field/attachments.ts';

const HERE = import.meta.filename;

test.each([`x/${'../'.repeat(30)}${HERE}`, `/a.png\ufdd1\ufdd0${HERE}`, `/images/1234567890123-1-1${HERE}`])(
  'the far image %j never attaches a file of this machine',
  async (path) => {
    const { images } = unpack(draftOf(withFarImages('takeBack', { text: 'look', images: [path] }, 'box')));
    expect(images).toEqual([expect.stringMatching(/^box:\//)]);
    expect(await withFilesInside({ images }, 'box', {})).toEqual({ images: [expect.stringMatching(/^\//)] });
    await expect(withFilesInside({ images }, 'other', {})).rejects.toMatchObject({ code: 'image_elsewhere' });
    expect(fileToSend(farImage('box', path))).toMatch(/^box:/);
  },
);

test('where paths are no links, neither is a file URL', () => {
  const text = '![a](file:///etc/a.png) [b](file:///etc/b) <file:///etc/c> [d](/etc/d)';
  const rows = (fileLink?) => renderMarkdown(text, { width: 200, drawings: { formula: () => 'text' }, fileLink });
  expect(rows().join('')).toContain(';file:');
  expect(rows((name) => ({ name })).join('')).not.toContain(';file:');
});

test.each([
  ['tasks', { change: [{ tasks: null, bin: [] }] }],
  ['tasks', { change: [{ tasks: [{ id: 'a' }], bin: [] }] }],
  ['chat', { change: [{ subject: '', thread: {} }] }],
  ['trajectory', { change: [7] }],
  ['chat', {}],
])('a %s feed that opens with %j is a broken link', async (row, frame) => {
  const greeting = { protocol: PROTOCOL, version: '1', rows: [row], home: '/', folder: '/' };
  const command = [
    ...['sh', '-c', 'echo "$0"; read ask; echo "$1"; read end'],
    ...[GREETING + JSON.stringify(greeting), JSON.stringify({ id: 1, done: true, ...frame })],
  ];
  const host = openFarHost({ name: 'box', command }, { PATH: process.env.PATH });
  await expect(host.watch(row, {})).rejects.toThrow(/The link to box broke: it (sent|opened) a/);
  host.close();
});
