import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { stopServer } from '../../../src/codex/server.ts';
import { gate, openLab, sayInParts } from '../../support/lab.ts';
import { RED, solid } from '../../support/pictures.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SMALL = { cols: 80, rows: 24 };
const EMPTY = '› Ask Codex';

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
}
const press = (chat, keys, wanted) => {
  chat.write(keys);
  return chat.until(wanted);
};
/** The composer holds just this. */
const draft = (text) => (screen) => screen.includes(`─\n› ${text}\n`);
const sent = (lab) => expect.poll(() => lab.requests.at(-1)?.prompt, { timeout: 30_000 });
const imagesSent = (lab) => JSON.stringify(lab.requests.at(-1).body.input).match(/data:image\/png/g)?.length;

test('wide characters, new lines, pastes and a draft over the limit', async () => {
  const lab = await openLab();
  const chat = lab.open([], SMALL);
  await chat.until('ready');
  await press(chat, `日本語👨‍👩‍👧${KEY.backspace.repeat(2)}`, draft('日本'));
  await expect.poll(() => chat.cursor()).toEqual({ column: 2 + 4, row: '› 日本' });
  chat.write(KEY.left);
  await expect.poll(() => chat.cursor()).toEqual({ column: 2 + 2, row: '› 日本' });
  await press(chat, `${KEY.right}\x1b[13;2ua${KEY.alt('\r')}b${KEY.ctrl('j')}c`, draft('日本\n  a\n  b\n  c'));
  await expect.poll(() => chat.cursor()).toEqual({ column: 3, row: '  c' });
  await press(chat, KEY.enter, /echo: 日本[^]*ready/);
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['日本\na\nb\nc']);

  for (const [letter, open, close] of [
    ['x', '\x1b[200~', '\x1b[201~'],
    ['y', '', ''],
  ]) {
    const paste = `${letter.repeat(98)}\r\n`.repeat(50);
    const before = lab.requests.length;
    for (const chunk of (open + paste + close).match(/[^]{1,1024}/g)) chat.write(chunk);
    await chat.until(draft('[Pasted 4,950 characters]'));
    expect(lab.requests).toHaveLength(before);
    chat.write(KEY.enter);
    await sent(lab).toBe(paste.replaceAll('\r', ''));
    await chat.until(/Ask Codex.*\n.*ready/);
  }

  chat.submit('z'.repeat(1_048_577));
  await chat.until(/the limit is 1,048,576[^]*› \[Pasted 1,048,577 characters\]/);
  expect(lab.requests).toHaveLength(3);
});

test('history, its search and the editor never lose the draft', async () => {
  const lab = await openLab();
  write(lab.root, {
    'my editor': '#!/bin/sh\necho editing; read word; [ "$word" = fail ] && exit 3; printf " $1 $word\\r\\n" >> "$2"\n',
  });
  const first = lab.open([], SMALL);
  await first.until('ready');
  first.submit('apples\nand pears');
  await first.until(/echo: apples[^]*ready/);
  await press(first, `cleared${KEY.ctrl('c')}`, 'Up brings the draft back');
  await press(first, KEY.up, draft('cleared'));
  await press(first, `${KEY.down}mine${KEY.up}${KEY.up}`, draft('apples\n  and pears'));
  await press(first, KEY.down + KEY.down, draft('mine'));
  await press(first, KEY.up, draft('cleared'));
  await first.close();

  const resume = /codexy (resume \S+)/.exec(first.screen())[1].split(' ');
  const chat = lab.open(resume, { ...SMALL, env: { VISUAL: `'${lab.root}/my editor' flag`, EDITOR: 'false' } });
  await chat.until(/› mine\n.*ready/);
  await press(chat, `${KEY.ctrl('r')}PEAR`, /Search history: PEAR\n▸ apples and pears\n.*Enter/);
  await press(chat, KEY.ctrl('c'), draft('mine'));
  await press(chat, KEY.ctrl('r') + KEY.ctrl('r') + KEY.enter, draft('apples\n  and pears'));
  await press(chat, KEY.up + KEY.up, draft('mine'));

  await press(chat, KEY.ctrl('g'), 'editing');
  await press(chat, 'fail\r', /status 3[^]*› mine\n/);
  await press(chat, KEY.ctrl('g'), () => chat.output.split('editing\r\n').length === 3);
  await press(chat, 'too\r', draft('mine flag too'));
  await press(chat, KEY.enter, 'echo: mine flag too');
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['apples\nand pears', 'mine flag too']);
});

test('?, /, @, ! and Tab', async () => {
  const end = gate();
  const lab = await openLab({ talk: sayInParts('Talking.', end.opened) });
  await execa('git', ['init', '-q'], { cwd: lab.project });
  write(lab.project, {
    '.gitignore': 'dist\n',
    'dist/math.js': '',
    'main notes.md': '',
    'src/math.ts': '',
    '.agents/skills/mapper/SKILL.md': '---\nname: mapper\ndescription: Draws maps\n---\nNorth is up.\n',
  });
  const chat = lab.open([], SMALL);
  await chat.until('ready');
  await press(chat, '?', /Ctrl\+R +Search the history[^]*@ files and skills/);
  await press(chat, '/traj', /› \/traj\n▸ \/trajectory +Open.*\n.*ready/);
  await press(chat, KEY.tab, /› \/trajectory\n.*ready/);
  await press(chat, `${KEY.ctrl('u')}/hel\r`, /\/exit +[^]*› Ask Codex/);

  await press(chat, 'why? @ma', /@ma\n▸ src\/math.ts\n {2}main notes.md\n[^]*\$mapper +Draws maps/);
  expect(chat.screen()).not.toMatch(/dist\/|\.git\//);
  await press(chat, KEY.down + KEY.enter, draft('why? "main notes.md"'));
  await press(chat, '@math\t', draft('why? "main notes.md" src/math.ts'));
  await press(chat, '@mapper', /@mapper\n▸ .agents\/skills\/mapper\/\n[^]*Draws maps/);
  await press(chat, KEY.up, '▸ $mapper');
  await press(chat, KEY.tab, /math.ts \$mapper\n/);
  await press(chat, KEY.enter, /echo: [^]*ready/);
  expect(JSON.stringify(lab.requests[0].body.input)).toMatch(/src\/math.ts \$mapper.*North is up/);

  await press(chat, '!echo $((6 * 7))th\r', /42th[^]*ready/);
  expect(lab.requests).toHaveLength(1);
  await press(chat, 'talk\r', 'Talking.');
  expect(JSON.stringify(lab.requests[1].body.input)).toContain('42th');
  await press(chat, 'later\t', /later[^]*› Ask Codex/);
  end.open();
  await chat.until(/echo: later[^]*ready/);
  await press(chat, KEY.ctrl('o'), () => chat.output.includes(`\x1b]52;c;${btoa('echo: later')}\x07`));
});

test('a dragged screenshot is sent under its name though it is gone by Enter, and a file that stays by its own path', async () => {
  const lab = await openLab();
  const png = await solid(8, 8, RED).png().toBuffer();
  const shot = 'Shot 1.02.03\u202fPM.png';
  write(lab.project, { [shot]: png, 'logo.png': png });
  const chat = lab.open([], { cols: 240, rows: 24 });
  await chat.until('ready');
  chat.paste(`${join(lab.project, shot).replaceAll(' ', '\\ ')} logo.png`);
  await chat.until('[Image #2]');
  rmSync(join(lab.project, shot));
  await press(chat, KEY.enter, /\[image: .*Shot 1\.02\.03\sPM\.png\][^]*echo: [^]*ready/);
  expect(imagesSent(lab)).toBe(2);
  expect(JSON.stringify(lab.requests[0].body.input)).toContain(`"${lab.project}/logo.png`);
});

test('images attach in four ways, and stay with the draft', async () => {
  const lab = await openLab();
  const png = await solid(8, 8, RED).png().toBuffer();
  write(lab.project, { 'flag.png': png, '图 one.png': png, 'found.png': png });
  write(lab.root, { 'bin/wl-paste': `#!/bin/sh\ncat "${lab.project}/flag.png"\n` });
  const env = { PATH: `${lab.root}/bin:${lab.env.PATH}`, WAYLAND_DISPLAY: 'none', EDITOR: 'printf edited >>' };
  const first = lab.open(['-i', 'flag.png'], { ...SMALL, env });
  await first.until(/› \[Image #1\]\n.*ready/);
  first.paste(`${lab.project}/图\\ one.png `);
  await press(first, '@found\t', '[Image #3]');
  await press(first, KEY.ctrl('v'), '[Image #4]');
  first.paste(`'${lab.project}/图 one.png'`);
  await first.until('[Image #5]');
  const labels = '[Image #1] [Image #2] [Image #3] [Image #4]';
  await press(first, KEY.backspace.repeat(2) + KEY.ctrl('g'), draft(`${labels} edited`));
  await first.close();

  await stopServer(lab.home);
  const broken = lab.open([], { ...SMALL, env: { CODEX_BIN: '/nowhere/codex' } });
  await broken.until(/Up brings back[^]*offline/);
  await press(broken, `${KEY.up}!`, draft(`${labels} edited!`));
  await press(broken, `${KEY.enter}\x1b[200~meanwhile\x1b[201~`, draft(`${labels} edited!\n  meanwhile`));
  await broken.close();

  const chat = lab.open([], SMALL);
  await chat.until(/Up brings back[^]*ready/);
  for (const name of ['flag.png', '图 one.png', 'found.png']) rmSync(join(lab.project, name));
  await press(chat, KEY.up + KEY.enter, /echo: [^]*ready/);
  expect(imagesSent(lab)).toBe(4);
  expect(JSON.stringify(lab.requests[0].body.input)).toContain(`${labels} edited!`);

  write(lab.project, { 'flag.png': png });
  chat.paste('flag.png');
  await press(chat, KEY.ctrl('t'), /following/);
  await press(chat, 'q', draft('[Image #1]'));
  await press(chat, KEY.ctrl('c'), EMPTY);
  chat.submit(`\ufdd0${lab.project}/flag.png\ufdd1`);
  await sent(lab).toBe(`\ufffd${lab.project}/flag.png\ufffd`);
  expect(imagesSent(lab)).toBe(4);
});
