import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { countQueued } from '../../../src/codex/queue-count.ts';
import { connectServer, stopServer } from '../../../src/codex/server.ts';
import { gate, never, runCommand, sayInParts } from '../../support/lab.ts';
import { openRunLab, waitMs } from './run-lab.ts';

const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const keptBy = ({ message }) => readFileSync(/kept in (.+)$/.exec(message)[1], 'utf8');

test('the prompt is verbatim, and a resumed thread keeps its own settings unless told otherwise', async () => {
  const lab = await openRunLab({ long: (reply) => reply.say('😀'.repeat(6001), { chunk: 7000 }) });
  const cwd = join(lab.root, '项目 two');
  mkdirSync(cwd);
  const message = '\ufeff  -x $(a)\r\n\u2028行\n\n';
  const first = await lab.send({ message, cwd, model: 'other', sandboxMode: 'read-only', thread: '', waitMs });
  const thread = first.threadId;
  expect(lab.requests[0].prompt).toBe(message);
  expect(first).toMatchObject({ status: 'completed', finalMessage: `echo: ${message}`, usage: { outputTokens: 30 } });

  const unset = { cwd: '', model: '', sandboxMode: '', approvalPolicy: '' };
  const { finalMessage } = await lab.send({ message: 'long', thread: thread.slice(0, 13), waitMs, ...unset });
  expect(finalMessage).toBe('😀'.repeat(6001));
  const own = { cwd, model: 'other', sandbox_policy: { type: 'read-only' }, approval_policy: 'never' };
  expect(lab.lastContext(thread)).toMatchObject(own);

  rmSync(cwd, { recursive: true });
  expect((await failure(lab.send({ message: 'x', thread }))).message).toContain("the thread's own folder");
  const told = { cwd: lab.project, model: 'gpt-5.5' };
  await lab.send({ message: 'x', thread, waitMs, sandboxMode: 'danger-full-access', ...told });
  await lab.send({ message: 'x', thread, waitMs });
  expect(lab.lastContext(thread)).toMatchObject({ ...told, sandbox_policy: { type: 'danger-full-access' } });

  const overrides = [
    'model_reasoning_effort="high"',
    'sandbox_workspace_write.network_access=true',
    `sandbox_workspace_write.writable_roots=["${lab.root}"]`,
  ];
  await lab.codex([
    'exec',
    '--skip-git-repo-check',
    ...overrides.flatMap((each) => ['-c', each]),
    'resume',
    thread,
    'x',
  ]);
  const { sandbox_policy } = lab.lastContext(thread);
  expect(sandbox_policy).toMatchObject({ network_access: true, writable_roots: [lab.root] });
  await lab.send({ message: 'x', thread, waitMs });
  expect(lab.lastContext(thread)).toMatchObject({ effort: 'high', sandbox_policy });

  expect(await failure(lab.send({ message: 'x', thread: 'nobody' }))).toMatchObject({ code: 'thread_not_found' });
  expect(await failure(lab.send({ message: 'x', cwd }))).toMatchObject({ code: 'no_folder' });
  expect(await failure(lab.send({ message: ' \n' }))).toMatchObject({ code: 'empty_message' });
  expect(readCatalog(lab.home)).toHaveLength(1);
});

test('a thread keeps its named permission profile', async () => {
  const lab = await openRunLab();
  const server = await connectServer(lab.installation);
  const { thread } = await server.call('thread/start', { cwd: lab.project, permissions: ':read-only' });
  await server.call('turn/start', { threadId: thread.id, input: [{ type: 'text', text: 'a', text_elements: [] }] });
  await expect.poll(() => lab.requests.length).toBe(1);
  server.close();
  await stopServer(lab.home);
  const { active_permission_profile } = lab.lastContext(thread.id);
  expect(active_permission_profile).toMatchObject({ id: ':read-only' });
  expect(await lab.send({ message: 'b', thread: thread.id, waitMs })).toMatchObject({ finalMessage: 'echo: b' });
  expect(lab.lastContext(thread.id)).toMatchObject({
    active_permission_profile,
    sandbox_policy: { type: 'read-only' },
  });
});

test('a second writer, a waiting queue and an archived thread are refused, and the text is kept', async () => {
  const rest = gate();
  const lab = await openRunLab({ slow: sayInParts(rest.opened, 'own answer'), hang: () => never });
  const { runId, threadId: thread } = await lab.send({ message: 'slow' });
  const busy = await failure(lab.send({ message: 'second\r\n', thread }));
  expect(busy).toMatchObject({ code: 'thread_held', message: expect.stringContaining(runId) });
  expect(busy.message).toContain(`codex_queue (\`codexy queue ${thread}\`)`);
  expect(keptBy(busy)).toBe('second\r\n');
  rest.open();
  await lab.show({ runId, follow: true });

  const race = await Promise.all([1, 2, 3].map(() => lab.json(['send', 'hang', '--thread', thread])));
  expect(race.map(({ status, error }) => status ?? error.code).sort()).toEqual([
    'running',
    'thread_held',
    'thread_held',
  ]);
  await lab.cancel(race.find(({ runId }) => runId).runId);

  await lab.conversation(thread);
  expect((await failure(lab.send({ message: 'x', thread }))).message).toContain(`process ${await lab.serverPid()}`);
  await stopServer(lab.home);

  await lab.codex(['queue', '--thread', thread, '--message=waiting']);
  expect(await failure(lab.send({ message: 'x', thread }))).toMatchObject({ code: 'queue_waiting' });
  expect(countQueued(lab.home, thread)).toBe(1);

  await lab.run(['archive', thread]);
  expect((await failure(lab.send({ message: 'x', thread }))).message).toContain(`codexy unarchive ${thread}`);
  await lab.run(['unarchive', thread]);
  await lab.run(['bin', 'put', thread]);
  expect((await failure(lab.send({ message: 'x', thread }))).message).toContain(`codexy bin restore ${thread}`);
  expect(lab.requests.map(({ prompt }) => prompt).filter((prompt) => prompt !== 'hang')).toEqual(['slow']);
  expect(readCatalog(lab.home)).toHaveLength(1);
});

test('only the allow-list is passed on, and a failure for want of a key names the env setting', async () => {
  const turns = {
    env: [runCommand('echo "[$PRIVATE|$GIVEN]"'), (reply, { toolOutputs }) => reply.say(toolOutputs[0])],
    denied: (reply) => reply.fail(400, 'Missing API key'),
  };
  const env = { PRIVATE: 'private', LAB_KEY: 'secret-1', OPENAI_API_KEY: 'secret-2' };
  const lab = await openRunLab(turns, {}, env);
  const denied = await lab.send({ message: 'denied', waitMs });
  expect(denied.error).toMatch(/^Missing API key.*OPENAI_API_KEY is withheld.*`env` setting/);

  const config = join(lab.home, 'config.toml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('wire_api', 'env_key = "LAB_KEY"\nwire_api'));
  const early = await lab.send({ message: 'x' });
  expect(early).toMatchObject({ status: 'failed', error: expect.stringMatching(/LAB_KEY is withheld.*`env` setting/) });

  lab.installation.settings.env = { LAB_KEY: 'secret-1', GIVEN: 'given' };
  const { finalMessage } = await lab.send({ message: 'env', sandboxMode: 'danger-full-access', waitMs });
  expect(finalMessage).toContain('[|given]');
  expect(JSON.stringify(lab.store.list())).not.toContain('secret');

  writeFileSync(config, 'model = ');
  const { stdout, exitCode } = await lab.run(['send', 'x']);
  expect(stdout).toMatch(/status: failed.*^error: [^\n]*config\.toml/ms);
  expect(exitCode).toBe(1);
});

test('a run is not credited with the answer to a message that was queued meanwhile', async () => {
  const rest = gate();
  const lab = await openRunLab({ slow: sayInParts(rest.opened, 'own answer') });
  const { runId, threadId } = await lab.send({ message: 'slow' });
  expect((await lab.codex(['queue', '--thread', threadId, '--message=later'])).exitCode).toBe(0);
  rest.open();
  expect(await lab.show({ runId, follow: true })).toMatchObject({ status: 'completed', finalMessage: 'own answer' });
});
