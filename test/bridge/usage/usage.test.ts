import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openHost } from '../../../src/bridge/dispatch.ts';
import { usage as operation } from '../../../src/bridge/operations/usage.ts';
import { identityOf } from '../../../src/bridge/trajectory/subject.ts';
import { usageIndexPath } from '../../../src/bridge/usage/usage-index.ts';
import { worktreeFolder } from '../../../src/bridge/worktrees/records.ts';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { findInstallation } from '../../../src/codex/installation.ts';
import { isCompressed, listEveryRollout, readRolloutHead } from '../../../src/codex/rollouts/files.ts';
import { fork, revert } from '../../../src/codex/rpc/thread-actions.ts';
import { withEngine } from '../../../src/codex/server.ts';
import { header, line, readWhole, said, scratchHome } from '../../codex/rollouts/rollout-files.ts';
import { openLab } from '../../support/lab.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';
import { childrenOf, SUBAGENT_MODELS, spawnV1, spawnV2 } from '../../support/subagents.ts';

async function openHome() {
  const { home, put } = scratchHome();
  mkdirSync(home);
  const root = dirname(home);
  const installation = await findInstallation({ HOME: root, CODEX_HOME: home });
  const usage = (input = {}, caller = {}) => openHost(installation).call('usage', input, caller);
  const totals = async (by, more = {}) =>
    Object.fromEntries((await usage({ by, ...more })).rows.map(({ key, totalTokens }) => [key, totalTokens]));
  return { home, root, put, installation, usage, totals };
}

const tokens = (total) => ({ input_tokens: total - 1, output_tokens: 1, total_tokens: total });
function counted(total, last = total, at = new Date(2026, 0, 2, 12)) {
  const info = { total_token_usage: tokens(total), last_token_usage: tokens(last) };
  return `${JSON.stringify({ timestamp: at, type: 'event_msg', payload: { type: 'token_count', info } })}\n`;
}
const corpus = (name) => readFileSync(corpusPath('rollouts', name));

test('it agrees with the counts of the public rollouts', async (context) => {
  needCorpus(context);
  const { put, usage, totals } = await openHome();
  const files = Object.entries(JSON.parse(corpus('expected.json').toString()).files);
  const wanted = {};
  for (const [name, { id, finalTotalTokens, ownOnly }] of files) {
    put(id, corpus(name));
    if (finalTotalTokens) wanted[id] = ownOnly?.tokens ?? finalTotalTokens;
  }
  expect(await totals('thread')).toEqual(wanted);
  const sum = (figures) => Object.values(figures).reduce((sum, one) => sum + one, 0);
  for (const by of ['project', 'day', 'model']) expect(sum(await totals(by))).toBe(sum(wanted));
  const { total, warnings } = await usage();
  expect([total.inputTokens + total.outputTokens, warnings]).toEqual([sum(wanted), []]);
});

test('a forked subagent has its own name, prompt, tokens and limits', async (context) => {
  needCorpus(context);
  const { home, put, usage } = await openHome();
  const id = '019e03b2-11a2-7320-9098-5d831813e66c';
  const lines = corpus('13-v0.128-forked-subagent.jsonl').toString().split('\n');
  lines.splice(7, 0, line('event_msg', { type: 'thread_name_updated', thread_name: 'The parent' }));
  const path = put(id, lines.join('\n'));
  expect(readCatalog(home)).toMatchObject([{ id, agentName: 'Confucius', preview: expect.stringMatching(/^Count /) }]);
  const reading = await readWhole(path);
  expect(reading.thread.name).toBeUndefined();
  expect(identityOf({ home, path, isFile: true }, reading)).toMatchObject({ id, name: 'Confucius' });
  const report = await usage({ by: 'thread' });
  expect(report.rows).toMatchObject([{ key: id, label: 'Confucius', totalTokens: 26_821, cachedInputTokens: 19_200 }]);
  expect(report.limits).toMatchObject([{ usedPercent: 3, recordedAt: '2026-05-07T18:27:55.157Z' }, {}]);
  expect(operation.text(report)).toMatch(/26,821 .* █{16} {2}019e03b2\S+ Confucius\n.*\nLimit: 97% left.*reset since/);
});

test('forks, reverts, archives and compression of the real engine count each request once', async () => {
  const lab = await openLab();
  const threadId = await lab.newThread('one');
  const goOn = (id, prompt) => lab.codex(['exec', '--skip-git-repo-check', 'resume', id, prompt]);
  await goOn(threadId, 'two');
  const [forkId, idleId] = await withEngine(await lab.installation(), async (client) => {
    const ids = [await fork(client, { threadId }), await fork(client, { threadId })];
    await client.call('thread/resume', { threadId, excludeTurns: true });
    const [last] = (await client.call('thread/turns/list', { threadId })).data;
    await revert({ client, threadId }, last.id);
    await client.call('thread/archive', { threadId: ids[1] });
    return ids;
  });
  await Promise.all([goOn(threadId, 'three'), goOn(forkId, 'four')]);
  const report = await lab.json(['usage', '--by', 'thread']);
  // Each answer of the scripted model has 30 tokens.
  const outputs = Object.fromEntries(report.rows.map(({ key, outputTokens }) => [key, outputTokens]));
  expect([outputs, idleId in outputs]).toEqual([{ [threadId]: 90, [forkId]: 30 }, false]);

  const paths = () => [...listEveryRollout(lab.home).values()].map(({ path }) => path);
  for (const path of paths()) utimesSync(path, 1e9, 1e9);
  await withEngine(await lab.installation(), async (client) => {
    await client.call('rollout/compress', undefined);
    await expect.poll(() => paths().some(isCompressed)).toBe(true);
  });
  expect((await lab.json(['usage', '--by', 'thread'])).rows).toEqual(report.rows);
});

test.for([
  ['v1', 'multi_agent_v1', { fork_context: true }],
  ['v2', 'collaboration', { task_name: 'helper', fork_turns: 'all' }],
])('a real %s subagent that is forked has only its own tokens and title', async ([kind, tools, how]) => {
  const spawn = (reply) => reply.call('spawn_agent', { message: 'help', ...how }, tools);
  const lab = await openLab({ lead: [spawn, (kind === 'v1' ? spawnV1('') : spawnV2(''))[1]] });
  const exec = (...args) =>
    lab.codex(['exec', '--json', '--skip-git-repo-check', '-m', SUBAGENT_MODELS[kind], ...args]);
  const root = JSON.parse((await exec('first')).stdout.split('\n')[0]).thread_id;
  await exec('resume', root, 'lead');
  const [child] = childrenOf(lab, root);
  const { rows, total } = await lab.json(['usage', '--by', 'thread']);
  expect(rows).toMatchObject([
    { key: root, label: 'first' },
    { key: child, outputTokens: 30, label: expect.not.stringMatching(/first|lead/) },
  ]);
  expect(total.outputTokens).toBe(30 * lab.requests.length);
  expect(readRolloutHead(listEveryRollout(lab.home).get(child).path).preview ?? 'help').toBe('help');
});

test('a total that is repeated, inherited, restarted or made up adds nothing', async () => {
  const { put, usage, totals } = await openHome();
  const info = { total_token_usage: { input_tokens: 0, output_tokens: 0, total_tokens: 9000 } };
  const full = line('event_msg', { type: 'token_count', info });
  const parent = header('a') + counted(100) + counted(100) + counted(250, 150) + counted(40) + full + counted(9007, 7);
  put('a', `\uFEFF${parent.replaceAll('\n', '\r\n\r\n')}`);
  put('a', parent, 'archived_sessions');
  const base = { forked_from_id: 'a', history_base: { thread_id: 'a' } };
  put('b', header('b', base) + counted(100) + said('hi') + counted(130, 30));
  put('c', header('c', { forked_from_id: 'd' }) + counted(10) + counted(15, 5));
  expect(await totals('thread')).toEqual({ a: 297, b: 30, c: 15 });
  expect((await usage()).warnings).toEqual([expect.stringContaining('c may include tokens of its parent d')]);
  put('d', header('d') + counted(10), 'archived_sessions');
  expect(await totals('thread')).toEqual({ a: 297, b: 30, c: 5, d: 10 });
  expect(await usage({ by: 'thread', limit: 1 })).toMatchObject({ omitted: 3, total: { totalTokens: 342 } });
});

test('days are local, and worktrees belong to their repository, also once they are removed', async () => {
  const { root, put, installation, usage, totals } = await openHome();
  const [repository, tree] = [join(root, 'shop'), join(root, 'tree')];
  for (const folder of [join(repository, '.git/worktrees/t'), tree]) mkdirSync(folder, { recursive: true });
  for (const folder of ['.git', '.git/worktrees/t']) writeFileSync(join(repository, folder, 'HEAD'), '');
  writeFileSync(join(repository, '.git/worktrees/t/commondir'), '../..');
  writeFileSync(join(tree, '.git'), `gitdir: ${repository}/.git/worktrees/t`);
  const model = (model) => line('turn_context', { model });
  const [before, after] = [new Date(2026, 0, 2, 23, 59), new Date(2026, 0, 3, 0, 1)];
  put('a', header('a', { cwd: tree }) + model('x') + counted(10, 10, before) + model('y') + counted(30, 20, after));
  put('b', header('b', { cwd: worktreeFolder(installation, 'task/shop/src') }) + counted(5));
  expect(await totals('project')).toEqual({ [repository]: 35 });
  expect(await totals('model')).toEqual({ x: 10, y: 20, unknown: 5 });
  expect(await totals('day')).toEqual({ '2026-01-02': 15, '2026-01-03': 20 });
  expect(await totals('model', { since: '2026-01-03' })).toEqual({ y: 20 });
  for (const since of ['2026-02-30', 'soon', '0d']) await expect(usage({ since })).rejects.toThrow('is not a date');
});

test('the index follows a rollout that grows, is rewritten or goes, and survives damage', async () => {
  const { put, installation, usage, totals } = await openHome();
  const index = usageIndexPath(installation);
  const next = counted(300, 200);
  const path = put('a', header('a') + counted(100) + next.slice(0, 90));
  await expect(usage({}, { signal: AbortSignal.abort() })).rejects.toThrow();
  expect(existsSync(index)).toBe(false);
  expect(await totals('thread')).toEqual({ a: 100 });
  appendFileSync(path, next.slice(90));
  expect(await Promise.all([totals('thread'), totals('thread')])).toEqual([{ a: 300 }, { a: 300 }]);
  put('a', header('a') + counted(700) + counted(800, 100) + counted(900, 100));
  expect(await totals('thread')).toEqual({ a: 900 });
  for (const damaged of [readFileSync(index, 'utf8').replaceAll('900', '901'), '{"formatVersion":1}', '{']) {
    writeFileSync(index, damaged);
    expect(await totals('thread')).toEqual({ a: 900 });
  }
  rmSync(path);
  expect(operation.text(await usage())).toBe('No tokens are recorded');
});
