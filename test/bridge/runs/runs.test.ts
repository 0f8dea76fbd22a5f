import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { isAlive } from '../../../src/base/processes.ts';
import { liveRuns } from '../../../src/bridge/runs/run-store.ts';
import { gate, never, runCommand, sayInParts } from '../../support/lab.ts';
import { openTaskBoard } from '../../support/task-board.ts';
import { openRunLab, waitMs } from './run-lab.ts';

const DAY_MS = 86_400_000;
const STUBBORN = 'trap "" INT TERM HUP; sleep 600 & echo $! > pid; wait';

test('a run outlives its command and an aborted wait, and is followed, listed and pruned', async () => {
  const rest = gate();
  const lab = await openRunLab({ work: [runCommand('echo hi'), sayInParts(rest.opened, 'all done')] });
  const { runId, threadId, status } = await lab.json(['send', 'work']);
  expect(status).toBe('running');
  expect(liveRuns(lab.installation)).toEqual([{ runId, threadId }]);
  for (const name of ['run.json', 'stdin', 'stdout', 'stderr'])
    expect(statSync(lab.store.file(runId, name)).mode & 0o77).toBe(0);
  expect(await lab.json(['run'], { env: { CODEX_HOME: lab.project } })).toEqual({ runs: [] });

  const waiting = new AbortController();
  const caller = { signal: waiting.signal, progress: () => waiting.abort() };
  expect(await lab.show({ runId, follow: true }, caller)).toMatchObject({ status: 'running', finalMessage: null });
  lab.store.prune(Date.now() + 31 * DAY_MS);

  const following = lab.run(['run', runId, '--follow']);
  following.stdout.once('data', rest.open);
  expect((await following).stdout).toMatch(/Ran echo hi.*^status: completed.*^final message: all done$/ms);
  expect(await lab.cancel(runId)).toMatchObject({ status: 'completed' });
  expect((await lab.run(['run'])).stdout).toMatch(new RegExp(`^${runId}  completed  ${threadId}  \\w+ ago  work$`));

  lab.store.prune();
  expect(lab.store.ids()).toEqual([runId]);
  lab.store.prune(Date.now() + 31 * DAY_MS);
  await expect(lab.show({ runId })).rejects.toMatchObject({ code: 'run_not_found' });
});

test('cancel ends the commands too, and kills an engine that outlasts disposeGraceMs', async () => {
  const lab = await openRunLab({ sleep: runCommand(STUBBORN, { yield_time_ms: 30_000 }) });
  const file = join(lab.project, 'pid');
  for (const isStuck of [false, true]) {
    writeFileSync(file, '');
    const sending = lab.run(['send', 'sleep', '--sandbox-mode', 'danger-full-access', '--wait-ms', `${waitMs}`]);
    await expect.poll(() => readFileSync(file, 'utf8')).not.toBe('');
    const [{ runId, process: engine }] = lab.store.list();
    if (isStuck) process.kill(engine.pid, 'SIGSTOP');
    lab.installation.settings.disposeGraceMs = isStuck ? 50 : waitMs;
    expect(await lab.cancel(runId)).toMatchObject({ status: 'cancelled', error: null });
    expect([engine.pid, Number(readFileSync(file, 'utf8'))].filter(isAlive)).toEqual([]);
    expect(await sending).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('status: cancelled') });
  }
});

test('a run whose process died has failed, whoever has its pid now', async () => {
  const lab = await openRunLab({ hang: () => never });
  const { runId } = await lab.send({ message: 'hang' });
  const record = lab.store.read(runId);
  process.kill(-record.process.pid, 'SIGKILL');
  const failed = { status: 'failed', error: 'The Codex process ended before its turn did.', elapsedMs: null };
  expect(await lab.show({ runId, follow: true })).toMatchObject(failed);

  const other = execa('sleep', ['600'], { reject: false });
  lab.onClose(() => other.kill());
  lab.store.write({ ...record, process: { ...record.process, pid: other.pid } });
  expect(await lab.cancel(runId)).toMatchObject(failed);
  expect(isAlive(other.pid)).toBe(true);
  expect(liveRuns(lab.installation)).toEqual([]);

  const path = lab.store.file(runId, 'run.json');
  writeFileSync(path, JSON.stringify({ ...record, formatVersion: 99 }));
  await expect(lab.show({ runId })).rejects.toMatchObject({ code: 'run_unreadable' });
  lab.store.prune(Date.now() + 31 * DAY_MS);
  expect(existsSync(path)).toBe(true);
});

test('the task board shows a live run and a failed one, and stops a run', async () => {
  const lab = await openRunLab({
    sleep: runCommand('sleep 600', { yield_time_ms: 30_000 }),
    bad: (reply) => reply.fail(400, 'No such model'),
  });
  const board = await openTaskBoard(lab);
  await board.start();
  const { runId, threadId: thread } = await lab.send({ message: 'sleep' });
  const task = () => board.state.get().tasks.find(({ id }) => id === thread);
  await expect.poll(task).toMatchObject({ status: 'working', activity: 'Running sleep 600' });
  await board.stop(thread);
  expect(task()).toMatchObject({ status: 'inactive', activity: undefined });
  expect(await lab.show({ runId })).toMatchObject({ status: 'cancelled' });

  await lab.send({ message: 'bad', thread, waitMs });
  await expect.poll(task).toMatchObject({ status: 'failed', activity: 'No such model' });
  await lab.send({ message: 'good', thread, waitMs });
  await expect.poll(task).toMatchObject({ status: 'inactive' });
});

test('the agents page opens on a run as working, and its stop key cancels it', async () => {
  const lab = await openRunLab({ sleep: runCommand('sleep 600', { yield_time_ms: 30_000 }) });
  const { runId } = await lab.send({ message: 'sleep' });
  const page = lab.open(['agents']);
  await page.until('Running sleep 600');
  await page.until('› sleep');
  expect(page.screen()).not.toMatch(/interrupted/i);
  page.write('x');
  await page.until('Stopped');
  expect(await lab.show({ runId })).toMatchObject({ status: 'cancelled' });
});
