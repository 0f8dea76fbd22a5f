import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseSettings } from '../../src/base/settings-schema.ts';
import { KEYS, rebind } from '../../src/ui/keys.ts';
import { openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';

function bind(lines) {
  onTestFinished(() => rebind({}, ''));
  rebind(parseSettings(`[keys]\n${lines}`, 'settings.toml').keys, 'settings.toml');
}

test('a command is named with or without quotes, and a key in any case and order', () => {
  bind('"chat.diff" = "F5"\nchat.status = ["Shift+Ctrl+Up", "alt+space"]\ntasks.pin = "shift+p"\nlist.undo = []');
  const { chat, tasks, list } = KEYS;
  expect([chat.diff, chat.status, tasks.pin, list.undo].map(({ keys }) => keys)).toEqual([
    ['f5'],
    ['ctrl+shift+up', 'alt+ '],
    ['P'],
    [],
  ]);
});

test.each([
  ['chat.sned = "f5"', /chat\.sned is not a command\. Choose from chat\.send,/],
  ['send = "f5"', /send is not a command\. Choose from field\.…/],
  ['chat.send = "ctrl+banana"', /"ctrl\+banana" is not a key/],
  ['chat.send = 5', /keys\.chat\.send/],
  ['chat.diff = "ctrl+t"', /chat\.diff: Ctrl\+T is also the key of chat\.trajectory/],
  ['chat.diff = "ctrl+a"', /also the key of field\.lineStart/],
  ['tasks.pin = "j"', /also the key of list\.down/],
  ['chat.diff = "f5"\nchat.status = "f5"', /F5 is also the key of/],
  ['chat.diff = "d"', /typed as text/],
  ['approval.once = "f4"', /also the key of chat\.latestCall/],
  ['entry.accept = "ctrl+j"', /also the key of field\.newline/],
  ['chat.diff = "ctrl+m"', /what most terminals send for Enter/],
  ['list.quit = "ctrl+z"', /suspends codexy/],
])('%s is refused, and changes no key', (lines, message) => {
  expect(() => bind(`list.help = "f1"\n${lines}`)).toThrow(message);
  expect(KEYS.list.help.keys).toEqual(['?']);
});

test('rebound keys act, the footers name them, and a clash stops the start', async () => {
  const lab = await openLab();
  const settle = (lines) =>
    writeFileSync(join(lab.env.CODEXY_HOME, 'settings.toml'), `\ufeff[keys]\r\n${lines.join('\r\n')}`);
  mkdirSync(lab.env.CODEXY_HOME, { recursive: true });
  settle(['chat.send = "ctrl+s"', 'field.newline = "enter"', 'chat.agents = "f5"', 'tasks.start = "N"']);
  const chat = lab.open();
  await chat.until(/F5 agents[^]*ready/);
  chat.submit('one');
  chat.paste('two');
  chat.write(KEY.ctrl('s'));
  await chat.until('echo: one');
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['one\ntwo']);
  chat.write('\x1b[15~');
  await chat.until('N new');
  chat.write('N');
  await chat.until('New task in');

  settle(['chat.send = "tab"']);
  expect(await lab.run([])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/settings\.toml.*chat\.queue/),
  });
});

test('doctor names a key setting that would stop every page', async () => {
  const lab = await openLab();
  lab.configure('[keys]\nchat.sned = "f5"');
  const { checks } = await lab.json(['doctor'], { env: { CODEXY_RICH_MEDIA: '0' } });
  expect(checks.find(({ name }) => name === 'settings')).toMatchObject({ status: 'fail', detail: /chat\.sned/ });
});
