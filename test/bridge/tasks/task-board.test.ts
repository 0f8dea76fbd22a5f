import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { macos } from '../../../src/base/system/macos.ts';
import { readCatalog } from '../../../src/codex/catalog.ts';
import { readGoals } from '../../../src/codex/goals.ts';
import { findHolders } from '../../../src/codex/locks.ts';
import { connectServer, stopServer } from '../../../src/codex/server.ts';
import { askToRun, CODEX, gate, never, openLab, runCommand, sayInParts } from '../../support/lab.ts';
import { addManyThreads, writeThread } from '../../support/many-threads.ts';
import {
  SUBAGENT_CONFIG,
  SUBAGENT_MODELS,
  SUBAGENT_TURNS,
  spawnTree,
  spawnV1,
  spawnV2,
} from '../../support/subagents.ts';
import { openTaskBoard } from '../../support/task-board.ts';

async function openBoard(lab) {
  const installation = await lab.installation();
  const board = await openTaskBoard(lab);
  const task = (id) => board.state.get().tasks.find((each) => each.id === id);
  const becomes = (id, fields) => expect.poll(() => task(id)).toMatchObject(fields);
  const texts = async (id) => {
    const { thread } = (await board.preview(id)).get();
    return thread?.turns.flatMap(({ items }) => items.map((item) => item.text ?? item.kind));
  };
  async function otherWindow(listener?) {
    const client = await connectServer(installation, listener);
    lab.onClose(() => client.close());
    return client;
  }
  return { board, task, becomes, texts, otherWindow };
}

test('tasks are started, followed, answered, steered and stopped', async () => {
  const rest = gate();
  const lab = await openLab({
    ask: [askToRun('touch allowed'), 'it ran'],
    'ask again': askToRun('touch refused'),
    talk: sayInParts('First line\nand', rest.opened, ' more'),
    sleep: runCommand('echo > started; sleep 600', { yield_time_ms: 30_000 }),
    wait: () => never,
    fail: (reply) => reply.fail(400, 'bad request'),
    parent: spawnV1('ask'),
  });
  const { board, task, becomes, texts, otherWindow } = await openBoard(lab);
  await board.start();
  expect(board.state.get()).toMatchObject({ tasks: [], total: 0, complete: true, link: 'connected' });

  const id = await board.startTask(lab.project, 'ask');
  expect(task(id)).toMatchObject({ title: 'ask', cwd: lab.project });
  await becomes(id, { status: 'needs-you', activity: 'Asks to run touch allowed' });
  const { approval } = task(id);
  await board.answer(id, approval.id, 'once');
  expect(task(id).approval).toBeUndefined();
  await expect(board.answer(id, approval.id, 'once')).rejects.toMatchObject({ code: 'approval_gone' });
  await becomes(id, { status: 'ready', activity: undefined });
  expect(existsSync(join(lab.project, 'allowed'))).toBe(true);
  await expect.poll(() => texts(id)).toEqual(['ask', 'command', 'it ran']);

  await board.reply(id, 'ask again');
  await becomes(id, { approval: { threadId: id } });
  await board.answer(id, task(id).approval.id, 'cancel');
  await becomes(id, { status: 'ready', approval: undefined });
  expect(existsSync(join(lab.project, 'refused'))).toBe(false);

  await board.reply(id, 'talk');
  await becomes(id, { status: 'working' });
  rest.open();
  await expect.poll(() => texts(id)).toEqual(['talk', 'First line\nand more']);
  await becomes(id, { status: 'ready' });

  await board.reply(id, 'wait');
  await board.reply(id, 'sleep');
  await becomes(id, { status: 'working', activity: expect.stringMatching(/^Running echo/) });
  await expect.poll(() => existsSync(join(lab.project, 'started'))).toBe(true);
  await expect(board.moveToBin(id)).rejects.toMatchObject({ code: 'would_stop' });
  await board.stop(id);
  expect(task(id).status).toBe('ready');
  const window = await otherWindow();
  expect((await window.call('thread/backgroundTerminals/list', { threadId: id })).data).toEqual([]);

  await board.reply(id, 'fail');
  await becomes(id, { status: 'failed', activity: expect.stringContaining('bad request') });

  // A board that opens later finds the subagent's request.
  const parent = await board.startTask(lab.project, 'parent');
  const asking = ({ state }) => state.get().tasks.find(({ parentId, approval }) => parentId === parent && approval);
  await expect.poll(() => asking(board)).toMatchObject({ status: 'needs-you' });
  const later = await openBoard(lab);
  await later.board.start();
  await expect.poll(() => asking(later.board)).toBeDefined();
  await later.board.answer(asking(later.board).id, asking(later.board).approval.id, 'decline');
  await becomes(parent, { status: 'ready' });
  expect(asking(board)).toBeUndefined();

  await stopServer(lab.home);
  await expect.poll(() => board.state.get().link).toBe('offline');
  expect(task(id).status).toBe('inactive');
  await board.refresh();
  expect(board.state.get()).toMatchObject({ link: 'connected', problem: undefined, total: 3 });
});

test('a question that another window shows is left for it to answer', async () => {
  const questions = [{ id: 'q', header: 'Pick', question: 'Which one?', options: [{ label: 'a', description: 'a' }] }];
  const lab = await openLab({ plan: (reply) => reply.call('request_user_input', { questions }, 'message_user') });
  const { board, becomes, otherWindow } = await openBoard(lab);
  await board.start();
  const asked = [];
  const window = await otherWindow({ request: (request) => asked.push(request) });
  const { thread } = await window.call('thread/start', { cwd: lab.project });
  const settings = { model: 'gpt-5.5', reasoning_effort: null, developer_instructions: null };
  const input = [{ type: 'text', text: 'plan', text_elements: [] }];
  await window.call('turn/start', { threadId: thread.id, input, collaborationMode: { mode: 'plan', settings } });
  await becomes(thread.id, { status: 'needs-you', activity: 'Which one?' });
  await expect.poll(() => asked).toHaveLength(1);
  window.respond(asked[0].id, { answers: { q: { answers: ['my choice'] } } });
  await becomes(thread.id, { status: 'ready' });
  expect(lab.requests.at(-1).toolOutputs[0]).toContain('my choice');
});

test('stored, empty and held tasks are listed and tidied, and a look loads none', async () => {
  const lab = await openLab({ ...SUBAGENT_TURNS, wait: () => never }, SUBAGENT_CONFIG);
  const tree = await spawnTree(lab, 'v2');
  const seeded = addManyThreads(lab, 300);
  const { board, task, becomes, texts, otherWindow } = await openBoard(lab);
  expect(board.state.get()).toMatchObject({ total: 303, complete: false, tasks: { length: 200 } });
  const firstRow = board.state.get().tasks[0];
  await board.start();
  expect(board.state.get()).toMatchObject({ total: 303, complete: true, tasks: { length: 303 } });
  await becomes(firstRow.id, { ...firstRow, inbox: { ending: 'completed', unread: false } });
  const wholeRow = task(firstRow.id);
  await board.start();
  expect(board.state.get().tasks[0]).toBe(wholeRow);
  expect(task(tree.root)).toMatchObject({ headless: true, parentId: null, status: 'inactive' });
  expect(task(tree.grandchild)).toMatchObject({ title: 'grandchild', parentId: tree.child });

  const old = seeded.at(-1);
  await expect.poll(() => texts(old)).toEqual(['seeded task 299', 'done 299']);
  const hits = await board.search('DONE 299');
  expect(hits).toEqual([{ threadId: old, snippet: expect.stringContaining('done 299') }]);
  const { tasks } = board.state.get();
  await board.refresh();
  expect(board.state.get().tasks).toBe(tasks);
  expect(await findHolders(lab.home)).toEqual(new Map());

  await board.rename(old, ' 旧 name ');
  await board.pin(old, true);
  expect(task(old)).toMatchObject({ title: '旧 name', pinned: true });
  const window = await otherWindow();
  expect((await window.call('thread/read', { threadId: old })).thread.section.name).toBe('Pinned');
  await board.pin(old, false);
  expect(task(old).pinned).toBe(false);

  const fork = await board.fork(tree.root);
  expect(task(fork)).toMatchObject({ parentId: null, title: 'v2 tree' });
  expect(await board.details(fork)).toEqual({ missing: false, forkOf: tree.root });
  await expect.poll(async () => (await texts(fork))?.[0]).toBe('v2 tree');

  await board.moveToBin(tree.root);
  expect(board.state.get()).toMatchObject({ bin: [{ id: tree.root }], total: 301 });
  expect(task(tree.grandchild).archived).toBe(true);
  await board.restore(tree.root);
  expect(board.state.get()).toMatchObject({ bin: [], total: 304 });
  await board.archive(old);
  expect(task(old).archived).toBe(true);
  await board.unarchive(old);
  expect(task(old).archived).toBe(false);
  await board.moveToBin(old);
  await board.deleteForGood(old);
  expect(task(old)).toBeUndefined();

  for (const act of [(id) => board.pin(id, true), (id) => board.rename(id, 'x'), (id) => board.reply(id, 'hi')]) {
    const { thread } = await window.call('thread/start', { cwd: lab.project });
    await becomes(thread.id, { title: '', status: 'ready' });
    expect((await board.details(thread.id)).missing).toBe(false);
    expect(await texts(thread.id)).toEqual([]);
    await act(thread.id);
    expect(task(thread.id).pinned || task(thread.id).title).toBeTruthy();
  }

  // What other processes do shows without a refresh.
  const args = ['exec', '--skip-git-repo-check', 'resume', seeded[250], 'wait'];
  const holder = execa(CODEX, args, { cwd: lab.project, env: lab.env, extendEnv: false, input: '', reject: false });
  lab.onClose(() => holder.kill('SIGKILL'));
  await becomes(seeded[250], { status: 'held' });
  expect((await findHolders(lab.home)).get(seeded[250])).toBe(holder.pid);
  const byLsof = await findHolders(lab.home, macos);
  if (byLsof) expect(byLsof.get(seeded[250])).toBe(holder.pid);
  await expect(board.reply(seeded[250], 'hi')).rejects.toMatchObject({ code: 'thread_held' });
  await expect(board.stop(seeded[250])).rejects.toMatchObject({ code: 'thread_held' });
  holder.kill('SIGKILL');
  await becomes(seeded[250], { status: 'inactive' });
  await window.call('thread/goal/set', { threadId: tree.root, objective: 'Ship it', status: 'paused' });
  await becomes(tree.root, { goal: { objective: 'Ship it', status: 'paused' } });
  expect(readGoals(lab.home)).toMatchObject({ available: true, goals: [{ threadId: tree.root, tokensUsed: 0 }] });

  const copied = writeThread(lab.home, { at: Date.now(), cwd: lab.project, prompt: 'copied in' });
  rmSync(readCatalog(lab.home).find(({ id }) => id === seeded[5]).path);
  await board.refresh();
  expect(task(copied.id).title).toBe('copied in');
  expect((await board.details(seeded[5])).missing).toBe(true);
  expect((await board.preview(seeded[5])).get().problem).toContain('missing');
});

test('a working subagent is followed and can be stopped alone', async () => {
  const task = 'Message Type: NEW_TASK\nTask name: /root/slow\nSender: /root\nPayload:\n';
  const turns = { spawn: spawnV2('slow'), [task]: sayInParts('Half done', never) };
  const lab = await openLab(turns, { model: SUBAGENT_MODELS.v2 });
  const { board } = await openBoard(lab);
  await board.start();
  const parent = await board.startTask(lab.project, 'spawn');
  const child = () => board.state.get().tasks.find(({ parentId }) => parentId === parent);
  await expect.poll(child).toMatchObject({ title: 'slow', status: 'working', activity: expect.any(String) });
  await board.stop(child().id);
  expect(child().status).toBe('ready');
});
