import { expect, test } from 'vitest';
import { OLDEST_VERSION } from '../../src/codex/version.ts';
import { gate, never, openLab } from '../support/lab.ts';
import { startOldServer } from '../support/old-server.ts';

test('status starts nothing, and stop names running tasks and waits for a yes', async () => {
  const asked = gate();
  const lab = await openLab({
    'long work': () => {
      asked.open();
      return never;
    },
  });
  expect(await lab.json(['server', 'status'])).toMatchObject({ running: false, pid: null, tasks: [] });
  expect(await lab.json(['server', 'stop'])).toMatchObject({ stopped: false });

  await (await lab.conversation()).send('long work');
  await asked.opened;
  const pid = await lab.serverPid();
  const status = await lab.json(['server', 'status']);
  expect(status).toMatchObject({ running: true, pid, version: OLDEST_VERSION, tasks: [{ status: 'working' }] });
  const [{ id }] = status.tasks;
  expect(await lab.run(['server', 'stop'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`${id}  working  long work`),
    stderr: expect.stringContaining('--yes'),
  });
  expect((await lab.json(['server', 'stop'])).error).toEqual({
    code: 'not_confirmed',
    message: expect.stringContaining(id),
  });

  const declining = lab.open(['server', 'stop']);
  await declining.until('[y/N]');
  declining.write('\r');
  await declining.until('was not stopped');
  expect(await lab.serverPid()).toBe(pid);

  const agreeing = lab.open(['server', 'stop']);
  await agreeing.until('[y/N]');
  agreeing.write('y\r');
  await agreeing.until('The server has stopped.');
  expect(await lab.serverPid()).toBeUndefined();
});

test('--yes stops a server with running tasks, and an idle one needs no yes', async () => {
  const asked = gate();
  const lab = await openLab({
    work: () => {
      asked.open();
      return never;
    },
  });
  await lab.conversation();
  expect(await lab.json(['server', 'stop'])).toMatchObject({ stopped: true, tasks: [] });
  await (await lab.conversation()).send('work');
  await asked.opened;
  expect(await lab.json(['server', 'stop', '--yes'])).toMatchObject({ stopped: true, tasks: [{ preview: 'work' }] });
  expect(await lab.serverPid()).toBeUndefined();
});

test('an old server that is already running is named, and gets no work', async () => {
  const lab = await openLab();
  await startOldServer(lab);
  const problem = `The running server is Codex 0.130.0, and codexy needs ${OLDEST_VERSION} or later.`;
  await expect(lab.conversation()).rejects.toThrow(problem);
  expect((await lab.run(['server', 'status'])).stdout).toContain(problem);
  expect((await lab.json(['server', 'stop'])).error.code).toBe('old_server');
});

test('`help` before a command prints its help, and is not sent as a prompt', async () => {
  const lab = await openLab();
  expect(await lab.run(['help', 'server', 'stop'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Usage: codexy server stop .*codexy server stop --yes/s),
  });
});
