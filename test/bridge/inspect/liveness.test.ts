import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nudgeThread } from '../../../src/bridge/inspect/check-liveness.ts';
import { judge } from '../../../src/bridge/inspect/verdict.ts';
import { askToRun, gate, never, openLab, sayInParts } from '../../support/lab.ts';
import { writeThread } from '../../support/many-threads.ts';
import { automate, look, put, setGoal, WAKING } from './look-lab.ts';

const HOUR = 3_600_000;
const until = (read) => expect.poll(read, { timeout: 30_000 });
const turn = (state, text = 'go', error = undefined) => ({ state, error, items: [{ kind: 'user', text }] });

test.for([
  ['working', { runId: 'r' }],
  ['working', { held: true, lastTurn: turn('running') }],
  ['working', { goal: 'budget_limited', loaded: 'working', lastTurn: turn('running') }],
  ['limited', { goal: 'usage_limited', loaded: 'working', lastTurn: turn('running', WAKING) }],
  ['limited', { automated: true, lastTurn: turn('failed', WAKING, "You've hit your usage limit.") }],
  ['stalled', { goal: 'active', held: true, quietMs: HOUR }],
  ['idle', { held: true, lastTurn: turn('completed') }],
  ['idle', { lastTurn: turn('running') }],
  ['unknown', { held: true, quietMs: HOUR, lastTurn: turn('running') }],
  ['unknown', { held: undefined, lastTurn: turn('running') }],
  ['unknown', { goal: 'of_a_newer_codex' }],
])('%s: %j', ([verdict, evidence]) => {
  const all = { held: false, automated: false, quietMs: 0, ...evidence };
  expect(judge(all, { idleMs: HOUR / 2, lockFreshMs: 120_000 }).verdict).toBe(verdict);
});

test('goals, automations and activity give the verdicts, and only a stalled goal is nudged', async () => {
  const lab = await openLab();
  await lab.newThread('makes the databases');
  const ids = {};
  const cases = {
    working: 'active',
    stalled: 'active',
    blocked: 'blocked',
    paused: 'paused',
    limited: 'usage_limited',
    automation: 'complete',
    idle: 'complete',
  };
  for (const [serial, [verdict, status]] of Object.entries(cases).entries()) {
    const at = Date.now() - (['working', 'limited'].includes(verdict) ? 0 : HOUR);
    ids[verdict] = writeThread(lab.home, { at, serial, cwd: lab.project, prompt: verdict }).id;
    setGoal(lab, ids[verdict], status, at);
  }
  automate(lab, 'on', ids.automation);
  automate(lab, 'quota', ids.limited);
  automate(lab, 'off', ids.idle, 'PAUSED');
  automate(lab, 'stray', 'current');
  automate(lab, 'elsewhere', '00000000-0000-7000-8000-000000000000');
  put(join(lab.home, 'thread-writer-locks', `${ids.stalled}.lock`), '');

  const { threads, warnings } = await look(lab, 'liveness', { threads: [''] });
  expect(Object.fromEntries(threads.map(({ verdict, id }) => [verdict, id]))).toEqual(ids);
  expect([threads.length, warnings.length]).toEqual([7, 2]);
  expect((await look(lab, 'liveness', { threads: [ids.stalled], idleMs: 2 * HOUR })).threads).toMatchObject([
    { verdict: 'working' },
  ]);

  await expect(look(lab, 'liveness', { nudge: true })).rejects.toMatchObject({ code: 'nudge_not_allowed' });
  put(join(lab.env.CODEXY_HOME, 'settings.toml'), 'allowNudge = true\nnudgeWaitMs = 0\n');
  const nudged = (await look(lab, 'liveness', { nudge: true })).threads.filter((row) => row.nudged);
  lab.onClose(() => Promise.all(nudged.map(({ runId }) => lab.run(['cancel', runId]))));
  expect(nudged).toMatchObject([{ id: ids.stalled }]);
  await until(() => lab.requests.some(({ prompt }) => prompt?.includes('Continue working'))).toBe(true);
});

test('a held thread is working only while a turn runs, and is never nudged', async () => {
  const release = gate();
  const lab = await openLab(
    { work: sayInParts('busy', release.opened), ask: [askToRun('true'), sayInParts(never)] },
    { approval_policy: 'on-request' },
  );
  const id = await lab.newThread('first');
  const conversation = await lab.conversation(id);
  const state = async () => [
    (await look(lab, 'liveness', { threads: [id] })).threads[0].verdict,
    (await look(lab, 'threads')).threads[0].status,
  ];
  expect(await state()).toEqual(['idle', 'ready']);
  await conversation.send('work');
  await until(state).toEqual(['working', 'working']);
  release.open();
  await until(state).toEqual(['idle', 'ready']);
  await conversation.send('ask');
  await until(state).toEqual(['blocked', 'needs-you']);

  for (const held of [true, undefined]) {
    expect(await nudgeThread(await lab.installation(), id, { held }, {})).toMatchObject({ nudged: false });
  }
});
