import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODE_MODE_CONFIG } from '../support/code-mode.ts';
import { gate, never, openLab, runCommand, sayInParts } from '../support/lab.ts';
import { shareBrowser } from '../support/shared-browser.ts';
import { openWebPage } from '../support/web-page.ts';

const SOON = { timeout: 20_000 };
const TICKS = 'until [ -e stop ]; do echo tick-$((6*7)); sleep 0.1; done';

const browser = shareBrowser();

async function follow(lab, thread) {
  const source = await (await lab.host()).watch('trajectory', { thread });
  const { page, close } = await openWebPage(browser(), source, { width: 1000, height: 700, reducedMotion: 'reduce' });
  lab.onClose(() => Promise.all([close(), source.close()]));
  return {
    source,
    records: () => source.get().sections.flatMap(({ records }) => records),
    row: (text) => page.locator('[role=option]', { hasText: text }),
    inspector: page.getByRole('complementary'),
  };
}

async function startTask(lab, prompt) {
  const conversation = await lab.conversation();
  await conversation.send(prompt);
  await expect.poll(() => lab.requests.length, SOON).toBeGreaterThan(0);
  return { id: conversation.state.get().thread.id, conversation };
}

test('a command that outlives its turn is unfinished until it ends, and one whose engine is killed never completes', async () => {
  const leave = (command) => runCommand(command, { yield_time_ms: 250, login: false });
  const hang = [leave(`echo hang; ${TICKS.replace('stop', 'end')}`), () => never];
  const lab = await openLab({ go: [leave(TICKS), 'Left running.'], hang });
  lab.onClose(() => writeFileSync(join(lab.project, 'end'), ''));
  const { id, conversation } = await startTask(lab, 'go');
  const { row, records } = await follow(lab, id);
  await row('until [').getByText('unfinished').waitFor();
  const command = ({ label }) => label === 'exec_command';
  expect((await lab.json(['trajectory', id])).records.find(command)).toMatchObject({
    state: 'unfinished',
    durationMs: null,
  });
  writeFileSync(join(lab.project, 'stop'), '');
  await expect.poll(() => records().find(command).state, SOON).toBe('completed');

  await conversation.send('hang');
  await row('echo hang').getByText('running').waitFor();
  await expect.poll(() => lab.requests.length, SOON).toBe(4);
  process.kill(await lab.serverPid(), 'SIGKILL');
  await row('echo hang').getByText('interrupted').waitFor();
  await row('Turn 2').getByText('unfinished').waitFor();
});

test('in a legacy rollout only a later wait tells how a command ended', async () => {
  const lab = await openLab();
  const exchange = (call_id, name, args, status) => [
    { type: 'function_call', call_id, name, arguments: JSON.stringify(args) },
    { type: 'function_call_output', call_id, output: `Chunk ID: 1\nWall time: 1 seconds\n${status}\nOutput:\n` },
  ];
  const items = [
    ...exchange('a', 'exec_command', { cmd: 'make' }, 'Process running with session ID 1'),
    ...exchange('b', 'exec_command', { cmd: 'serve' }, 'Process running with session ID 2'),
    ...exchange('c', 'write_stdin', { session_id: 1 }, 'Process exited with code 2'),
    ...exchange('d', 'write_stdin', { session_id: 2 }, 'Process running with session ID 2'),
  ];
  const lines = [
    { type: 'session_meta', payload: { id: 'old', cwd: '/' } },
    { type: 'event_msg', payload: { type: 'task_started', turn_id: 't' } },
    ...items.map((payload) => ({ type: 'response_item', payload })),
    { type: 'event_msg', payload: { type: 'task_complete', turn_id: 't' } },
  ];
  writeFileSync(join(lab.project, 'old.jsonl'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const { records } = await lab.json(['trajectory', 'old.jsonl']);
  expect(records.map(({ state }) => state)).toEqual(['failed', 'unfinished', 'failed', 'completed']);
});

test('a yielded cell ends as the wait for it tells, or not at all', async () => {
  const cell = (code) => (reply) => reply.callCustom('exec', `// @exec: {"yield_time_ms": 50}\n${code}`);
  const pause = (ms) => `await new Promise((done) => setTimeout(done, ${ms}));`;
  const wait =
    (more) =>
    (reply, { body }) =>
      reply.call('wait', {
        cell_id: [...JSON.stringify(body.input).matchAll(/running with cell ID (\w+)/g)].at(-1)[1],
        ...more,
      });
  const steps = [
    cell(`${pause(1000)} throw 1;`),
    wait(),
    cell(pause(1e6)),
    wait({ terminate: true }),
    cell(pause(1e6)),
  ];
  const lab = await openLab({ go: steps }, CODE_MODE_CONFIG);
  const { records } = await lab.json(['trajectory', await lab.newThread('go')]);
  const states = records.filter(({ label }) => label === 'exec').map(({ state }) => state);
  expect(states).toEqual(['failed', 'interrupted', 'unfinished']);
});

test.for([
  ['direct', {}, runCommand(TICKS, { yield_time_ms: 30_000, login: false })],
  [
    'code-mode',
    CODE_MODE_CONFIG,
    (reply) =>
      reply.callCustom('exec', `await tools.exec_command({ cmd: '${TICKS}', login: false, yield_time_ms: 30000 })`),
  ],
])('a %s command and a message show while they run, and keep their ids', async ([, config, run]) => {
  const [start, rest] = [gate(), gate()];
  const held = async (reply) => {
    await start.opened;
    await run(reply);
  };
  const lab = await openLab({ go: [held, sayInParts('First half', rest.opened, ', second half.')] }, config);
  const { source, row, records, inspector } = await follow(lab, (await startTask(lab, 'go')).id);
  const ours = () => records().filter(({ item }) => item.kind === 'command' || item.kind === 'assistant');
  const ids = new Set();
  source.subscribe(() => {
    for (const { id } of ours()) ids.add(id);
  });
  start.open();
  await expect.poll(() => ours()[0]?.item.output, SOON).toContain('tick-42');
  await row('until [').last().click();
  await inspector.getByText('tick-42').first().waitFor();
  writeFileSync(join(lab.project, 'stop'), '');
  await row('First half').getByText('running').waitFor();
  rest.open();
  await expect.poll(() => source.get().sections.at(-1).state, SOON).toBe('completed');
  await row('First half, second half.').waitFor();
  expect(ours().map(({ id, state }) => [id, state])).toEqual([...ids].map((id) => [id, 'completed']));
  expect(ids.size).toBe(2);
});
