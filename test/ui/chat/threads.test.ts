import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findHolders } from '../../../src/codex/locks.ts';
import { RpcClient } from '../../../src/codex/rpc/client.ts';
import { openStdioServer } from '../../../src/codex/rpc/stdio.ts';
import { gate, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { writeThread } from '../../support/many-threads.ts';
import { KEY } from '../../support/pty-terminal.ts';

const SIZE = { cols: 80, rows: 24 };
const seen = (lab) => JSON.stringify(lab.requests.at(-1).body.input);
const said = (chat) => chat.history().match(/^[›•] (?!Ask Codex).*$/gm);

async function say(chat, text) {
  chat.submit(text);
  await chat.until(new RegExp(`echo: ${text}[^]*ready`));
}

async function goBack(chat, ...keys) {
  chat.write(KEY.escape);
  await chat.until('Esc again');
  chat.write(KEY.escape);
  await chat.until('Go back to which prompt?');
  chat.write(...keys);
  await chat.until('1. The conversation');
  chat.write(KEY.enter);
}

test('going back, renaming, forking, starting anew, picking and clearing', async () => {
  const lab = await openLab({}, { thread_unload_delay_secs: 0 });
  writeThread(lab.home, { at: Date.now() - 60_000, cwd: lab.root, prompt: 'from elsewhere' });
  const chat = lab.open(['-m', 'gpt-5.4', 'apple'], SIZE);
  await chat.until(/echo: apple[^]*ready/);
  await say(chat, 'banana');
  await say(chat, 'cherry');
  await goBack(chat, KEY.up, KEY.enter);
  await chat.until(/Took back 2 turns.*Files are not changed\.[^✗]*✗ banana\n {2}✗ cherry[^]*› banana/);
  chat.write(' split', KEY.enter);
  await chat.until(/echo: banana split[^]*ready/);
  expect(seen(lab)).toContain('echo: apple');
  expect(seen(lab)).not.toContain('cherry');

  chat.submit('/rename Fruit 果物');
  await chat.until('now named Fruit 果物');
  const [original] = (await findHolders(lab.home)).keys();
  chat.submit('/fork');
  await chat.until(/This is a fork[^]*echo: banana split[^]*ready/);
  await say(chat, 'only in the fork');
  expect(lab.requests.at(-1).body.model).toBe('gpt-5.4');
  await expect.poll(async () => (await findHolders(lab.home)).has(original), { timeout: 20_000 }).toBe(false);

  chat.submit('/new');
  await chat.until(/only in the fork\n\nCodex Y [\d.]+\n[^]*› Ask[^]*ready/);
  await say(chat, 'fresh');
  expect(seen(lab)).not.toContain('apple');
  chat.submit('/resume');
  await chat.until('3 threads in this folder');
  expect(chat.screen()).toContain('Fruit 果物 (fork)');
  chat.write(KEY.ctrl('f'));
  await chat.until('4 threads in all folders');
  chat.write(KEY.escape);
  await chat.until('ready');
  chat.submit('/resume fruit 果物');
  await chat.until(/echo: fresh[^]*echo: banana split\n[^]*ready/);
  await say(chat, 'back home');
  expect(seen(lab)).toContain('banana split');
  expect(seen(lab)).not.toContain('only in the fork');

  expect(chat.output).not.toContain('\x1b[3J');
  chat.submit('/clear');
  await chat.until(() => !chat.history().includes('apple') && chat.screen().includes('ready'));
  await chat.close();

  const last = lab.open(['resume', '--last', 'once more'], SIZE);
  await last.until('echo: once more');
  expect(said(last).filter((row) => row.startsWith('›'))).toEqual([
    '› apple',
    '› banana split',
    '› back home',
    '› once more',
  ]);
});

test('a held thread is followed, queued to, forked and taken over', async () => {
  const finish = gate();
  const lab = await openLab({ work: [runCommand('echo halfway'), sayInParts(finish.opened, 'All done.')] });
  const threadId = await lab.newThread('first');
  const server = await openStdioServer(await lab.installation());
  const holder = await RpcClient.open(server);
  lab.onClose(() => holder.close());
  await holder.call('thread/resume', { threadId, excludeTurns: true });

  const chat = lab.open(['resume', threadId], SIZE);
  await chat.until(/echo: first[^]*Another program has this thread open/);
  chat.write('1');
  await chat.until('read-only');
  await holder.call('turn/start', { threadId, input: [{ type: 'text', text: 'work', text_elements: [] }] });
  await chat.until('Ran echo halfway #1');

  const forked = lab.open(['fork', threadId, 'branch'], SIZE);
  await forked.until('echo: branch');
  chat.submit('later');
  await chat.until('Another program has this thread open');
  chat.write(KEY.down);
  await chat.until('› 2. Queue');
  chat.write(KEY.enter);
  await chat.until(/Queue which message\?\n› later/);
  chat.write(KEY.enter);
  await chat.until('Queued for');
  finish.open();
  await chat.until('echo: later');

  holder.close();
  await chat.until('Enter takes it over');
  await say(chat, 'mine');
  expect(chat.history().match(/echo: \w+|Ran echo halfway|All done/g)).toEqual([
    'echo: first',
    'Ran echo halfway',
    'All done',
    'echo: later',
    'echo: mine',
  ]);
});

test('a legacy thread shows its commands once, and goes back by a fork', async () => {
  const lab = await openLab();
  const { id, path } = writeThread(lab.home, { at: Date.now() - 60_000, cwd: lab.project, prompt: 'old one' });
  const lines = readFileSync(path, 'utf8').split('\n');
  const record = (payload) => JSON.stringify({ timestamp: new Date().toISOString(), type: 'response_item', payload });
  const call = { type: 'function_call', name: 'exec_command', call_id: 'c', arguments: '{"cmd":"ls ancient"}' };
  lines.splice(4, 0, record(call), record({ type: 'function_call_output', call_id: 'c', output: 'relic' }));
  writeFileSync(path, lines.join('\n'));

  const chat = lab.open(['resume', id, 'new one'], SIZE);
  await chat.until(/echo: new one[^]*ready/);
  expect(chat.history().match(/old one|listed ancient|done|echo: new one/g)).toEqual([
    'old one',
    'listed ancient',
    'done',
    'echo: new one',
  ]);
  await goBack(chat, KEY.enter);
  await chat.until(/› new one\n.*ready/);
  chat.write(' again', KEY.enter);
  await chat.until('echo: new one again');
  expect(seen(lab)).toContain('old one');
  expect(seen(lab)).not.toContain('echo: new one');
});

test('a thread is read, and a way on is offered, when it is binned or its folder or provider is gone', async () => {
  const lab = await openLab();
  const id = await lab.newThread('keep me');
  await lab.run(['bin', 'put', id]);
  const binned = lab.open(['resume', id], SIZE);
  await binned.until(/echo: keep me[^]*1\. Restore it/);
  binned.write(KEY.enter);
  await binned.until('ready');
  expect((await lab.json(['bin', 'list'])).entries).toEqual([]);
  await binned.close();

  await lab.run(['archive', id]);
  const picker = lab.open(['resume'], SIZE);
  await picker.until('There are no threads here. Ctrl+F');
  picker.write(KEY.tab);
  await picker.until(/keep me[^]*Enter restore/);
  picker.write(KEY.enter);
  await picker.until(/echo: keep me[^]*ready/);

  const gone = join(lab.root, 'gone');
  const homeless = writeThread(lab.home, { at: Date.now() - 60_000, cwd: gone, prompt: 'homeless' });
  picker.submit(`/resume ${homeless.id}`);
  await picker.until(/› homeless[^]*folder is gone/);
  picker.write(KEY.enter);
  await picker.until(/project · .*ready/);

  const orphan = writeThread(lab.home, {
    at: Date.now() - 90_000,
    cwd: lab.project,
    prompt: 'orphan',
    provider: 'acme',
  });
  const chat = lab.open(['resume', orphan.id], SIZE);
  await chat.until(/› orphan[^]*provider is gone[^]*`acme` is not in config.toml/);
  chat.write(KEY.enter);
  await chat.until(/This is a fork[^]*ready/);
  await say(chat, 'adopted');
  expect(seen(lab)).toContain('orphan');
});

test('a thread shows its tail before the engine answers, and nothing again once it has', async () => {
  const lab = await openLab();
  const conversation = await lab.conversation();
  for (const prompt of ['one', 'two']) {
    await conversation.send(prompt);
    await expect.poll(() => conversation.state.get().thread.turns.at(-1).state, { timeout: 20_000 }).toBe('completed');
  }
  const pid = await lab.serverPid();
  process.kill(pid, 'SIGSTOP');
  const chat = lab.open(['resume', conversation.state.get().thread.id], SIZE);
  await chat.until(/echo: two[^]*starting…/).finally(() => process.kill(pid, 'SIGCONT'));
  await say(chat, 'three');
  expect(chat.history().match(/echo: \w+/g)).toEqual(['echo: one', 'echo: two', 'echo: three']);
  await goBack(chat, '2');
  await chat.until('Took back 2 turns');
  chat.write(KEY.ctrl('u'));
  chat.submit('/history');
  await chat.until(/from its first turn:[^]*echo: one\n\n─/);
});

test('a /worktree that fails returns to the composer once', async () => {
  const chat = (await openLab()).open([], SIZE);
  await chat.until('ready');
  chat.submit('/worktree pick plums');
  await chat.until(/no worktree[^]*› \/worktree pick plums/);
  expect(chat.screen().match(/pick plums/g)).toHaveLength(1);
});
