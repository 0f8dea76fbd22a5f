import { execa } from 'execa';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { KEYS } from '../../../src/ui/keys.ts';
import { applyPatch, CODEXY, gate, openLab, sayInParts } from '../../support/lab.ts';
import { needPrograms } from '../../support/needs.ts';

const ITERM = { kind: 'iterm', cols: 120 };

test('when the system turns light, new prompts, diffs and formulas suit it', async () => {
  const turn = (name) => [applyPatch(`*** Add File: ${name}\n+x`), `So $x^2$ in ${name}.`];
  const lab = await openLab({ one: turn('a.txt'), two: turn('b.txt') });
  const chat = lab.open(['one'], ITERM);
  const inkOfLastImage = async () => {
    const png = [...chat.output.matchAll(/File=[^:]*:([^\x07]*)\x07\x1b8/g)].at(-1)[1];
    const pixels = await sharp(Buffer.from(png, 'base64')).ensureAlpha().raw().toBuffer();
    return pixels[pixels.findIndex((value, at) => at % 4 === 3 && value > 128) - 3];
  };
  await chat.until(/So {3,}in a.txt[^]*ready/);
  const [darkInk, from] = [await inkOfLastImage(), chat.output.length];
  chat.turnLight();
  await chat.until('Ctrl+L prints the recent rows in the new colours');
  chat.submit('two');
  await chat.until(/So {3,}in b.txt[^]*ready/);
  expect([darkInk, await inkOfLastImage()]).toEqual([0xdd, 0x11]);
  expect(new Set(chat.output.slice(from).match(/(?<=\x1b\[48;2;)[\d;]+/g))).toEqual(
    new Set(['240;240;240', '228;244;231']),
  );
  await chat.close();
  expect(chat.iterm.reportsTheme).toBe(false);
});

test('the keypad, Shift+Space and Ctrl on a Russian layout work', async () => {
  const lab = await openLab();
  const chat = lab.open([], ITERM);
  await chat.until('ready');
  for (const controlC of ['\x1b[1089;5u', '\x1b[1089::99;5u']) {
    chat.write('черновик');
    await chat.until('› черновик');
    chat.write(controlC);
    await chat.untilGone('черновик');
  }
  chat.write('A', '\x1b[32;2u', 'B', '\x1b[57400u', '\x1b[57413u', '\x1b[57401;129u', '\x1b[57414u');
  await chat.until(/echo:[^]*ready/);
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['A B1+2']);
});

test('since Option types accents, no action needs Alt with a character', () => {
  const needsAlt = Object.entries(KEYS).flatMap(([place, table]) =>
    Object.entries(table).flatMap(([name, { keys = [] }]) => (/^alt\+.$/.test(keys[0]) ? `${place}.${name}` : [])),
  );
  expect(needsAlt).toEqual([]);
});

test('in real tmux with extended keys, Shift+Enter is a new line', async (context) => {
  needPrograms(context, 'tmux');
  const lab = await openLab();
  const socket = `${lab.root}/tmux`;
  const start = ['set', '-s', 'extended-keys', 'on', ';', 'new', process.execPath, CODEXY];
  const chat = lab.openProgram('tmux', ['-S', socket, '-f', '/dev/null', ...start]);
  lab.onClose(() => execa('tmux', ['-S', socket, 'kill-server'], { reject: false }));
  await chat.until('ready');
  chat.write('One', '\x1b[13;2u', 'Two!');
  await chat.until(/› One\n {2}Two!/);
  chat.write('\r');
  await chat.until('echo: One');
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['One\nTwo!']);
});

test('each turn is marked once, and the progress bar runs while it does', async () => {
  const rest = gate();
  const lab = await openLab({ one: sayInParts('Begun.', rest.opened) });
  const chat = lab.open(['one'], ITERM);
  const signals = () => chat.output.match(/SetMark|(?<=\x1b\])9;4;\d/g);
  await chat.until('Begun.');
  expect(signals().sort()).toEqual(['9;4;3', 'SetMark']);
  rest.open();
  await chat.until('ready');
  chat.submit('two');
  await chat.until(/echo: two[^]*ready/);
  expect(signals().filter((signal) => signal === 'SetMark')).toHaveLength(2);
  expect(signals().findLast((signal) => signal !== 'SetMark')).toBe('9;4;0');

  chat.submit('/clear');
  await chat.until(() => chat.output.includes('ClearScrollback'));
  expect(chat.iterm.refusedClears).toBe(0);
});

test('doctor says what iTerm2 does with images, and names the settings that it cannot read', async () => {
  const lab = await openLab();
  const doctor = lab.open(['doctor'], { ...ITERM, remembers: 'no', cols: 400, rows: 50 });
  await doctor.exited;
  expect(doctor.screen()).toMatch(/warn +iterm2 +iTerm2 3\.6\.11.*Scrollback lines.*Option.*\n.*refused an image/);
  expect(doctor.screen()).not.toContain('iVBOR');
});

test('in real tmux, a resize leaves one composer and each line once', async (context) => {
  needPrograms(context, 'tmux');
  const lab = await openLab({ go: Array.from({ length: 40 }, (_, n) => `row ${n}`).join('\n') });
  const tmux = (...args) => execa('tmux', ['-S', `${lab.root}/tmux`, ...args], { reject: false });
  const chat = lab.openProgram('tmux', [
    '-S',
    `${lab.root}/tmux`,
    '-f',
    '/dev/null',
    'new',
    process.execPath,
    CODEXY,
    'go',
  ]);
  lab.onClose(() => tmux('kill-server'));
  await chat.until(/row 39[^]*ready/);
  chat.write('a draft that is longer than the narrowest window');
  await chat.until('narrowest window');
  for (const [columns, draft] of [
    [40, /than the\n {2}narrowest/],
    [110, /\n─{110}\n› a draft/],
  ]) {
    chat.resize(columns, 30);
    await chat.until(draft);
  }
  const { stdout } = await tmux('capture-pane', '-p', '-S', '-');
  expect(stdout.match(/row \d+/g)).toHaveLength(40);
  expect(stdout).toMatch(/row 39\n\n─{110}\n› a draft that is longer than the narrowest window\n/);
});
