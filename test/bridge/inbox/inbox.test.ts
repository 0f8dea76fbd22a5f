import { expect, test } from 'vitest';
import { listWorktrees, writeWorktree } from '../../../src/bridge/worktrees/records.ts';
import { stopServer } from '../../../src/codex/server.ts';
import { askToRun } from '../../support/lab.ts';
import { openAgents } from '../../ui/agents/open-agents.ts';
import { COMMIT_ALL, LINES, openCheckpointLab } from '../checkpoints/checkpoint-lab.ts';

const F3 = '\x1bOR';

async function openInboxLab(turns = {}) {
  const opened = await openCheckpointLab({ 'a.txt': LINES() }, turns);
  const { lab, shell } = opened;
  await shell(COMMIT_ALL);
  const host = await lab.host();
  const listed = async (id, input = {}) => (await host.call('threads', input)).threads.find((each) => each.id === id);
  async function openBoard() {
    const board = await host.watch('tasks');
    lab.onClose(() => board.close());
    await board.call('refreshTasks');
    const start = async (text, cwd = lab.project) => {
      const input = { text, settings: { cwd } };
      const { threadId, askTrust } = await board.call('startTask', input);
      return threadId ?? (await board.call('startTask', { ...input, trusted: askTrust })).threadId;
    };
    const becomes = (id, inbox) =>
      expect.poll(() => board.get().tasks.find((task) => task.id === id)?.inbox).toMatchObject(inbox);
    return { board, start, becomes };
  }
  return { ...opened, host, listed, openBoard };
}

test('tasks have their size, and overlap until they are landed, committed or rewound', async () => {
  const { lab, shell, host, listed, openBoard } = await openInboxLab();
  const { board, start, becomes } = await openBoard();
  const { cwd, worktree } = await host.call('createWorktree', { cwd: lab.project });
  const apart = await start('$ echo apart >> a.txt', cwd);
  const here = await start('$ echo here >> a.txt');
  await becomes(apart, { repository: lab.project, worktree, overlaps: [here], unread: true });
  await becomes(here, { unread: true });
  await board.call('replyToTask', { threadId: here, text: '$ echo new > b.txt' });
  await becomes(here, { changes: { files: 2, added: 2, removed: 0 }, overlaps: [apart], unread: true });
  expect(await listed(apart, { cwd: lab.project })).toMatchObject({ worktree, overlaps: [here], unread: true });
  expect(await listed(here, { cwd })).toBeUndefined();

  await host.call('rewind', { thread: here, turn: 2, only: 'files', yes: true });
  await becomes(here, { changes: { files: 1, added: 1, removed: 0 } });

  const installation = await lab.installation();
  const [record] = listWorktrees(installation);
  writeWorktree(installation, { ...record, landedAt: Date.now() });
  await becomes(here, { overlaps: [] });
  writeWorktree(installation, record);
  await becomes(here, { overlaps: [apart] });
  await shell('GIT_COMMITTER_DATE="$(($(date +%s) + 2)) +0000" git commit -qam second; echo later >> a.txt');
  await becomes(apart, { overlaps: [], isUnlanded: true });
  expect(await listed(here)).toMatchObject({ changes: { files: 1 }, overlaps: [], worktree: null });
});

test('an end is unread until it is opened, and the chat leads to what waits', async () => {
  const { lab, listed, openBoard } = await openInboxLab({
    doomed: (reply) => reply.fail(400, 'bad request'),
    ask: askToRun('touch asked'),
  });
  await lab.newThread('from before');
  const { board, start, becomes } = await openBoard();
  const [failed, done] = [await start('doomed'), await start('fine')];
  await becomes(failed, { ending: 'failed', unread: true });
  await becomes(done, { ending: 'completed', unread: true });
  board.close();
  await stopServer(lab.home);

  const page = openAgents(lab);
  await page.until(/2 unread/);
  expect(page.list()).toMatch(/Failed 1[^]*doomed unread[^]*bad request[^]*To review 1[^]*fine unread[^]*Inactive 1/);
  await page.press('n', 'New task in');
  page.submit('ask');
  await page.until('Needs you 1');
  await page.press('c', '3 tasks waiting (F3)');
  await page.press(F3, /touch asked[^]*2 tasks waiting/);

  const other = lab.open(['resume', failed]);
  await other.until('bad request');
  await page.until('1 task waiting');
  expect([(await listed(failed)).unread, (await listed(done)).unread]).toEqual([false, true]);
});
