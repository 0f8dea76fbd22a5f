import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { dispatch } from '../../../src/bridge/dispatch.ts';
import { queue } from '../../../src/bridge/operations/queue.ts';
import { connectServer } from '../../../src/codex/server.ts';
import { MESSAGE_LIMIT } from '../../../src/thread/message.ts';
import { gate, never, openLab, sayInParts } from '../../support/lab.ts';

const LONG = 60_000;
const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 20 });
const input = (text) => [{ type: 'text', text, text_elements: [] }];

async function openQueue(turns, settings = {}) {
  const lab = await openLab(turns);
  const installation = await lab.installation();
  const call = (request, caller, more = {}) =>
    dispatch({ ...installation, settings: { queuePollMs: 30, ...settings, ...more } }, queue, request, caller);
  return {
    lab,
    call,
    asked: (prompt) => until(() => lab.requests.some((request) => request.prompt === prompt)),
    /** Resolves once the message is in the queue, with the wait for its outcome. */
    async begin(thread, message) {
      const queued = gate();
      const outcome = call({ thread, message, waitMs: LONG }, { progress: queued.open });
      await Promise.race([queued.opened, outcome]);
      return { outcome };
    },
    async connect() {
      const client = await connectServer(installation);
      lab.onClose(() => client.close());
      return client;
    },
  };
}

test('each message gets its own answer, verbatim, whatever else is in the queue or joins its turn', async () => {
  const busy = gate();
  let count = 0;
  const huge = `-x \r\n字 ${'y'.repeat(MESSAGE_LIMIT - 9)}\n\n`;
  const { lab, call, begin, asked, connect } = await openQueue({
    busy: sayInParts('busy ', busy.opened, 'answer'),
    same: (reply) => reply.say(`answer ${++count}`),
    broken: (reply) => reply.fail(400, 'the model is out of order'),
    mine: sayInParts('cut short by the steer', never),
    [huge]: 'got it all',
  });
  const client = await connect();
  const thread = (await client.call('thread/start', { cwd: lab.project, historyMode: 'legacy' })).thread.id;
  await client.call('turn/start', { threadId: thread, input: input('busy') });
  await asked('busy');
  expect(await call({ thread, message: 'same' })).toMatchObject({ held: true, status: 'queued', delivered: false });
  const waits = [await begin(thread, 'same'), await begin(thread, 'same')];
  busy.open();
  expect(await Promise.all(waits.map(({ outcome }) => outcome))).toMatchObject([
    { status: 'completed', finalMessage: 'answer 2' },
    { status: 'completed', finalMessage: 'answer 3' },
  ]);

  const mine = await begin(thread, 'mine');
  await asked('mine');
  await client.call('turn/start', { threadId: thread, input: input('a steer') });
  expect(await mine.outcome).toMatchObject({
    status: 'completed',
    finalMessage: null,
    note: expect.stringContaining('joined'),
  });

  const failed = await lab.run(['queue', thread, 'broken', '--wait-ms', `${LONG}`]);
  expect(failed.exitCode).toBe(1);
  expect(failed.stdout).toMatch(/status: failed\nerror: .*out of order/);

  expect(await lab.json(['queue', thread, '--wait-ms', `${LONG}`], { input: huge })).toMatchObject({
    threadId: thread,
    held: true,
    status: 'completed',
    finalMessage: 'got it all',
  });
});

test('an interrupt is reported, and so are the stall after it, a removed message and a holder that died', async () => {
  const { lab, call, begin, asked, connect } = await openQueue({ hang: () => never, 'hang again': () => never });
  const thread = await lab.newThread('hello');
  const client = await connect();
  await client.call('thread/resume', { threadId: thread });
  const hanging = await begin(thread, 'hang');
  await asked('hang');
  const [turn] = (await client.call('thread/turns/list', { threadId: thread })).data;
  await client.call('turn/interrupt', { threadId: thread, turnId: turn.id });
  expect(await hanging.outcome).toMatchObject({
    status: 'interrupted',
    delivered: true,
    finalMessage: null,
    note: expect.stringContaining('cut short'),
  });

  const removed = await begin(thread, 'removed');
  const [{ id }] = (await client.call('thread/queue/list', { threadId: thread })).data;
  await client.call('thread/queue/delete', { threadId: thread, queuedSubmissionId: id });
  expect(await removed.outcome).toMatchObject({ status: 'interrupted', delivered: false });

  expect(await call({ thread, message: 'behind' })).toMatchObject({
    status: 'queued',
    stalled: true,
    note: expect.stringContaining('codexy deliver'),
  });
  const last = await begin(thread, 'hang again');
  await client.call('turn/start', { threadId: thread, input: input('go on') });
  await asked('hang again');
  process.kill(await lab.serverPid(), 'SIGKILL');
  expect(await last.outcome).toMatchObject({ status: 'interrupted', held: false, finalMessage: null });
});

test('with no holder the message waits, within the limits of the wait, and no server is left', async () => {
  const { lab, call, begin, connect } = await openQueue();
  const thread = await lab.newThread('hello');
  await expect(call({ thread, message: 'late' }, {}, { queueTimeoutMs: 1 })).rejects.toThrow('Nothing was queued');
  expect(await call({ thread, message: 'one', waitMs: 1e12 }, {}, { maxWaitMs: 100 })).toMatchObject({
    held: false,
    status: 'queued',
    note: expect.stringContaining(`codexy resume ${thread}`),
  });
  const leaving = new AbortController();
  const caller = { signal: leaving.signal, progress: () => leaving.abort() };
  expect(await call({ thread, message: 'two' }, caller, { defaultWaitMs: 1e6 })).toMatchObject({ status: 'queued' });
  expect(leaving.signal.aborted).toBe(true);
  await expect(call({ thread, message: 'never' }, caller)).rejects.toMatchObject({ code: 'cancelled' });
  const three = await begin(thread, 'three');
  expect(await lab.serverPid()).toBeUndefined();

  const client = await connect();
  await client.call('thread/resume', { threadId: thread });
  expect(await three.outcome).toMatchObject({ held: true, status: 'completed', finalMessage: 'echo: three' });
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['hello', 'one', 'two', 'three']);

  await client.call('thread/archive', { threadId: thread });
  const codeOf = (request) => call({ thread, message: 'x', ...request }).catch(({ code }) => code);
  expect(await codeOf()).toBe('thread_archived');
  expect(await codeOf({ thread: 'nobody' })).toBe('thread_not_found');
  expect(await codeOf({ thread: '01900000-0000-7000-8000-000000000000' })).toBe('thread_not_found');
  expect(await codeOf({ message: ' \n' })).toBe('empty_message');
  expect(await codeOf({ message: 'y'.repeat(MESSAGE_LIMIT + 1) })).toBe('message_too_long');
});

test('a queue that nobody holds, or that is stalled, is listed, emptied and delivered', async () => {
  const { lab, call, asked, connect } = await openQueue({ hang: () => never });
  const host = await lab.host();
  const thread = await lab.newThread('hello');
  for (const message of ['a', 'b']) await call({ thread, message });
  await expect(host.call('unqueue', { thread })).rejects.toMatchObject({ code: 'usage' });
  expect((await host.call('unqueue', { thread, all: true })).removed).toMatchObject([{ text: 'a' }, { text: 'b' }]);
  await expect(host.call('deliver', { thread })).rejects.toMatchObject({ code: 'queue_empty' });
  expect(await lab.serverPid()).toBeUndefined();

  expect(await call({ thread, message: 'hang', deliver: true })).toMatchObject({ held: true, error: null });
  await asked('hang');
  const client = await connect();
  const [turn] = (await client.call('thread/turns/list', { threadId: thread })).data;
  await client.call('turn/interrupt', { threadId: thread, turnId: turn.id });
  await until(async () => (await host.call('read', { thread })).lastEvent.kind === 'turn-end');
  expect(await call({ thread, message: 'one' })).toMatchObject({ stalled: true });
  const last = await call({ thread, message: 'two', deliver: true, waitMs: LONG });
  expect(last).toMatchObject({ status: 'completed', finalMessage: 'echo: two' });
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['hello', 'hang', 'one', 'two']);
  await until(async () => (await host.call('threads')).threads[0].status === 'ready');
  expect(await host.call('send', { thread, message: 'three', waitMs: LONG })).toMatchObject({ status: 'completed' });
});

const HOLDERS = ['codex exec', 'codex -c model_verbosity=low exec', 'codexy send'];

test.each(HOLDERS)('a message is not left for %s to interrupt as it exits', async (holder) => {
  const busy = gate();
  const { lab, call, asked, connect } = await openQueue({ busy: sayInParts('of the ', busy.opened, 'run') });
  const thread = await lab.newThread('hello');
  const [program, ...words] = holder.split(' ');
  const run =
    program === 'codex'
      ? lab.codex([...words, '--skip-git-repo-check', 'resume', thread, 'busy'])
      : lab.run(['send', 'busy', '--thread', thread, '--wait-ms', `${LONG}`]);
  await asked('busy');
  const refusal = await call({ thread, message: 'too early\r\n' }).catch((error) => error);
  expect(refusal.code).toBe('thread_held');
  expect(readFileSync(/kept in (.+)/.exec(refusal.message)[1], 'utf8')).toBe('too early\r\n');

  const queued = gate();
  const progress = (note) => (note.startsWith('Not queued yet') ? busy.open() : queued.open());
  const outcome = call({ thread, message: 'mine', waitMs: LONG }, { progress });
  expect((await run).stdout).toContain('of the run');
  await queued.opened;
  await (await connect()).call('thread/resume', { threadId: thread });
  expect(await outcome).toMatchObject({ status: 'completed', finalMessage: 'echo: mine' });
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['hello', 'busy', 'mine']);
});
