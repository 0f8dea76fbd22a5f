import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { controlSocket } from '../../src/codex/rpc/socket.ts';
import { gate, never, openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';
import { startStandIn } from '../support/stand-in-server.ts';

const CODE = { type: 'chatgptDeviceCode', verificationUrl: 'http://127.0.0.1/code', userCode: 'AB-12' };

const withKey = (lab, key, ...more) => lab.run(['login', '--with-api-key', ...more], { input: `${key}\n` });

/** A home whose model is sent the stored key, and which has one. */
async function signedInLab(turns) {
  const lab = await openLab(turns);
  const path = join(lab.home, 'config.toml');
  writeFileSync(path, readFileSync(path, 'utf8').replace('wire_api', 'requires_openai_auth = true\nwire_api'));
  expect((await withKey(lab, 'sk-old')).exitCode).toBe(0);
  return lab;
}

async function headerOf(lab, conversation, prompt) {
  const turns = () => conversation.state.get().thread.turns;
  const before = turns().length;
  await conversation.send(prompt);
  await expect.poll(() => turns()[before]?.state).toBe('completed');
  return lab.requests.find((request) => request.prompt === prompt).authorization;
}

test('with no server, login and logout leave none', async () => {
  const lab = await signedInLab();
  expect(await lab.serverPid()).toBeUndefined();
  expect(await lab.run(['logout'])).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('logged out') });
  expect(await lab.serverPid()).toBeUndefined();
});

test('while a task runs, nothing changes without --yes', async () => {
  const held = gate();
  const lab = await signedInLab({
    slow: (reply) => held.opened.then(() => reply.say('finished')),
    endless: () => never,
  });
  const conversation = await lab.conversation();
  const slow = headerOf(lab, conversation, 'slow');
  await expect.poll(() => lab.requests.length).toBe(1);
  for (const { failed, stderr } of [await withKey(lab, 'sk-new'), await lab.run(['logout'])])
    expect([failed, stderr]).toEqual([true, expect.stringMatching(/Nothing was changed.* 1 task,[^]*--yes/)]);
  expect((await lab.run(['login', 'status'])).exitCode).toBe(0);
  expect(readFileSync(join(lab.home, 'auth.json'), 'utf8')).toContain('sk-old');
  held.open();
  expect(await slow).toBe('Bearer sk-old');

  await conversation.send('endless');
  await expect.poll(() => lab.requests.length).toBe(2);
  expect((await withKey(lab, 'sk-new', '--yes')).exitCode).toBe(0);
  await expect.poll(() => conversation.state.get().thread.turns[1].state).toBe('failed');
  expect(await headerOf(lab, conversation, 'next')).toBe('Bearer sk-new');
});

// The real engine would call OpenAI for these.
test.each([
  [[], { type: 'chatgpt', authUrl: 'http://127.0.0.1/in' }, 'success', 0, /127.0.0.1\/in[^]*Successfully logged in/],
  [['--device-auth'], CODE, 'success', 0, /127.0.0.1\/code and enter AB-12[^]*Successfully logged in/],
  [['--device-auth'], CODE, 'failure', 1, /The sign-in failed \(expired\)/],
  [['--device-auth'], CODE, 'interrupt', 130, /AB-12/],
])('the server makes the sign-in of login %j: %j, %s', async (args, started, end, exitCode, said) => {
  const lab = await openLab();
  const sockets = await startStandIn(lab);
  const calls = [];
  const results = {
    'thread/loaded/list': { data: [] },
    'server/diagnostics': { process: {} },
    initialize: { userAgent: '' },
    'account/login/start': { ...started, loginId: 'l' },
  };
  sockets.on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(String(data));
      if (method.startsWith('account/')) calls.push(params);
      if (id !== undefined) socket.send(JSON.stringify({ id, result: results[method] ?? {} }));
    }),
  );
  // No engine and no browser, so that a mistake cannot start a real sign-in.
  const running = lab.run(['login', ...args], { all: true, env: { CODEX_BIN: '/bin/false', PATH: lab.root } });
  await once(running.all, 'data');
  const params = { loginId: 'l', success: end === 'success', error: 'expired' };
  if (end === 'interrupt') running.kill('SIGINT');
  else for (const socket of sockets.clients) socket.send(JSON.stringify({ method: 'account/login/completed', params }));
  expect(await running).toMatchObject({ exitCode, all: expect.stringMatching(said) });
  expect(calls).toEqual([{ type: started.type }, ...(end === 'interrupt' ? [{ loginId: 'l' }] : [])]);
  rmSync(controlSocket(lab.home));
});

test('a new key and a logout reach the running server', async () => {
  const lab = await signedInLab();
  const conversation = await lab.conversation();
  expect(await headerOf(lab, conversation, 'one')).toBe('Bearer sk-old');
  const ours = await withKey(lab, 'sk-new');
  expect(await headerOf(lab, conversation, 'two')).toBe('Bearer sk-new');
  const stock = await lab.codex(['login', '--with-api-key'], { input: 'sk-new' });
  expect([ours.exitCode, ours.stdout, ours.stderr]).toEqual([0, stock.stdout, stock.stderr]);

  expect((await withKey(lab, '')).exitCode).toBe(1);
  expect((await lab.run(['login', 'status'])).stderr).toBe((await lab.codex(['login', 'status'])).stderr);
  await withKey(lab, 'sk-third', '-c', 'model="other"');
  expect(await headerOf(lab, conversation, 'three')).toBe('Bearer sk-third');

  expect((await lab.run(['logout'])).exitCode).toBe(0);
  await expect.poll(() => conversation.state.get().signedOut).toBe(true);
  const { client, threadId } = await conversation.link();
  await client.call('turn/start', { threadId, input: [{ type: 'text', text: 'four', text_elements: [] }] });
  await expect.poll(() => lab.requests.at(-1).prompt).toBe('four');
  expect(lab.requests.at(-1).authorization).toBeUndefined();
});

test('a form that the server cannot be given says so, with the remedy', async () => {
  const lab = await signedInLab();
  const conversation = await lab.conversation();
  const { exitCode, stderr } = await withKey(lab, 'sk-new', '-c', 'cli_auth_credentials_store="file"');
  expect(exitCode).toBe(0);
  expect(stderr).toMatch(/cannot be given this login[^]*codexy server stop/);
  expect(await headerOf(lab, conversation, 'one')).toBe('Bearer sk-old');
});

test('/login changes the key and /logout asks first; each is said once, here and in another window', async () => {
  const lab = await signedInLab();
  const chat = lab.open(['one'], { cols: 120, rows: 50 });
  await chat.until(/echo: one[^]*ready/);
  const other = lab.open([], { cols: 120 });
  await other.until('ready');
  const enter = async (text, shown) => {
    chat.write(text);
    await chat.until(`› ${text}`);
    chat.write(KEY.enter);
    await chat.until(shown);
  };
  await enter('/login', '3. API key');
  chat.write('3');
  await chat.until('Paste your');
  chat.paste('sk-new');
  await chat.until('******');
  chat.write(KEY.enter);
  await chat.until('Signed in.');
  await other.until('Codex is now signed in with an API key.');
  await enter('two', /echo: two[^]*ready/);
  expect(lab.requests.map(({ authorization }) => authorization)).toEqual(['Bearer sk-old', 'Bearer sk-new']);

  await enter('/logout', 'signs out every task');
  chat.write(KEY.enter);
  await expect.poll(() => chat.screen()).not.toContain('Sign out of Codex?');
  expect(existsSync(join(lab.home, 'auth.json'))).toBe(true);
  await enter('/logout', 'signs out every task');
  chat.write('2');
  await chat.until(/Signed out\.[^]*Nobody is signed in/);
  await other.until('Codex has been signed out.');
  expect(existsSync(join(lab.home, 'auth.json'))).toBe(false);
  expect(chat.history()).not.toMatch(/Codex is now signed in|Codex has been signed out/);

  await withKey(lab, 'sk-third');
  await chat.until('Codex is now signed in with an API key.');
});
