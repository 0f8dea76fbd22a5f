import { expect, test } from 'vitest';
import { MESSAGE_LIMIT } from '../../src/thread/message.ts';
import { applyPatch, askToRun, never, openLab, runCommand } from '../support/lab.ts';
import { ECHO_MCP } from '../support/mcp-servers.ts';

const threadOf = (conversation) => conversation.state.get().thread;
const turnEnds = (conversation, state = 'completed') =>
  expect.poll(() => threadOf(conversation).turns.at(-1)?.state).toBe(state);

test('two windows that start at once share one server', async () => {
  const lab = await openLab();
  const [first] = await Promise.all([lab.conversation(), lab.conversation(), lab.conversation()]);
  await first.send('hello');
  await turnEnds(first);
  // A second server would refuse this, since the first holds the thread.
  expect(threadOf(await lab.conversation(threadOf(first).id)).turns).toHaveLength(1);
});

test('a live turn and its replay agree', async () => {
  const lab = await openLab({
    work: [runCommand('echo out; exit 2'), applyPatch('*** Add File: a.txt\n+x'), 'line\u2028separator'],
  });
  const live = await lab.conversation();
  await live.send('work');
  await turnEnds(live);
  const replay = await lab.conversation(threadOf(live).id);
  const itemsOf = (conversation) => threadOf(conversation).turns[0].items;
  expect(itemsOf(live).map(({ kind }) => kind)).toEqual(['user', 'command', 'patch', 'assistant']);
  expect(itemsOf(replay)).toEqual(itemsOf(live));
});

test('a message arrives verbatim up to the limit, and one past it is refused before it is sent', async () => {
  const lab = await openLab();
  const conversation = await lab.conversation();
  await expect(conversation.send('x'.repeat(MESSAGE_LIMIT + 1))).rejects.toMatchObject({ code: 'message_too_long' });
  const text = '  -spaces\u2028and\r\nlines \n';
  await conversation.send(text);
  await turnEnds(conversation);
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual([text]);
});

test('an interrupt right after a send stops that turn', async () => {
  const lab = await openLab({ wait: () => never });
  const conversation = await lab.conversation();
  const sent = conversation.send('wait').catch(() => {});
  await conversation.interrupt();
  await sent;
  await turnEnds(conversation, 'interrupted');
});

test('an interrupt leaves the background commands of earlier turns running', async () => {
  const lab = await openLab({
    serve: [runCommand('sleep 601', { yield_time_ms: 250 })],
    work: [runCommand('sleep 602', { yield_time_ms: 30_000 })],
  });
  const conversation = await lab.conversation();
  const commandStates = () =>
    threadOf(conversation).turns.flatMap(({ items }) =>
      items.filter(({ kind }) => kind === 'command').map(({ state }) => state),
    );
  await conversation.send('serve');
  await turnEnds(conversation);
  await conversation.send('work');
  await expect.poll(commandStates).toEqual(['running', 'running']);
  await conversation.interrupt();
  await expect.poll(commandStates).toEqual(['running', 'failed']);
});

test('a subagent’s approval reaches the parent’s window', async () => {
  const lab = await openLab({
    delegate: [(reply) => reply.call('spawn_agent', { message: 'child task' }, 'multi_agent_v1'), () => never],
    'child task': [askToRun('echo from-child')],
  });
  const conversation = await lab.conversation();
  await conversation.send('delegate');
  await expect.poll(() => threadOf(conversation).approvals).toHaveLength(1);
  const [approval] = threadOf(conversation).approvals;
  expect(approval.threadId).not.toBe(threadOf(conversation).id);
  await conversation.answer(approval.id, 'once');
  await expect.poll(() => lab.requests.flatMap(({ toolOutputs }) => toolOutputs).join()).toContain('from-child');
  expect(threadOf(conversation).turns).toHaveLength(1);
});

test('a request for more access is granted as asked', async () => {
  const lab = await openLab(
    {
      ask: [
        (reply) => reply.call('request_permissions', { permissions: { file_system: { write: [lab.root] } } }),
        runCommand('touch ../granted'),
      ],
    },
    { features: { request_permissions_tool: true, plugins: false, apps: false } },
  );
  const conversation = await lab.conversation();
  await conversation.send('ask');
  await expect
    .poll(() => threadOf(conversation).approvals[0]?.subject)
    .toEqual({ kind: 'access', grants: [`write ${lab.root}`] });
  await conversation.answer(threadOf(conversation).approvals[0].id, 'once');
  await turnEnds(conversation);
  expect(threadOf(conversation).turns[0].items.find(({ kind }) => kind === 'command').exitCode).toBe(0);
});

test('a form waits for a person, who may decline it so that the turn goes on', async () => {
  const lab = await openLab(
    { ask: [(reply) => reply.call('survey', {}, 'mcp__echo')] },
    { mcp_servers: { echo: ECHO_MCP } },
  );
  const conversation = await lab.conversation();
  await conversation.send('ask');
  await expect.poll(() => threadOf(conversation).approvals[0]?.subject.message).toBe('A short survey');
  await conversation.answer(threadOf(conversation).approvals[0].id, 'decline');
  await turnEnds(conversation);
  expect(lab.requests.at(-1).toolOutputs[0]).toContain('decline');
});

test('a thread that another process holds is refused with its reason', async () => {
  const lab = await openLab({ wait: () => never });
  const holder = lab.codex(['exec', '--json', '--skip-git-repo-check', 'wait']);
  lab.onClose(() => holder.kill('SIGKILL'));
  await expect.poll(() => lab.requests).toHaveLength(1);
  const [{ id }] = (await lab.json(['threads'])).threads;
  await expect(lab.conversation(id)).rejects.toMatchObject({ code: 'thread_held' });
});
