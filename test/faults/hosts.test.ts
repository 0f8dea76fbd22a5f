// A host behind a plain command. Its full disk is in workspaces.test.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isAlive } from '../../src/base/processes.ts';
import { chooseHost } from '../../src/bridge/far/choose-host.ts';
import { RunStore } from '../../src/bridge/runs/run-store.ts';
import { CODEXY, openLab } from '../support/lab.ts';
import { EIGHT, expectCause, moments, SOAK, together } from './fault-lab.ts';

test('eight links to one host each send once, although some are killed', { timeout: 90_000 * SOAK }, async () => {
  const lab = await openLab();
  const pidFile = (n) => join(lab.root, `pid-${n}`);
  const serve = (n) => [
    'sh',
    '-c',
    'echo $$ > "$0"; exec "$@"',
    pidFile(n),
    process.execPath,
    CODEXY,
    'serve',
    '--stdio',
  ];
  lab.configure(EIGHT.map((n) => `[hosts.box${n}]\ncommand = ${JSON.stringify(serve(n))}`).join('\n'));
  const pidOf = (n) => Number(readFileSync(pidFile(n), 'utf8'));
  const links = await together((n) => chooseHost(lab.env, { host: `box${n}` }));
  for (const { close } of links) lab.onClose(close);
  const delays = moments(4 * SOAK, 2000);
  const answered = [];

  for (let round = 0; round < SOAK; round++)
    await together(async (n) => {
      const message = `prompt ${round}.${n}`;
      await links[n].host.connect();
      const sent = links[n].host.call('send', { message, cwd: lab.project, waitMs: 80_000 }).then(
        ({ finalMessage }) => {
          expect(finalMessage).toBe(`echo: ${message}`);
          answered.push(message);
        },
        (error) => expectCause(error.message, n < 4 ? /The link to box\d broke.*look before you try again/ : /^$/),
      );
      if (n < 4) await sleep(delays[n * SOAK + round]).then(() => process.kill(pidOf(n), 'SIGKILL'));
      await sent;
      if (n < 4) await expect.poll(() => links[n].host.link.get().link).toBe('offline');
    });

  // The host has a run for each message that arrived, and it needed no link to end.
  const { host } = links[0];
  await host.connect();
  const stored = new RunStore(await lab.installation()).list();
  const runs = await Promise.all(stored.map(({ runId }) => host.call('run', { runId, follow: true })));
  const done = runs.filter(({ status }) => status === 'completed').map(({ promptStart }) => promptStart);
  const prompts = lab.requests.map(({ prompt }) => prompt);
  expect(done.sort()).toEqual([...new Set(prompts)].sort());
  expect([prompts.length, done]).toEqual([done.length, expect.arrayContaining(answered)]);
  for (const { close } of links) close();
  await expect.poll(() => EIGHT.map(pidOf).filter(isAlive)).toEqual([]);
});
