import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dispatch } from '../../../src/bridge/dispatch.ts';
import { watch } from '../../../src/bridge/operations/watch.ts';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { withEngine } from '../../../src/codex/server.ts';
import { openLab } from '../../support/lab.ts';
import { writeThread } from '../../support/many-threads.ts';

const HOUR_MS = 3_600_000;
const beat = (decision, message) =>
  `<heartbeat><decision>${decision}</decision><message>${message}</message></heartbeat>`;

async function openWatch(turns) {
  const lab = await openLab(turns);
  const installation = await lab.installation();
  const config = join(lab.project, 'watch.config.json');
  const check = (settings) => {
    writeFileSync(config, typeof settings === 'string' ? settings : JSON.stringify(settings));
    return dispatch(installation, watch, { config });
  };
  const codes = async (settings) => (await check(settings)).alerts.map(({ code, severity }) => `${severity} ${code}`);
  return { lab, installation, check, codes };
}

test('a real thread: its automation, its goal and the exit codes', async () => {
  const { lab, installation, check, codes } = await openWatch({ wake: beat('DONT_NOTIFY', 'quiet') });
  const id = await lab.newThread('wake');
  await withEngine(installation, async (client) => {
    await client.call('thread/name/set', { threadId: id, name: 'Relay' });
    await client.call('thread/goal/set', { threadId: id, objective: 'keep going', status: 'paused' });
  });
  const folder = join(lab.home, 'automations', 'pulse');
  mkdirSync(folder, { recursive: true });
  const automate = (status) =>
    writeFileSync(join(folder, 'automation.toml'), `status = "${status}"\ntarget_thread_id = "${id}"\n`);

  expect(await lab.run(['watch'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--thread') });
  automate('PAUSED');
  expect(await lab.run(['watch', '--thread', '@relay'])).toMatchObject({
    exitCode: 10,
    stdout: expect.stringContaining(
      '[high] automation_inactive: No active automation wakes the thread: pulse is PAUSED.',
    ),
  });
  automate('ACTIVE');
  await check({ thread: 'relay', expectedGoals: { RELAY: 'paused' } });
  const clean = await lab.run(['watch', '--json']);
  expect(clean.exitCode).toBe(0);
  expect(JSON.parse(clean.stdout)).toMatchObject({
    ok: true,
    alerts: [],
    snapshot: { thread: { id, name: 'Relay' }, latestDecision: 'DONT_NOTIFY', goals: { RELAY: 'paused' } },
  });
  expect((await lab.json(['watch', '--thread', 'nobody'])).alerts).toMatchObject([{ code: 'thread_missing' }]);
  expect(await lab.run(['watch', '--config', 'gone.json'])).toMatchObject({ exitCode: 2 });

  const other = writeThread(lab.home, { at: Date.now(), cwd: lab.project, prompt: 'no goal' }).id;
  expect(await codes({ thread: id, expectedGoals: { relay: 'active', nobody: 'active', [other]: 'active' } })).toEqual([
    'warn goal_drift',
    'warn goal_thread_missing',
    'warn goal_missing',
  ]);
  rmSync(readCatalog(lab.home).find((entry) => entry.id === id).path);
  expect(await codes({ thread: id })).toEqual(['warn rollout_missing', 'high heartbeat_missing']);
});

test('the rules on heartbeats', async () => {
  const { lab, codes } = await openWatch();
  const { id, path } = writeThread(lab.home, {
    at: Date.now() - 3 * HOUR_MS,
    cwd: lab.project,
    prompt: beat('NOTIFY', 'a prompt is no beat'),
    answer: beat('DONT_NOTIFY', 'all fine'),
  });
  const config = { thread: id, requireAutomation: false };
  let turn = 0;
  const after = (reply, more) => {
    const turn_id = `turn-${turn++}`;
    for (const payload of [{ type: 'task_started' }, { type: 'task_complete', last_agent_message: reply }]) {
      const record = { timestamp: new Date().toISOString(), type: 'event_msg', payload: { ...payload, turn_id } };
      appendFileSync(path, `${JSON.stringify(record)}\n`);
    }
    return codes({ ...config, ...more });
  };
  const strict = { requiredTemplateKeys: ['NEXT:'], genericPatterns: ['all fine'] };

  expect(await codes({ ...config, ...strict })).toEqual(['warn thread_idle', 'high heartbeat_stale']);
  expect(await codes({ ...config, idleAfterMs: 4 * HOUR_MS, staleAfterMs: 4 * HOUR_MS })).toEqual([]);
  expect(await after(beat('NOTIFY', 'all fine'), strict)).toEqual(['warn template_missing', 'warn generic_receipt']);
  expect(await after(`CHECK：tests\nNEXT：ship\n${beat('NOTIFY', 'all fine')}`, strict)).toEqual([]);
  expect(await after(beat('DONT_NOTIFY', 'STAGE: 进展=有 | 证据=感觉'))).toEqual(['warn stage_no_evidence']);
  expect(await after(beat('NOTIFY', 'STAGE: 进展=没有 | 证据=无'))).toEqual([]);
  expect(await after(beat('NOTIFY', 'STAGE: 进展=未推进'))).toEqual([]);
  expect(await after(beat('DONT_NOTIFY', 'quiet'), { stallHeartbeats: 2 })).toEqual([]);
  expect(await after(beat('NOTIFY', 'STAGE: progress=no progress'))).toEqual(['info stage_stalled']);
  expect(await after('an ordinary answer', { tailBytes: 100 })).toEqual(['high heartbeat_missing']);
});

test('the config names its faults, and reads the same however it was saved', async () => {
  const { lab, check } = await openWatch();
  await expect(check({ staleAfterMS: 1 })).rejects.toThrow(/"staleAfterMS".*The keys are .*staleAfterMs/);
  await expect(check({ idleAfterMs: '2h' })).rejects.toThrow(/idleAfterMs: .*expected number/);
  await expect(check({ expectedGoals: { relay: 'activ' } })).rejects.toThrow(/expectedGoals.relay: .*"active"/);
  await expect(check({ home: 'typo' })).rejects.toThrow(/home: .*typo is not a folder/);
  await expect(check('{"thread": "a",}')).rejects.toThrow('not valid JSON');

  const { id } = writeThread(join(lab.project, '另一个 home'), { at: Date.now(), cwd: lab.project, prompt: 'hello' });
  const saved = `\ufeff{\r\n"thread": "${id}",\r\n\r\n"home": "另一个 home"\r\n}\r\n`;
  expect((await check(saved)).snapshot.thread.id).toBe(id);
});
