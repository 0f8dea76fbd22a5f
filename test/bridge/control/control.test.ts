import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { presentRequest, replyOf } from '../../../src/bridge/control/request-words.ts';
import { openHost } from '../../../src/bridge/dispatch.ts';
import { askToRun, CODEXY, gate, never, openLab, runCommand } from '../../support/lab.ts';
import { connectMcp } from '../../support/mcp-client.ts';
import { RED, solid } from '../../support/pictures.ts';

const waitMs = 60_000;
const codeOf = (promise) => promise.then(expect.unreachable, ({ code }) => code);

test('a run that asks is listed, steered, answered and interrupted', async () => {
  const lab = await openLab({ ask: [runCommand('touch asked'), 'done'], hang: () => never });
  const installation = await lab.installation();
  const { call } = openHost(installation);
  const start = (message, more) => call('send', { message, cwd: lab.project, approvalPolicy: 'untrusted', ...more });
  expect(await call('requests')).toEqual({ requests: [] });
  expect(await lab.serverPid()).toBeUndefined();

  const { runId, threadId } = await start('ask', { name: 'asker' });
  const { done, requests } = await call('wait', { runIds: [runId], untilAsked: true });
  expect([done, requests]).toMatchObject([false, [{ threadId, kind: 'command', summary: 'Asks to run touch asked' }]]);
  expect(await call('requests', { thread: 'asker' })).toEqual({ requests });
  expect((await call('threads')).threads).toMatchObject([{ name: 'asker', status: 'needs-you' }]);

  const steered = await call('steer', { thread: 'asker', message: 'and this', waitMs: 0 });
  expect(readFileSync(steered.keptIn, 'utf8')).toBe('and this');
  const request = requests[0].id;
  const asTask = openHost({ ...installation, env: { ...lab.env, CODEX_THREAD_ID: threadId } });
  expect(await codeOf(asTask.call('answer', { request, decision: 'accept' }))).toBe('own_request');
  expect(await codeOf(call('answer', { request, decision: 'accept' }, { mcp: true }))).toBe('answer_not_allowed');
  expect(await codeOf(call('answer', { request, decision: 'perhaps' }))).toBe('usage');
  await call('answer', { request, decision: 'Accept' });
  expect(await codeOf(call('answer', { request, decision: 'accept' }))).toBe('request_not_found');

  const hanging = await start('hang');
  const runIds = [runId, hanging.runId];
  const first = await call('wait', { runIds, any: true });
  expect(first).toMatchObject({ done: true, runs: [{ finalMessage: 'echo: and this' }, { status: 'running' }] });
  expect(existsSync(join(lab.project, 'asked'))).toBe(true);
  expect(await call('wait', { runIds, waitMs: 0 })).toMatchObject({ done: false });
  expect(await codeOf(call('steer', { thread: 'asker', message: 'late' }))).toBe('not_running');
  expect(await call('interrupt', { thread: 'asker' })).toEqual({ threadId, interrupted: false });
  expect(await call('interrupt', { thread: hanging.threadId })).toMatchObject({ interrupted: true });
  const ended = await lab.run(['wait', ...runIds, '--json']);
  expect([ended.exitCode, JSON.parse(ended.stdout).runs[1].status]).toEqual([1, 'cancelled']);

  const again = await start('hang', { thread: hanging.threadId });
  expect(await call('cancel', { runId: hanging.runId })).toMatchObject({ status: 'cancelled' });
  expect(await call('run', { runId: again.runId })).toMatchObject({ status: 'running' });
  expect(await call('cancel', { runId: again.runId })).toMatchObject({ status: 'cancelled' });
  expect(await lab.serverPid()).toBeDefined();
});

test("over MCP, Codex answers another task's request but not its own", async () => {
  const open = async () => (await host.call('requests', { waitMs })).requests[0].id;
  const answer = async (reply) =>
    reply.call('codex_answer', { request: await open(), decision: 'accept' }, 'mcp__codexy');
  const codexy = {
    ...{ command: process.execPath, args: [CODEXY, 'mcp-server'], env_vars: ['CODEX_HOME', 'CODEXY_HOME'] },
    ...{ required: true, default_tools_approval_mode: 'approve' },
  };
  const lab = await openLab({ ask: [askToRun('true'), 'allowed'], answer }, { mcp_servers: { codexy } });
  lab.configure('allowAnswer = true');
  const host = await lab.host();
  const start = (message, more) =>
    host.call('send', { message, cwd: lab.project, approvalPolicy: 'on-request', ...more });
  const { runId, threadId } = await start('ask');
  const { call } = await connectMcp(lab, { threadId });
  const own = await call('codex_answer', { request: await open(), decision: 'accept' });
  expect(own.structuredContent.refused).toBe('own_request');
  await start('answer', { waitMs });
  expect(lab.requests.findLast(({ prompt }) => prompt === 'answer').toolOutputs[0]).toContain('answer: accept');
  expect((await host.call('wait', { runIds: [runId] })).runs[0].finalMessage).toBe('allowed');
});

test("a subagent's request is found, though no client was there when it began", async () => {
  const alone = gate();
  const spawn = async (reply) => {
    await alone.opened;
    reply.call('spawn_agent', { message: 'child' }, 'multi_agent_v1');
  };
  const lab = await openLab({ parent: [spawn, () => never], child: [askToRun('true'), 'allowed'] });
  const { runId, threadId } = await lab.json(['send', 'parent', '--approval-policy', 'on-request']);
  alone.open();
  const steps = () => lab.requests.filter(({ prompt }) => prompt === 'child').length;
  await expect.poll(steps).toBe(1);
  const { call } = await lab.host();
  const { requests } = await call('wait', { runIds: [runId], untilAsked: true, waitMs: 10_000 });
  expect(requests).toMatchObject([{ summary: 'Asks to run true' }]);
  expect(requests[0].threadId).not.toBe(threadId);
  await call('answer', { request: requests[0].id, decision: 'accept' });
  await expect.poll(steps).toBe(2);
});

test('a question takes an option or any words, and a form an answer for each field', () => {
  const options = [{ label: 'Postgres', value: 'Postgres' }];
  const store = { id: 'store', title: 'Which?', kind: 'question', options, required: true };
  const port = { id: 'port', title: 'Port', kind: 'integer', options: [], required: true, max: 9000 };
  const form = (...fields) => ({ subject: { kind: 'form', message: '', fields }, decisions: ['decline', 'cancel'] });
  expect(presentRequest({ approval: form(store) }).choices).toEqual(['Postgres', 'decline', 'cancel']);
  expect(replyOf(form(store), 'postgres')).toEqual({ store: ['Postgres'] });
  expect(replyOf(form(store), 'A flat file')).toEqual({ store: ['A flat file'] });
  expect(replyOf(form(store, port), 'accept', { store: 'x', port: 80 })).toEqual({ store: ['x'], port: 80 });
  expect(() => replyOf(form(store, port), 'accept', { store: 'x', port: 9001 })).toThrow('at most 9000');
  expect(() => replyOf(form(store, port), 'Postgres')).toThrow('accept, decline, cancel');
});

test('send takes a name, an effort, images, a schema and standard input', async () => {
  const lab = await openLab({ 'Review\n\n+ line\r\n': '{"ok": true}' });
  const schema = { type: 'object', properties: { ok: { type: 'boolean' } } };
  writeFileSync(join(lab.project, '模式 1.json'), `\ufeff${JSON.stringify(schema)}\r\n`);
  for (const name of ['a, b.png', 'c.png'])
    writeFileSync(join(lab.project, name), await solid(4, 4, RED).png().toBuffer());
  const flags = ['--name', 'check', '--effort', 'High', '--output-schema', '模式 1.json', '--wait-ms', `${waitMs}`];
  const sent = await lab.json(['send', 'Review', '--stdin', ...flags], { input: '+ line\r\n' });
  expect(sent).toMatchObject({ status: 'completed', output: { ok: true } });
  expect(lab.requests[0].body).toMatchObject({ reasoning: { effort: 'high' }, text: { format: { schema } } });

  const images = ['--image', 'a, b.png', '--image', 'c.png'];
  const next = await lab.run(['send', 'Look', '--thread', 'check', ...images, ...flags, '--json'], { input: 'lost' });
  expect(next.stderr).toContain('Add --stdin');
  expect(JSON.parse(next.stdout)).toMatchObject({ output: null, error: expect.stringContaining('not JSON') });
  expect(JSON.stringify(lab.requests[1].body).match(/"input_image"/g)).toHaveLength(2);

  const silent = execa(process.execPath, [CODEXY, 'queue', 'check', 'later'], { env: lab.env, extendEnv: false });
  expect((await silent).stderr).toBe('');
  for (const [flag, code] of Object.entries({ '--image': 'image_missing', '--output-schema': 'bad_schema' }))
    expect((await lab.json(['send', 'x', flag, 'gone'])).error.code).toBe(code);
  expect(lab.requests).toHaveLength(2);
});
