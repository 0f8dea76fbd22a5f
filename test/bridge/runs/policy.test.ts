import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dispatch } from '../../../src/bridge/dispatch.ts';
import { nudgeThread } from '../../../src/bridge/inspect/check-liveness.ts';
import { liveness } from '../../../src/bridge/operations/liveness.ts';
import { readCatalogEntry } from '../../../src/codex/catalog.ts';
import { withOwnServer } from '../../../src/codex/server.ts';
import { never, runCommand, sayInParts } from '../../support/lab.ts';
import { openRunLab, waitMs } from './run-lab.ts';

/** As any client finds it. */
const resumed = (lab, threadId) =>
  withOwnServer(lab.installation, (client) => client.call('thread/resume', { threadId, excludeTurns: true }));

test('a run asks nobody, and whoever resumes its thread is asked again, however the run ended', async () => {
  const lab = await openRunLab({ hang: () => never }, { approval_policy: undefined });
  const { threadId: thread, usage } = await lab.send({ message: 'one', sandboxMode: 'read-only', waitMs });
  expect(lab.lastContext(thread).approval_policy).toBe('never');
  expect(await resumed(lab, thread)).toMatchObject({ approvalPolicy: 'on-request', sandbox: { type: 'readOnly' } });

  await withOwnServer(lab.installation, async (client) => {
    await client.call('thread/resume', { threadId: thread, excludeTurns: true });
    await client.call('thread/settings/update', { threadId: thread, approvalPolicy: 'untrusted' });
  });
  const second = await lab.send({ message: 'two', thread, waitMs });
  expect([usage.outputTokens, second.usage.outputTokens]).toEqual([30, 30]);
  lab.store.write({ ...lab.store.read(second.runId), usageBefore: undefined });
  expect((await lab.show({ runId: second.runId })).usage).toEqual(second.usage);

  const hang = async () => {
    const count = lab.requests.length;
    const { runId } = await lab.send({ message: 'hang', thread });
    await expect.poll(() => lab.requests.length).toBe(count + 1);
    return runId;
  };
  const cancelled = await hang();
  await lab.cancel(cancelled);
  expect((await resumed(lab, thread)).approvalPolicy).toBe('untrusted');
  expect((await lab.run(['run', cancelled, '--follow'])).exitCode).toBe(1);
  expect((await lab.run(['run', cancelled])).exitCode).toBe(0);

  const killed = await hang();
  process.kill(-lab.store.read(killed).process.pid, 'SIGKILL');
  await lab.show({ runId: killed, follow: true });
  const conversation = await lab.conversation(thread);
  await expect.poll(() => conversation.state.get().thread.permissions.approval).toBe('untrusted');
});

test("a nudge leaves the goal's own next turn running", async () => {
  const lab = await openRunLab(
    new Proxy(
      {},
      {
        get: (_, prompt) => (prompt === 'first' ? 'ok' : step),
        getOwnPropertyDescriptor: () => ({ configurable: true }),
      },
    ),
  );
  const step = (reply) => (lab.requests.length > 2 ? sayInParts('on', never)(reply) : reply.say('ok'));
  const threadId = await lab.newThread('first');
  await withOwnServer(lab.installation, (client) =>
    client.call('thread/goal/set', { threadId, objective: 'Finish', status: 'active' }),
  );
  lab.installation.settings.nudgeWaitMs = 0;
  expect(await nudgeThread(lab.installation, threadId, { held: false }, {})).toMatchObject({ nudged: true });
  await expect.poll(() => lab.requests.length).toBeGreaterThan(2);
  const { threads } = await dispatch(lab.installation, liveness, {});
  expect(threads).toMatchObject([{ verdict: 'working', goal: 'active' }]);
  expect(readFileSync(readCatalogEntry(lab.home, threadId).path, 'utf8')).not.toContain('turn_aborted');
});

test('a run in the shared server trusts no folder, shows its commands no secret, and can be followed up', async () => {
  const turns = {
    look: [runCommand('touch made; env', { login: false }), 'done'],
    fail: (reply) => reply.fail(400, 'No.'),
  };
  const lab = await openRunLab(turns, { projects: {} }, { MY_HIDDEN: 'x' });
  lab.installation.settings.env = { GIVEN: 'y' };
  const first = await lab.send({ message: 'look', approvalPolicy: 'on-failure', waitMs });
  const { threadId: thread } = first;
  expect(first).toMatchObject({ status: 'completed', usage: { outputTokens: 60 }, files: [{ path: 'made' }] });
  const [seen] = lab.requests[1].toolOutputs;
  expect([/GIVEN=y/.test(seen), /MY_HIDDEN/.test(seen), seen.includes(thread)]).toEqual([true, false, true]);
  expect(readFileSync(join(lab.home, 'config.toml'), 'utf8')).not.toContain('trust_level');

  const second = await lab.send({ message: 'again', thread, waitMs });
  expect(second).toMatchObject({ finalMessage: 'echo: again', usage: { outputTokens: 30 } });
  expect(lab.lastContext(thread)).toMatchObject({
    approval_policy: 'never',
    sandbox_policy: { type: 'workspace-write' },
  });
  expect(await lab.send({ message: 'fail', thread, waitMs })).toMatchObject({ status: 'failed', error: 'No.' });
  await lab.run(['server', 'stop', '--yes']);
  expect((await resumed(lab, thread)).approvalPolicy).toBe('on-request');
  expect(await lab.show({ runId: first.runId })).toMatchObject({ status: 'completed', finalMessage: 'done' });
});
