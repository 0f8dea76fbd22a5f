import { expect, test } from 'vitest';
import { chooseDisplay } from '../../src/terminal/display.ts';

const tty = { isTTY: true, columns: 100, rows: 30 };
const iterm = { name: 'iTerm2 3.6.5' };

test.for([
  ['iTerm2, also over ssh', iterm, {}, tty, 'iterm2'],
  ['a terminal that was started from iTerm2', { name: 'XTerm(390)' }, { TERM_PROGRAM: 'iTerm.app' }, tty, undefined],
  ['a silent iTerm2', {}, { LC_TERMINAL: 'iTerm2' }, tty, 'iterm2'],
  ['a multiplexer in iTerm2', {}, { LC_TERMINAL: 'iTerm2', STY: '1' }, tty, undefined],
  ['VS Code with images off', { attributes: [1, 2] }, { TERM_PROGRAM: 'vscode' }, tty, undefined],
  ['a pipe', {}, { TERM_PROGRAM: 'iTerm.app' }, {}, undefined],
  ['a pipe with CODEXY_IMAGES', {}, { CODEXY_IMAGES: 'iterm2' }, {}, 'iterm2'],
  ['CODEXY_RICH_MEDIA=0', iterm, { CODEXY_RICH_MEDIA: '0', CODEXY_IMAGES: 'iterm2' }, tty, undefined],
])('%s', ([, replies, env, output, protocol]) => {
  expect(chooseDisplay(replies, env, output).protocol).toBe(protocol);
});

test('cells are measured in device pixels, by the best answer there is', () => {
  const cellOf = (replies) => chooseDisplay(replies, {}, tty).cell;
  expect(cellOf({ cell: { width: 7, height: 17 }, deviceCell: { width: 14, height: 34 } })).toMatchObject({
    width: 14,
    height: 34,
  });
  expect(cellOf({ cell: { width: 0, height: 0 }, window: { width: 900, height: 540 } })).toMatchObject({
    width: 9,
    height: 18,
  });
  expect(cellOf({ background: [255, 255, 255] })).toEqual({ width: 10, height: 20, foreground: [0, 0, 0] });
});

test('a misspelt CODEXY_IMAGES is an error', () => {
  expect(() => chooseDisplay({}, { CODEXY_IMAGES: 'iterm' }, tty)).toThrow(/Set it to iterm2/);
});
