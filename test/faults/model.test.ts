import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { openRunLab, waitMs } from '../bridge/runs/run-lab.ts';
import { never, sayInParts } from '../support/lab.ts';
import { KEY } from '../support/pty-terminal.ts';
import { expectCause } from './fault-lab.ts';

const FAULTS = [
  ['drop', (reply) => reply.drop(), /stream closed before/],
  ['stall', sayInParts('Half', never), /idle timeout/],
  ['401', (reply) => reply.fail(401, 'The key is wrong.'), /401 Unauthorized: The key is wrong/],
  ['429', (reply) => reply.fail(429, 'Slow down.'), /429 Too Many Requests/],
  // The engine words a 500 itself.
  ['500', (reply) => reply.fail(500, 'Out of order.'), /high demand/],
];

test('a stream that drops, stalls or is refused ends its turn with the cause, and the thread goes on', async () => {
  const lab = await openRunLab(Object.fromEntries(FAULTS));
  const path = join(lab.home, 'config.toml');
  const config = parse(readFileSync(path, 'utf8'));
  const impatient = { request_max_retries: 0, stream_max_retries: 0, stream_idle_timeout_ms: 1000 };
  Object.assign(config.model_providers.scripted, impatient);
  writeFileSync(path, stringify(config));

  async function inChat() {
    const chat = lab.open([], { rows: 60 });
    for (const [prompt, , cause] of FAULTS) {
      await chat.until('ready');
      chat.submit(prompt);
      chat.write('my draft');
      await chat.until(new RegExp(`› ${prompt}\n[^]*■[^]*─\n› my draft\n.*ready`));
      expectCause(chat.screen().split('■').at(-1), cause);
      chat.write(KEY.ctrl('u'));
    }
    chat.submit('chat again');
    await chat.until('echo: chat again');
    expect(chat.history()).toContain('• Half');
  }
  async function inRuns() {
    let thread;
    for (const [message, , cause] of FAULTS) {
      const run = await lab.send({ message, thread, waitMs });
      expect(run).toMatchObject({ status: 'failed', finalMessage: null, usage: null });
      expectCause(run.error, cause);
      thread = run.threadId;
    }
    expect((await lab.send({ message: 'run again', thread, waitMs })).finalMessage).toBe('echo: run again');
  }
  await Promise.all([inChat(), inRuns()]);

  for (const last of ['chat again', 'run again']) {
    const { input } = lab.requests.find(({ prompt }) => prompt === last).body;
    const said = input.filter(({ role }) => role === 'user').map(({ content }) => content[0].text);
    expect(said.filter((text) => !text.startsWith('<'))).toEqual([...FAULTS.map(([prompt]) => prompt), last]);
  }
  expect(lab.store.list()).toHaveLength(FAULTS.length + 1);
});
