import { expect, test } from 'vitest';
import { openLab } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';
import { expectCause } from './fault-lab.ts';

const SILENT = /gave no answer in 10 seconds/;

test('a frozen server is named, no command waits for it for ever, and work goes on once it thaws', async () => {
  const lab = await openLab();
  const thread = await lab.newThread('hello');
  await lab.conversation();
  const pid = await lab.serverPid();
  process.kill(pid, 'SIGSTOP');
  const [chat, agents] = [lab.open([], { cols: 250 }), lab.open(['agents'], { cols: 250 })];
  try {
    await chat.until('›');
    chat.write('my draft');
    const commands = [
      ['server', 'status'],
      ['server', 'stop'],
      ['bin', 'put', thread],
      ['queue', thread, 'later'],
    ];
    for (const { stderr, exitCode } of await Promise.all(commands.map((args) => lab.run(args)))) {
      expectCause(stderr, SILENT);
      expect(exitCode).toBe(1);
    }
    await Promise.all([chat.until(SILENT), agents.until(SILENT)]);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  chat.write(KEY.enter);
  await chat.until('echo: my draft');
  expect(await lab.serverPid()).toBe(pid);
  expect((await lab.json(['bin', 'list'])).entries).toEqual([]);
  expect((await lab.json(['threads'])).threads.map(({ id }) => id)).toContain(thread);
});
