import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { publicOperations } from '../../src/bridge/dispatch.ts';
import { RESULT_LIMIT } from '../../src/cli/mcp-result.ts';
import { CODEXY, gate, never, openLab, sayInParts } from '../support/lab.ts';
import { connectMcp } from '../support/mcp-client.ts';

const OPERATIONS = await publicOperations();

const SEPARATED = ' one\u2028two\u2029three\n';
const LONG = Array.from({ length: 20_000 }, (_, at) => `😀 "${at}"`).join(' ');
const waitMs = 60_000;

test('the official client calls every tool against the real engine', async () => {
  const lab = await openLab({ hang: () => never, long: LONG });
  const { tools, call, called, faults } = await connectMcp(lab);
  const use = async (name, input) => {
    const { isError, content, structuredContent } = await call(`codex_${name}`, input);
    expect(isError, content[0].text).toBeFalsy();
    expect(content).toEqual([{ type: 'text', text: structuredContent.text }]);
    return structuredContent;
  };
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(hints.codex_read).toEqual({ readOnlyHint: true, destructiveHint: false });
  expect(hints.codex_cancel).toEqual({ readOnlyHint: false, destructiveHint: true });
  expect([OPERATIONS.binList.tool, OPERATIONS.binDelete.tool]).toEqual([undefined, undefined]);

  const { threadId: thread, finalMessage } = await use('send', { message: SEPARATED, waitMs });
  expect(lab.requests[0].prompt).toBe(SEPARATED);
  expect(finalMessage).toContain('one\u2028two\u2029three');
  expect((await use('threads')).threads).toMatchObject([{ id: thread }]);
  expect((await use('read', { thread, kinds: ['user'] })).entries).toMatchObject([
    { text: expect.stringContaining('one\u2028two\u2029three') },
  ]);
  expect((await use('search', { query: 'three' })).text).toContain(thread);
  expect((await use('usage', { by: 'thread' })).rows).toMatchObject([{ key: thread }]);
  expect((await use('goals')).goals).toEqual([]);
  expect((await use('liveness', { threads: [thread] })).threads).toMatchObject([{ id: thread, nudged: false }]);
  expect((await use('liveness', { nudge: true })).text).toMatch(/^refused: .*allowNudge/);
  expect((await use('checkpoints', { thread })).checkpoints).toMatchObject([{ turn: 1, files: [] }]);
  expect(await use('diff', { thread })).toMatchObject({ files: [], patch: '' });
  expect(await use('rewind', { thread, turn: 1 })).toMatchObject({ applied: false, turns: 1 });
  expect((await call('codex_land', { thread })).content[0].text).toContain('no worktree');
  expect((await use('worktrees')).worktrees).toEqual([]);
  expect(await use('watch', { thread })).toMatchObject({ ok: false });

  const { runId } = await use('send', { thread, message: 'hang' });
  await expect.poll(() => lab.requests.at(-1).prompt).toBe('hang');
  expect((await use('send', { thread, message: 'second' })).text).toMatch(/^refused: .*codex_queue/s);
  expect(await use('run', { runId })).toMatchObject({ status: 'running' });
  expect(await use('wait', { runIds: [runId], waitMs: 0 })).toMatchObject({ done: false });
  expect((await use('steer', { thread, message: 'more' })).refused).toBe('thread_held');
  expect((await use('requests')).requests).toEqual([]);
  expect((await use('answer', { request: 'req-0', decision: 'accept' })).refused).toBe('answer_not_allowed');
  expect(await use('rename', { thread, name: 'named' })).toMatchObject({ name: 'named' });
  expect(await use('interrupt', { thread: 'named' })).toMatchObject({ interrupted: true });
  expect(await use('cancel', { runId })).toMatchObject({ status: 'cancelled' });

  expect(await use('bin_put', { thread })).toMatchObject({ members: [thread] });
  expect(await use('bin_restore', { thread })).toMatchObject({ id: thread });
  await use('archive', { thread });
  expect((await use('threads')).threads).toEqual([]);
  await use('unarchive', { thread });
  expect(await use('queue', { thread, message: 'later' })).toMatchObject({ status: 'queued', held: false });
  const [{ queuedId }] = (await use('queued', { thread })).messages;
  await use('queue', { thread, message: 'kept' });
  expect((await use('unqueue', { thread, queuedId })).removed).toEqual([{ queuedId, text: 'later' }]);
  expect(await use('deliver', { thread, waitMs })).toMatchObject({ finalMessage: 'echo: kept' });

  const wholeOf = async (cut) => {
    let whole = '';
    for (let cursor = /codex_more with cursor "(.+?)"/.exec(cut)[1]; cursor; ) {
      const next = await use('more', { cursor });
      whole += next.part;
      cursor = next.cursor;
    }
    return whole;
  };
  const long = await use('queue', { thread, message: 'long', waitMs });
  expect(await wholeOf(long.finalMessage)).toBe(LONG);
  expect(await wholeOf(long.text)).toContain(LONG);
  const { entries } = await use('read', { thread, full: true, kinds: ['ASSISTANT'] });
  expect(await wholeOf(entries.at(-1).text)).toBe(LONG);
  const { cursor: after, text } = await use('export', { thread });
  expect(text).toContain(`after "${after}"`);
  expect(await wholeOf((await use('export', { thread, after })).markdown)).toContain(LONG);
  expect((await call('codex_more', { cursor: 'gone:text:0' })).isError).toBe(true);
  expect((await use('goals', { status: 'Active' })).goals).toEqual([]);
  expect((await call('codex_goals', { status: 'busy' })).content[0].text).toMatch(/active.*paused/s);

  expect([...called].sort()).toEqual(tools.map(({ name }) => name).sort());
  expect(faults).toEqual([]);
});

test('a wait reports progress, and cancelling it leaves the run going', async () => {
  const finish = gate();
  const lab = await openLab({ slow: sayInParts('half', finish.opened, ' done') });
  const { call, faults } = await connectMcp(lab);
  const controller = new AbortController();
  const heard = [];
  const onprogress = (step) => heard.push(step);
  const waiting = call('codex_send', { message: 'slow', waitMs }, { signal: controller.signal, onprogress });
  await expect.poll(() => heard.at(-1)?.message).toMatch(/^waiting for \d+ s$/);
  expect(heard.map(({ progress }) => progress)).toEqual(heard.map((_, index) => index + 1));
  controller.abort();
  await expect(waiting).rejects.toThrow(/abort/i);

  const runs = async () => (await call('codex_run')).structuredContent.runs;
  expect(await runs()).toMatchObject([{ status: 'running' }]);
  finish.open();
  await expect.poll(runs).toMatchObject([{ status: 'completed' }]);
  expect(faults).toEqual([]);
});

test('bad input and bad settings are tool errors, and the server goes on', async () => {
  const lab = await openLab();
  const settings = join(lab.env.CODEXY_HOME, 'settings.toml');
  mkdirSync(lab.env.CODEXY_HOME, { recursive: true });
  writeFileSync(settings, 'allowNudge = "maybe"');
  const { call } = await connectMcp(lab);
  const failure = (text) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });
  expect(await call('codex_threads')).toMatchObject(failure('settings.toml: allowNudge'));
  rmSync(settings);
  expect(await call('codex_threads', { limt: 1 })).toMatchObject(failure('limt'));
  expect(await call('codex_read', { thread: 'nobody' })).toMatchObject(failure('thread_not_found'));
  expect((await call('codex_threads', { limit: 0 })).structuredContent.total).toBe(0);
});

test('stdout holds one frame a line, results are bounded, and the server ends with stdin', async () => {
  const lab = await openLab({ long: `${SEPARATED}${'😀 words '.repeat(30_000)}END` });
  const { runId } = await lab.json(['send', 'long', '--wait-ms', `${waitMs}`]);
  const params = { name: 'codex_run', arguments: { runId } };
  const input = `not JSON\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
  const { exitCode, stdout } = await lab.run(['mcp-server'], { input });
  expect(exitCode).toBe(0);
  expect(stdout).not.toMatch(/[\n\u2028\u2029]/);
  const { text, finalMessage } = JSON.parse(stdout).result.structuredContent;
  expect(finalMessage).toContain('one\u2028two\u2029three');
  expect(Math.max(text.length, finalMessage.length)).toBeLessThanOrEqual(RESULT_LIMIT);
});

test('real Codex calls a tool of codexy', async () => {
  const env_vars = ['CODEX_HOME', 'CODEXY_HOME'];
  const codexy = { command: process.execPath, args: [CODEXY, 'mcp-server'], env_vars, tool_timeout_sec: 960 };
  const lab = await openLab(
    { look: [(reply) => reply.call('codex_threads', {}, 'mcp__codexy')] },
    { mcp_servers: { codexy: { ...codexy, required: true } } },
  );
  const thread = await lab.newThread('look');
  expect(lab.requests.at(-1).toolOutputs[0]).toContain(thread);
});
