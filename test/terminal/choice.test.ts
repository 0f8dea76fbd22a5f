import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODEXY, openLab } from '../support/lab.ts';
import { needPrograms, needTex } from '../support/needs.ts';

const STARTS = { iterm2: '\x1b]1337;File=', kitty: '\x1b_Ga=T', sixel: '\x1bP0;1;q' };
const protocolsIn = (output) => Object.keys(STARTS).filter((protocol) => output.includes(STARTS[protocol]));

async function openPage(context) {
  needTex(context);
  const lab = await openLab();
  const page = join(lab.root, 'page.md');
  writeFileSync(page, 'Let $x^2$ end.');
  return { lab, page };
}

test("the terminal's replies choose the protocol, and CODEXY_IMAGES does for a pipe", async (context) => {
  const { lab, page } = await openPage(context);
  for (const protocol of ['kitty', 'sixel']) {
    const terminal = lab.open(['render', page], { kind: protocol });
    await terminal.exited;
    const { stdout } = await lab.run(['render', page], { env: { CODEXY_IMAGES: protocol } });
    expect([protocolsIn(terminal.output), protocolsIn(stdout)]).toEqual([[protocol], [protocol]]);
  }
});

test('inside tmux, kitty gets images only while passthrough is on', async (context) => {
  needPrograms(context, 'tmux');
  const { lab, page } = await openPage(context);
  const settings = join(lab.root, 'tmux.conf');
  writeFileSync(settings, 'set -as terminal-features ,*:RGB\nset -g destroy-unattached on\n');
  const script = `until tmux display -p '#{client_termtype}' | grep -q kitty; do sleep 0.05; done
    "$@"; read key; tmux set -g allow-passthrough on; "$@"; echo finished; read key`;
  const command = ['sh', '-c', script, 'sh', process.execPath, CODEXY, 'render', page];
  const args = ['-u', '-S', join(lab.root, 'tmux.sock'), '-f', settings, 'new', ...command];
  const terminal = lab.openProgram('tmux', args, { kind: 'kitty', env: { LANG: 'C.UTF-8' } });
  await terminal.until('Let x² end.');
  expect(protocolsIn(terminal.output)).toEqual([]);

  terminal.write('\r');
  await terminal.until('finished');
  const id = Number(/\x1b_Ga=T,U=1,f=100,i=(\d+)/.exec(terminal.output)[1]);
  const cell = terminal.emulator.buffer.active.getLine(2).getCell('Let '.length);
  expect([cell.getChars().codePointAt(0), cell.getFgColor()]).toEqual([0x10eeee, id & 0xffffff]);
  terminal.write('\r');
  await terminal.exited;
});
