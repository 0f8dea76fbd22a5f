import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createConnection } from 'node:net';
import { expect, test } from 'vitest';
import { isAlive } from '../../src/base/processes.ts';
import { KEEP_MS } from '../../src/bridge/bin/records.ts';
import { RecycleBin } from '../../src/bridge/bin/recycle-bin.ts';
import { controlSocket } from '../../src/codex/rpc/socket.ts';
import { never, openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';
import { expectCause } from './fault-lab.ts';

const SILENT = /gave no answer in 10 seconds/;
const WIDE = { cols: 250 };

async function whileFrozen(lab, work, thaw = 'SIGCONT') {
  await lab.conversation();
  const pid = await lab.serverPid();
  process.kill(pid, 'SIGSTOP');
  await work().finally(() => process.kill(pid, thaw));
  return pid;
}

test('a frozen server is named, nothing waits for it for ever, and work goes on once it thaws', async () => {
  const lab = await openLab({ hang: () => never });
  const thread = await lab.newThread('hello');
  const agents = lab.open(['agents'], WIDE);
  await agents.until('echo: hello');
  agents.write('m');
  await agents.until('Enter send');
  agents.submit('before');
  await agents.until(/Sent to/);
  await agents.until('echo: before');
  agents.write('m');
  await agents.until('Enter send');

  const working = lab.open(['hang'], WIDE);
  await working.until('Working');

  let chat;
  const pid = await whileFrozen(lab, async () => {
    agents.submit('my reply');
    chat = lab.open([], WIDE);
    await chat.until('›');
    chat.write('my draft');
    const commands = ['server status', 'server stop', `bin put ${thread}`, `queue ${thread} later`];
    for (const { stderr, exitCode } of await Promise.all(commands.map((line) => lab.run(line.split(' '))))) {
      expectCause(stderr, SILENT);
      expect(exitCode).toBe(1);
    }
    await Promise.all([chat.until(SILENT), agents.until(SILENT), working.until(SILENT)]);
    working.submit('/model low');
    await working.until('That was not done');
    working.write(KEY.escape);
  });

  await working.until('Interrupted');
  await agents.untilGone('gave no answer');
  chat.write(KEY.enter);
  await chat.until('echo: my draft');
  agents.write('m');
  await agents.until('› my reply');
  expect(await lab.serverPid()).toBe(pid);
  expect((await lab.json(['bin', 'list'])).entries).toEqual([]);
  expect((await lab.json(['threads'])).threads.map(({ id }) => id)).toContain(thread);
});

test('a sweep asks a frozen server once and deletes nothing', async () => {
  const lab = await openLab();
  const installation = await lab.installation();
  await lab.conversation();
  for (const prompt of ['one', 'two']) await new RecycleBin(installation).put(await lab.newThread(prompt));
  let connections = 0;
  const count = () => connections++;
  await whileFrozen(lab, async () => {
    subscribe('net.client.socket', count);
    const entries = await new RecycleBin(installation, { now: () => Date.now() + KEEP_MS + 1000 }).refresh();
    unsubscribe('net.client.socket', count);
    expect(entries.map(({ blocked }) => blocked)).toEqual(Array(2).fill(expect.stringMatching(SILENT)));
  });
  expect(connections).toBe(1);
});

test.runIf(process.platform === 'linux')('a frozen server whose backlog is full is not taken for absent', async () => {
  const lab = await openLab();
  const fillAndAsk = async () => {
    const path = realpathSync(controlSocket(lab.home));
    for (let isFull = false; !isFull; ) {
      const socket = createConnection(path);
      await once(socket, 'connect').catch(() => {
        isFull = true;
      });
      socket.destroy();
    }
    expect(await lab.json(['server', 'status'])).toMatchObject({ error: { code: 'server_silent' } });
  };
  const pid = await whileFrozen(lab, fillAndAsk, 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('an open chat says that a frozen server does not answer, and its message arrives once after the thaw', async () => {
  const lab = await openLab();
  const chat = lab.open(['hello'], WIDE);
  await chat.until(/echo: hello[^]*ready/);
  await whileFrozen(lab, async () => {
    chat.submit('my message');
    await chat.until(/does not answer[^]*↳ my message[^]*no answer/);
    chat.write('my draft');
  });
  await chat.until(/echo: my message[^]*› my draft\n.*ready/);
  expect(chat.screen()).not.toContain('does not answer');
  expect(lab.requests.map(({ prompt }) => prompt)).toEqual(['hello', 'my message']);
});

test('server stop --force ends a frozen server', async () => {
  const lab = await openLab();
  await lab.conversation();
  const pid = await lab.serverPid();
  process.kill(pid, 'SIGSTOP');
  expect(await lab.json(['server', 'stop', '--force'])).toMatchObject({ stopped: true, tasks: null });
  expect(isAlive(pid)).toBe(false);
  expect(await lab.json(['server', 'stop', '--force'])).toMatchObject({ stopped: false, tasks: [] });
});
