import { expect, test } from 'vitest';
import { chooseDisplay } from '../../src/terminal/display.ts';

const tty = { isTTY: true, columns: 100, rows: 30 };
const iterm = { name: 'iTerm2 3.6.5' };
const cell = { width: 9, height: 18 };
const inTmux = (tmux) => ({
  name: 'tmux 3.5a',
  attributes: [1, 2, 4],
  cell,
  tmux: { terminal: 'kitty(0.41.1)', passthrough: true, trueColour: true, ...tmux },
});

test.for([
  ['iTerm2, also over ssh', iterm, {}, tty, 'iterm2'],
  ['a terminal that was started from iTerm2', { name: 'XTerm(390)' }, { TERM_PROGRAM: 'iTerm.app' }, tty, undefined],
  ['a silent iTerm2', {}, { LC_TERMINAL: 'iTerm2' }, tty, 'iterm2'],
  ['a multiplexer in iTerm2', {}, { LC_TERMINAL: 'iTerm2', STY: '1' }, tty, undefined],
  ['VS Code with images off', { attributes: [1, 2] }, { TERM_PROGRAM: 'vscode' }, tty, undefined],
  ['kitty', { name: 'kitty(0.41.1)' }, {}, tty, 'kitty'],
  ['Ghostty', { name: 'ghostty 1.2.0' }, {}, tty, 'kitty'],
  ['tmux in kitty', inTmux(), {}, tty, 'kitty'],
  ['xterm with sixel', { name: 'XTerm(390)', attributes: [63, 4], cell }, {}, tty, 'sixel'],
  ['xterm.js with its image addon', { attributes: [62, 4, 9, 22] }, {}, tty, 'iterm2'],
  ['CODEXY_IMAGES against the table', iterm, { CODEXY_IMAGES: 'sixel' }, tty, 'sixel'],
  ['a pipe', {}, { TERM_PROGRAM: 'iTerm.app' }, {}, undefined],
  ['a pipe with CODEXY_IMAGES', {}, { CODEXY_IMAGES: 'iterm2' }, {}, 'iterm2'],
  ['CODEXY_RICH_MEDIA=0', iterm, { CODEXY_RICH_MEDIA: '0', CODEXY_IMAGES: 'iterm2' }, tty, undefined],
])('%s', ([, replies, env, output, protocol]) => {
  expect(chooseDisplay(replies, env, output).protocol).toBe(protocol);
});

test.for([
  [/0\.28/, { name: 'kitty(0.26.5)' }, {}],
  [/Konsole/, { name: 'Konsole 24.12', attributes: [62, 1, 4], cell }, {}],
  [/Zellij/, { name: 'Zellij(4301)', attributes: [62, 4], cell }, {}],
  [/screen/, { attributes: [1, 2] }, { TERM: 'screen-256color', LC_TERMINAL: 'iTerm2' }],
  [/allow-passthrough/, inTmux({ passthrough: false }), {}],
  [/RGB/, inTmux({ trueColour: false }), {}],
  [/kitty or Ghostty/, inTmux({ terminal: 'iTerm2 3.6.5' }), {}],
  [/another machine/, { ...inTmux(), tmux: undefined }, {}],
  [/size of its cells/, { name: 'XTerm(390)', attributes: [63, 4] }, {}],
  [/size of its cells/, { attributes: [63, 4], window: { width: 904, height: 544 } }, {}],
])('text, with the reason %s', ([reason, replies, env]) => {
  const display = chooseDisplay(replies, env, tty);
  expect([display.protocol, display.reason]).toEqual([undefined, expect.stringMatching(reason)]);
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
