import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listRollouts, readRolloutHead } from '../../../src/codex/rollouts/files.ts';
import { readTail } from '../../../src/codex/rollouts/read.ts';
import { searchRollouts } from '../../../src/codex/rollouts/search.ts';
import { joinServer, stopServer } from '../../../src/codex/server.ts';
import { applyPatch, never, openLab, runCommand } from '../../support/lab.ts';
import { needPrograms } from '../../support/needs.ts';
import { SUBAGENT_CONFIG, SUBAGENT_MODELS, SUBAGENT_TURNS, spawnTree } from '../../support/subagents.ts';
import { itemsOf, readWhole, scanThread, search, textsOf } from './rollout-files.ts';

const pathOf = (lab, id) => listRollouts(lab.home).find(({ threadId }) => threadId === id).path;
const threadOf = (conversation) => conversation.state.get().thread;

async function runTurn(conversation, prompt, state = 'completed') {
  const count = threadOf(conversation).turns.length;
  await conversation.send(prompt);
  await expect.poll(() => threadOf(conversation).turns[count]?.state).toBe(state);
}

test('turns watched live agree with their followed rollout on what both record', async () => {
  const lab = await openLab({
    work: [
      async (reply) => {
        await reply.think('hm');
        reply.item({
          type: 'web_search_call',
          id: 'ws_1',
          status: 'completed',
          action: { type: 'search', query: 'q' },
        });
        runCommand('echo out; exit 2')(reply);
      },
      applyPatch('*** Add File: a.txt\n+x'),
      'line\u2028separator',
    ],
    refused: (reply) => reply.fail(400, 'No such model.'),
    hang: () => never,
  });
  const live = await lab.conversation();
  await runTurn(live, 'work');
  const reading = await readWhole(pathOf(lab, threadOf(live).id));
  await runTurn(live, '<my_tag>typed</my_tag>');
  await runTurn(live, 'refused', 'failed');
  await runTurn(live, 'hang', 'running');
  await live.interrupt();
  await expect.poll(() => threadOf(live).turns.at(-1).state).toBe('interrupted');
  await expect.poll(() => reading.readAppended().then(() => reading.thread.turns.at(-1).state)).toBe('interrupted');

  const shared = ({ id, state, error, durationMs, items }) => ({
    ...{ id, state, error, durationMs },
    items: items.filter(({ kind }) => kind !== 'context').map(({ places, call, step, ...item }) => item),
  });
  expect(reading.thread.turns.map(shared)).toEqual(threadOf(live).turns.map(shared));
  expect(reading.thread.usage).toEqual(threadOf(live).usage);
  expect(textsOf(reading, 'context').join()).not.toContain('my_tag');
});

test('a thread is read through its reverts and its fork, wherever their files are', async (context) => {
  needPrograms(context, 'zstd');
  const lab = await openLab();
  const live = await lab.conversation();
  for (const prompt of ['one', 'two']) await runTurn(live, prompt);
  const threadId = threadOf(live).id;
  const first = pathOf(lab, threadId);
  const client = await joinServer(lab.home);
  lab.onClose(() => client.close());
  const revertLast = async () => {
    const { turns } = threadOf(live);
    await client.call('thread/revert', { threadId, beforeTurnId: turns.at(-1).id });
    await expect.poll(() => threadOf(live).turns).toEqual(turns.slice(0, -1));
    expect(threadOf(live).warnings.at(-1)).toMatch(/^Another window took back the last 1 turn/);
  };
  await revertLast();
  for (const prompt of ['three', 'four']) await runTurn(live, prompt);
  await revertLast();
  await runTurn(live, 'five');
  const forkId = (await client.call('thread/fork', { threadId })).thread.id;
  await runTurn(await lab.conversation(forkId), 'six');
  await runTurn(live, 'seven');
  await client.call('thread/archive', { threadId });
  await stopServer(lab.home);

  const check = async () => {
    const reverted = await readWhole(pathOf(lab, threadId));
    expect(textsOf(reverted, 'user')).toEqual(['one', 'three', 'five', 'seven']);
    expect(reverted.thread.turns.map(({ inherited }) => inherited)).toEqual(Array(4).fill(undefined));
    const fork = await readTail(pathOf(lab, forkId), { bytes: 4000 });
    while (fork.earlier) await fork.readEarlier({ bytes: 4000 });
    expect(fork.thread).toMatchObject({ id: forkId, warnings: [] });
    expect(fork.thread.turns.map(({ finalMessage, inherited }) => [finalMessage, inherited])).toEqual([
      ['echo: one', true],
      ['echo: three', true],
      ['echo: five', true],
      ['echo: six', undefined],
    ]);
    const { own, inherited } = await scanThread(pathOf(lab, forkId));
    expect(own).toMatchObject({ turns: 1, tokens: fork.thread.turns[3].steps[0].tokens });
    expect(inherited).toMatchObject({ turns: 3, tokens: { output: 90 } });
    expect(await search(pathOf(lab, threadId), 'echo:')).toHaveLength(4);
  };
  await check();
  const base = `${lab.home}/archived_sessions/${first.split('/').at(-1)}`;
  const original = readFileSync(base, 'utf8');
  writeFileSync(base, original.replaceAll('\n', '\r\n'));
  await check();
  writeFileSync(base, original);
  execFileSync('zstd', ['-q', '--rm', base]);
  await check();
});

test('a parent names its subagents, and a forked subagent tells its own work from the replay', async () => {
  const forked = [
    (reply) => reply.call('spawn_agent', { message: 'go', task_name: 'twin', fork_turns: 'all' }, 'collaboration'),
    (reply) => reply.call('wait_agent', {}, 'collaboration'),
  ];
  const lab = await openLab({ ...SUBAGENT_TURNS, forked }, SUBAGENT_CONFIG);
  for (const kind of ['v1', 'v2']) {
    const { root, child } = await spawnTree(lab, kind);
    const parent = await readWhole(pathOf(lab, root));
    expect(
      itemsOf(parent)
        .map((item) => item.kind)
        .join(),
    ).toMatch(/^user(,subagent)+,assistant$/);
    expect(itemsOf(parent, 'subagent')[0]).toMatchObject({
      threadIds: [child],
      call: { name: expect.stringMatching(/spawn_agent$/) },
    });
    expect(readRolloutHead(pathOf(lab, child)).parentId).toBe(root);
  }
  const before = new Set(listRollouts(lab.home).map(({ path }) => path));
  await lab.codex(['exec', '--skip-git-repo-check', '-m', SUBAGENT_MODELS.v2, 'forked']);
  const { path } = listRollouts(lab.home).find(({ path }) => !before.has(path) && readRolloutHead(path).parentId);
  const { turns } = (await readWhole(path)).thread;
  expect(turns.map(({ inherited, state }) => [inherited, state])).toEqual([
    [true, 'interrupted'],
    [undefined, 'completed'],
  ]);
  expect(textsOf({ thread: { turns } }, 'user')).toEqual(['forked']);
  expect((await scanThread(path)).own).toMatchObject({ turns: 1, userMessages: 0, tokens: { output: 30 } });
  expect((await searchRollouts([{ threadId: '', path }], 'forked').next()).done).toBe(true);
});

test('a compaction, a change of model and a command that was cut short', async () => {
  const lab = await openLab({ slow: runCommand('echo started; sleep 600') });
  const threadId = await lab.newThread('one');
  await lab.codex(['exec', '--skip-git-repo-check', '-m', SUBAGENT_MODELS.v2, 'resume', threadId, 'two']);
  await lab.codex(['exec', '--skip-git-repo-check', '-m', SUBAGENT_MODELS.v1, 'resume', threadId, 'three']);
  const live = await lab.conversation(threadId);
  const client = await joinServer(lab.home);
  lab.onClose(() => client.close());
  await client.call('thread/compact/start', { threadId });
  await expect.poll(() => threadOf(live).turns[3]?.state).toBe('completed');
  await live.send('slow');
  await expect.poll(() => threadOf(live).turns[4]?.items[1]?.kind).toBe('command');
  await live.interrupt();
  const reading = await readWhole(pathOf(lab, threadId));
  await expect.poll(() => reading.readAppended().then(() => reading.thread.turns[4]?.state)).toBe('interrupted');

  const { turns } = reading.thread;
  expect(turns.slice(0, 3).map(({ model }) => model)).toEqual([
    SUBAGENT_MODELS.v1,
    SUBAGENT_MODELS.v2,
    SUBAGENT_MODELS.v1,
  ]);
  expect(turns[1].items.filter(({ role }) => role === 'system')).toHaveLength(1);
  expect(itemsOf({ thread: { turns: [turns[3]] } })).toMatchObject([
    { kind: 'compaction', summary: expect.any(String) },
  ]);
  expect(textsOf(reading, 'user')).toEqual(['one', 'two', 'three', 'slow']);
  expect(turns[2].items.filter(({ role }) => role === 'system')).toHaveLength(1);
  expect(textsOf(reading, 'assistant')).toEqual(['echo: one', 'echo: two', 'echo: three']);
  expect(await search(pathOf(lab, threadId), 'echo:')).toHaveLength(3);
  expect(itemsOf(reading, 'command')).toMatchObject([{ state: expect.stringMatching(/interrupted|failed/) }]);
});
