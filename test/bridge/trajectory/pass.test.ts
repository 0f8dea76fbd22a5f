import { execFileSync } from 'node:child_process';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { when } from '../../../src/base/store.ts';
import { searchPass, surveyPass } from '../../../src/bridge/trajectory/pass.ts';
import { openTrajectory } from '../../../src/bridge/trajectory/source.ts';
import { findIn } from '../../../src/trajectory/filter.ts';
import { findingsOf } from '../../../src/trajectory/findings.ts';
import { surveyOf } from '../../../src/trajectory/survey.ts';
import { changeParts } from '../../../src/trajectory/turn-files.ts';
import { writeBigRollout } from '../../support/big-rollout.ts';
import { applyPatch, openLab, runCommand } from '../../support/lab.ts';
import { writeThread } from '../../support/many-threads.ts';
import { needPrograms } from '../../support/needs.ts';
import { openCheckpointLab } from '../checkpoints/checkpoint-lab.ts';

const run = (call_id, cmd, code, text) => [
  ['response_item', { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }), call_id }],
  [
    'response_item',
    {
      type: 'function_call_output',
      call_id,
      output: `Wall time: 1.0 seconds\nProcess exited with code ${code}\nOutput:\n${text}`,
    },
  ],
];

async function finished(pass) {
  await when(pass.state, ({ progress }) => progress === 1);
  pass.close();
  return pass.state.get();
}

test('a search and a survey cover what is not loaded, and a hit opens among its neighbours', async () => {
  const lab = await openLab({});
  const { path, turns } = writeBigRollout(lab.home, { cwd: '/p', bytes: 6_000_000 });
  const lines = [
    ['event_msg', { type: 'task_started', turn_id: 'last' }],
    ...run('a', 'npm test', 1, '\x1b[31mError: no sum\x1b[0m'),
    ...run('b', 'npm test', 0, 'ok'),
    ...run('c', 'make', 2, 'Error: no rule'),
    ...run('d', 'cat log', 0, `${'x'.repeat(1_200_000)} needle`),
    ['event_msg', { type: 'task_complete', turn_id: 'last' }],
  ];
  appendFileSync(path, lines.map(([type, payload]) => `${JSON.stringify({ type, payload })}\n`).join(''));
  const source = await openTrajectory(await lab.installation(), path);
  lab.onClose(() => source.close());
  const search = (filter) => finished(searchPass(source, filter));
  const summaries = async (filter) => (await search(filter)).hits.map(({ summary }) => summary);

  expect((await search({ query: 'needle' })).hits).toMatchObject([
    { summary: 'cat log', excerpt: `…${'x'.repeat(15)} needle` },
  ]);
  expect(await summaries({ query: 'failed' })).toEqual(['npm test', 'make']);
  expect(await summaries({ query: 'exit 2', kind: 'tool', failed: true })).toEqual(['make']);
  const inOutput = await search({ query: 'forty-two' });
  expect(inOutput.total).toBe(turns);
  const { progress, problem, ...survey } = await finished(surveyPass(source));
  expect(findingsOf(survey)[0].findings).toMatchObject([
    { lead: 'no later pass', text: 'make', detail: 'exit 2 · Error: no rule' },
    { lead: 'passed later', text: 'npm test', passed: { id: 'b' } },
  ]);

  const id = await source.show((await search({ query: 'prompt 0' })).hits[0]);
  expect(source.record(id).summary).toBe('prompt 0');
  expect(source.state.get()).toMatchObject({ hasEarlier: false, hasLater: true, thread: { title: 'prompt 0' } });
  const seen = new Set();
  for (let more = true; more; await source.loadLater()) {
    for (const { id } of source.state.get().sections) seen.add(id);
    more = source.state.get().hasLater;
  }
  expect(Array.from({ length: turns }, (_, at) => `turn-${at + 1}`).filter((id) => !seen.has(id))).toEqual([]);

  const stop = new AbortController();
  const unsubscribe = source.state.subscribe(() => source.state.get().loading === 0 && stop.abort());
  await expect(source.loadAll(stop.signal, true)).rejects.toThrow('aborted');
  unsubscribe();
  expect(source.state.get()).toMatchObject({ hasEarlier: true, loading: undefined });

  await source.loadAll(undefined, true);
  const { sections } = source.state.get();
  expect(surveyOf(sections)).toEqual(survey);
  expect(findIn(sections, { query: 'forty-two' }).hits).toEqual(inOutput.hits);
});

test('a turn shows its checkpoint’s diff, and only a patch is said to have touched a file', async () => {
  const edit = [applyPatch('*** Add File: new.txt\n+one'), runCommand('echo two >> a.txt'), 'done'];
  const { lab, openTask } = await openCheckpointLab({ 'a.txt': 'a\n' }, { edit });
  const task = await openTask();
  const { id } = await task.turn('edit');
  const feed = await (await lab.host()).watch('trajectory', { thread: task.thread });
  lab.onClose(() => feed.close());
  await when(feed, ({ sections }) => sections.at(-1)?.state === 'completed');
  const { sections } = feed.get();
  const parts = changeParts(await feed.call('readTurnChanges', { sectionId: id }), sections.at(-1));
  expect(parts.map(({ title, text }) => [title, text])).toEqual([
    ['Files', 'a.txt  modified +1 -0 · no patch names it\nnew.txt  added +1 -0 · 1 patch call'],
    ['a.txt', '@@ -1 +1,2 @@\n a\n+two\n'],
    ['new.txt', '@@ -0,0 +1 @@\n+one\n'],
  ]);
  expect(['new.txt', 'a.txt', 'ew.txt'].map((file) => findIn(sections, { file }).total)).toEqual([1, 0, 0]);
});

test('a hit opens in the compressed history of a fork, and in the compressed file itself', async (context) => {
  needPrograms(context, 'zstd');
  const lab = await openLab({});
  const parent = writeBigRollout(lab.home, { cwd: '/p', bytes: 3_000_000 });
  const fork = writeThread(lab.home, { at: Date.now(), cwd: '/p', prompt: '' });
  const history_base = { thread_id: parent.id, end_byte_offset: statSync(parent.path).size };
  writeFileSync(fork.path, `${JSON.stringify({ type: 'session_meta', payload: { id: fork.id, history_base } })}\n`);
  execFileSync('zstd', ['-q', '--rm', parent.path]);
  for (const path of [fork.path, `${parent.path}.zst`]) {
    const source = await openTrajectory(await lab.installation(), path);
    lab.onClose(() => source.close());
    const { hits } = await finished(searchPass(source, { query: 'answer 17' }));
    expect(hits).toMatchObject([{ turn: 18 }]);
    expect(source.record(await source.show(hits[0])).summary).toBe('answer 17');
  }
});
