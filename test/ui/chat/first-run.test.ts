import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { attempt } from '../../../src/base/errors.ts';
import { openLab } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

/** A first-run question ignores the keys of its first moment. This waits until it takes them, on its first choice. */
async function untilListening(chat, question) {
  await chat.until(question);
  const movesDown = () => {
    if (chat.screen().includes('› 1.')) chat.write(KEY.down);
    return chat.screen();
  };
  await expect.poll(movesDown, { interval: 250, timeout: 15_000 }).toMatch(/› [23]\./);
}

test('sign-in can be cancelled, and an API key is never shown or kept, and the waiting message goes', async () => {
  const lab = await openLab();
  const configPath = join(lab.home, 'config.toml');
  const config = readFileSync(configPath, 'utf8');
  writeFileSync(configPath, config.replace('wire_api', 'requires_openai_auth = true\nwire_api'));
  const opened = join(lab.root, 'opened');
  for (const name of ['open', 'xdg-open'])
    writeFileSync(join(lab.root, name), `#!/bin/sh\nprintf %s "$1" > '${opened}'\n`, { mode: 0o755 });
  const env = { PATH: `${lab.root}:${lab.env.PATH}`, DISPLAY: ':0' };
  const chat = lab.open(['hello'], { env, cols: 80, rows: 24 });

  await untilListening(chat, /Sign in to Codex[^]*codexy demo/);
  chat.write('1');
  await chat.until('Finish signing in');
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toMatch(/^https:.*code_challenge/);
  await expect.poll(() => chat.history().replaceAll('\n', '')).toContain(readFileSync(opened, 'utf8'));
  chat.write(KEY.escape);
  await chat.until('3. API key');
  chat.write(KEY.escape);
  await chat.until(/Enter signs in[^]*› hello\n.*signed out/);
  expect(lab.requests).toEqual([]);

  chat.write(KEY.enter);
  await untilListening(chat, 'Sign in to Codex');
  chat.write('3');
  await chat.until('Paste your');
  chat.paste('sk-made-up');
  await chat.until('**********');
  chat.write(KEY.enter);
  await chat.until(/Signed in[^]*echo: hello/);
  chat.write(KEY.ctrl('d'));
  await chat.exited;
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['hello']);
  expect(readFileSync(join(lab.home, 'auth.json'), 'utf8')).toContain('sk-made-up');
  const ours = readdirSync(lab.env.CODEXY_HOME, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  // The turn's checkpoint may still be renaming a file.
  const kept = ours.map(({ parentPath, name }) => attempt(() => readFileSync(join(parentPath, name), 'utf8')));
  expect([chat.output, ...kept].join()).not.toContain('sk-made-up');
});

test("trust is asked for the repository's root before the thread starts, and typing ahead does not answer", async () => {
  const lab = await openLab();
  const root = join(lab.root, 'my.repo 数');
  const cwd = join(root, 'src');
  for (const folder of [cwd, join(root, '.codex')]) mkdirSync(folder, { recursive: true });
  execFileSync('git', ['init', '-q', root]);
  writeFileSync(join(root, '.codex', 'config.toml'), 'model = "from-the-folder"');
  const projects = () => parse(readFileSync(join(lab.home, 'config.toml'), 'utf8')).projects;
  const before = projects();

  const first = lab.open([], { cwd, cols: 80, rows: 24 });
  first.write(KEY.enter, '1', KEY.enter, KEY.enter);
  await untilListening(first, 'Do you trust');
  first.write(KEY.escape);
  await first.exited;
  expect(projects()).toEqual(before);

  const second = lab.open(['hello'], { cwd });
  await untilListening(second, 'Do you trust');
  second.write('1');
  await second.until('echo: hello');
  expect(lab.requests.map(({ body }) => body.model)).toEqual(['from-the-folder']);
  expect(projects()).toEqual({ ...before, [root]: { trust_level: 'trusted' } });
  await lab.open(['again'], { cwd: root }).until('echo: again');

  const other = join(lab.root, 'other');
  mkdirSync(join(other, '.codex'), { recursive: true });
  writeFileSync(join(other, '.codex', 'config.toml'), 'model = "from-the-folder"');
  const third = lab.open(['-C', other, 'wary']);
  await untilListening(third, 'Do you trust');
  third.write('2');
  await third.until('echo: wary');
  expect(lab.requests.at(-1).body.model).toBe('gpt-5.5');
  expect(projects()[other]).toEqual({ trust_level: 'untrusted' });
});
