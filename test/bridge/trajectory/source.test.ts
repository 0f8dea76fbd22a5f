import { appendFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openTrajectory } from '../../../src/bridge/trajectory/source.ts';
import { readTail } from '../../../src/codex/rollouts/read.ts';
import { joinServer } from '../../../src/codex/server.ts';
import { edgesOf } from '../../../src/trajectory/graph.ts';
import { Projector, project } from '../../../src/trajectory/project.ts';
import { writeBigRollout } from '../../support/big-rollout.ts';
import { CODE_MODE_CONFIG, CODE_MODE_PROMPT, CODE_MODE_TURNS, writeCodeModeProject } from '../../support/code-mode.ts';
import { gate, openLab, sayInParts } from '../../support/lab.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';

const WAIT = { timeout: 20_000 };
const recordsOf = (source) => source.state.get().sections.flatMap(({ records }) => records);
const promptsOf = (source) => recordsOf(source).flatMap(({ kind, summary }) => (kind === 'user' ? [summary] : []));

async function open(lab, reference) {
  const source = await openTrajectory(await lab.installation(), reference);
  lab.onClose(() => source.close());
  return source;
}

test('an empty task fills in, agrees with its replay, and is followed across a revert', async () => {
  const held = gate();
  const lab = await openLab({ ...CODE_MODE_TURNS, slow: sayInParts('a', held.opened, 'b') }, CODE_MODE_CONFIG);
  writeCodeModeProject(lab);
  const chat = await lab.conversation();
  const threadId = chat.state.get().thread.id;
  const source = await open(lab, threadId);
  expect(source.state.get()).toMatchObject({ live: true, thread: { id: threadId } });
  expect(promptsOf(source)).toEqual([]);

  await chat.send(CODE_MODE_PROMPT);
  await expect.poll(() => source.state.get().sections[0]?.state, WAIT).toBe('completed');
  await expect.poll(() => chat.state.get().thread.turns[0]?.state, WAIT).toBe('completed');
  const { sections } = source.state.get();
  expect(sections[0]).toEqual((await open(lab, threadId)).state.get().sections[0]);
  const common = ({ id, state, item }) => [id, state, item.text ?? item.command ?? item.changes, item.exitCode];
  const shared = (records) =>
    Object.fromEntries(
      records
        .filter(({ item }) => ['user', 'assistant', 'reasoning', 'command', 'patch'].includes(item.kind))
        .map((record) => [record.id, common(record)]),
    );
  expect(shared(sections[0].records)).toEqual(shared(project(chat.state.get().thread)[0].records));
  const nested = recordsOf(source).filter(({ kind }) => kind === 'nested-tool');
  expect(nested.map(({ state }) => state).sort()).toEqual([...Array(4).fill('completed'), 'failed']);
  expect(new Set(edgesOf(sections).map(({ kind }) => kind)).size).toBe(5);
  const child = await source.openThread(recordsOf(source).find(({ threadIds }) => threadIds).threadIds[0]);
  child.close();
  expect(child.state.get().thread).toMatchObject({ parentId: threadId, name: 'math' });

  await chat.send('slow');
  await expect.poll(() => promptsOf(source), WAIT).toContain('slow');
  expect(source.state.get().sections[1]).toMatchObject({ number: 2, state: 'running', durationMs: undefined });
  held.open();
  await expect.poll(() => source.state.get().sections[1].state, WAIT).toBe('completed');
  const client = await joinServer(lab.home);
  lab.onClose(() => client.close());
  await client.call('thread/revert', { threadId, beforeTurnId: source.state.get().sections[1].id });
  await chat.send('instead');
  await expect.poll(() => promptsOf(source), WAIT).toEqual([CODE_MODE_PROMPT, 'instead']);
  await expect.poll(() => source.state.get().summary?.turns, WAIT).toBe(2);
});

test('paging keeps ids, identity and whole-thread numbers, and a dead turn is not live', async () => {
  const lab = await openLab();
  const { path, turns } = writeBigRollout(lab.home, { cwd: lab.project, bytes: 5e6, hugeLineBytes: 2e6 });
  const call = { type: 'function_call', name: 'exec_command', arguments: '{"cmd":"sleep 9"}', call_id: 'last' };
  const lines = [
    { type: 'event_msg', payload: { type: 'task_started' } },
    { type: 'response_item', payload: call },
  ];
  appendFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const source = await open(lab, path);
  expect(source.state.get()).toMatchObject({ hasEarlier: true, live: false });
  await expect.poll(() => source.state.get().summary?.turns, WAIT).toBe(turns + 2);
  const { sections } = source.state.get();
  expect(sections.at(-1)).toMatchObject({ number: turns + 2, unfinished: true, records: [{ state: 'interrupted' }] });
  expect(await source.raw('last')).toBe(JSON.stringify(lines[1]));

  const ids = recordsOf(source).map(({ id }) => id);
  expect(await source.find('call-1')).toBe('call-1');
  await source.loadAll();
  const all = source.state.get().sections;
  expect(
    recordsOf(source)
      .slice(-ids.length)
      .map(({ id }) => id),
  ).toEqual(ids);
  expect(all.slice(-sections.length).map(({ id, number }) => [id, number])).toEqual(
    sections.map(({ id, number }) => [id, number]),
  );
  expect(all.at(-2)).toBe(sections.at(-2));
  const huge = recordsOf(source).find(({ item }) => item.clipped);
  expect((await source.whole(huge.id)).item.output.length).toBeGreaterThanOrEqual(2e6);
});

test("a retry is marked from Codex's log", async () => {
  let tries = 0;
  const lab = await openLab({ flaky: (reply) => (tries++ === 0 ? reply.drop() : reply.say('at last')) });
  const chat = await lab.conversation();
  await chat.send('flaky');
  const source = await open(lab, chat.state.get().thread.id);
  await expect.poll(() => source.state.get().sections[0]?.retries, WAIT).toBe(1);
  expect(recordsOf(source).filter(({ retried }) => retried)).toMatchObject([{ summary: 'at last' }]);
});

test('small pages of a public rollout give what one read gives, with no id twice', async (context) => {
  needCorpus(context);
  for (const name of readdirSync(corpusPath('rollouts')).filter((each) => each.endsWith('.jsonl'))) {
    const path = corpusPath('rollouts', name);
    const [paged, projector] = [await readTail(path, { bytes: 9000 }), new Projector()];
    while (paged.earlier) {
      await paged.readEarlier({ bytes: 9000 });
      const sections = projector.sections(paged.thread, {});
      for (const all of [sections, sections.flatMap(({ records }) => records)]) {
        expect(new Set(all.map(({ id }) => id)).size, name).toBe(all.length);
      }
    }
    expect(paged.thread, name).toEqual((await readTail(path, { bytes: 1e9 })).thread);
  }
});
