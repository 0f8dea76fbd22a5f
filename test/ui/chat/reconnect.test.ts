import { expect, test } from 'vitest';
import { stopServer } from '../../../src/codex/server.ts';
import { never, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { KEY } from '../../support/pty-terminal.ts';

const crash = async (lab) => process.kill(await lab.serverPid(), 'SIGKILL');
const said = (chat) =>
  chat
    .history()
    .match(/^(› .*|• (echo: .*|Cut short))$/gm)
    .slice(0, -1);
const threadOf = async (lab) => (await lab.json(['threads'])).threads[0].id;

test('a server that dies is restarted, and each window catches up with nothing printed twice', async () => {
  const lab = await openLab({ talk: sayInParts('Cut short', never) });
  const chat = lab.open(['hello']);
  await chat.until(/echo: hello[^]*ready/);
  const other = lab.open(['resume', await threadOf(lab)]);
  await other.until(/echo: hello[^]*% context left · ready/);
  chat.submit('talk');
  await Promise.all([chat.until('Cut short'), other.until('Cut short')]);
  chat.write('queued');
  await chat.until('› queued');
  chat.write(KEY.tab);
  await other.until('↳ queued');
  chat.write('my draft');
  await chat.until('› my draft');
  await crash(lab);
  await chat.until(/Reconnecting…[^]*› my draft/);
  await chat.until(/echo: queued[^]*› my draft\n.*ready/);
  chat.write(KEY.enter);
  for (const window of [chat, other]) {
    await window.until(/echo: my draft[^]*ready/);
    expect(said(window).join('|')).toBe(
      '› hello|• echo: hello|› talk|• Cut short|› queued|• echo: queued|› my draft|• echo: my draft',
    );
  }
});

test('a server that was stopped stays stopped, an unread steer returns, and a new server is joined', async () => {
  const lab = await openLab({ work: [runCommand('sleep 20', { yield_time_ms: 30_000 })] });
  const chat = lab.open(['work']);
  await chat.until('sleep 20');
  const id = await threadOf(lab);
  chat.submit('unread');
  await chat.until('↳ unread');
  await stopServer(lab.home);
  await chat.until(/was shut down[^]*─\n› unread\n.*offline/);
  expect(await lab.serverPid()).toBeUndefined();
  await (await lab.conversation(id)).send('meanwhile');
  await chat.until(/echo: meanwhile[^]*─\n› unread\n.*ready/);
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['work', 'meanwhile']);
});

test('an empty thread keeps its settings, and a message whose reply was lost is found by its id', async () => {
  const lab = await openLab();
  const conversation = await lab.conversation();
  conversation.attend();
  const { state } = conversation;
  const { client, threadId } = await conversation.link();
  await client.call('thread/settings/update', {
    threadId,
    model: 'gpt-6.1-sol',
    effort: 'high',
    permissions: ':read-only',
  });
  await expect.poll(() => state.get().thread.model).toBe('gpt-6.1-sol');
  await crash(lab);
  await expect
    .poll(() => state.get().link === 'connected' && state.get().thread.id !== threadId, { timeout: 20_000 })
    .toBe(true);

  // The connection goes deaf as the message leaves, so the engine records it and the window never hears of that.
  const { client: next } = await conversation.link();
  const call = next.call.bind(next);
  const other = await lab.conversation(state.get().thread.id);
  const relay = (await other.link()).client;
  next.call = async (method, params) => {
    if (method !== 'turn/start') return call(method, params);
    await call('thread/unsubscribe', { threadId: params.threadId });
    await relay.call(method, params);
    await expect.poll(() => other.state.get().thread.turns[0]?.state, { timeout: 20_000 }).toBe('completed');
    await crash(lab);
    await expect.poll(() => state.get().link, { interval: 5 }).not.toBe('connected');
    return call(method, params);
  };
  await conversation.send('only once');
  expect(state.get().thread.turns.map(({ items }) => items[0].text)).toEqual(['only once']);
  expect(lab.requests.map(({ body }) => [body.model, body.reasoning.effort])).toEqual([['gpt-6.1-sol', 'high']]);
  expect(JSON.stringify(lab.requests[0].body.input)).toContain('read-only');
});

test('a server that keeps dying is given up on, until Enter', async () => {
  const lab = await openLab();
  const chat = lab.open();
  for (let crashes = 0; crashes < 5; crashes++) {
    await chat.until('ready');
    await crash(lab);
    await chat.until('offline');
  }
  await chat.until('The server keeps failing');
  chat.write(KEY.enter);
  await chat.until('ready');
  expect(chat.screen()).not.toContain('server');
});

test('a second window learns how full the context is, and an archived thread is not reconnected', async () => {
  const lab = await openLab();
  const first = await lab.conversation();
  await first.send('hello');
  await expect.poll(() => first.state.get().thread.turns[0].state, { timeout: 20_000 }).toBe('completed');
  const { client, threadId } = await first.link();
  const second = await lab.conversation(threadId);
  second.attend();
  await expect.poll(() => second.state.get().thread.usage, { timeout: 20_000 }).toEqual(first.state.get().thread.usage);
  await client.call('thread/archive', { threadId });
  await expect.poll(() => second.state.get().problem?.code, { timeout: 20_000 }).toBe('thread_archived');
  expect(second.state.get().recovery).toBe('none');
});
