import { createElement } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../../../src/base/store.ts';
import { unstyled } from '../../../src/terminal/style.ts';
import { textWidth } from '../../../src/terminal/width.ts';
import { Agents } from '../../../src/ui/agents/agents.ts';
import { AgentsPage } from '../../../src/ui/agents/agents-page.tsx';
import { ApprovalGuard } from '../../../src/ui/agents/approval-guard.ts';
import { REACTION_MS } from '../../../src/ui/kit/commands.ts';
import { Frames } from '../../../src/ui/kit/rows.tsx';
import { AllHosts } from '../../../src/ui/tasks/all-hosts.ts';
import * as exchange from '../../../src/ui/tasks/exchange-rows.ts';
import { TaskList } from '../../../src/ui/tasks/task-list.ts';
import { TEXT_ONLY } from '../../markdown/fake-drawings.ts';

const task = (id, more = {}) => ({
  id,
  title: id,
  cwd: '/p',
  updatedAt: 0,
  parentId: null,
  status: 'inactive',
  ...more,
});
const stateOf = (tasks) => new Store({ tasks, bin: [], total: tasks.length, complete: true, link: 'connected' });
const shown = (list) => list.listing.rows.map(({ branch, task }) => branch + task.id);
const asking = (command) => ({
  id: '1',
  threadId: 'a',
  subject: { kind: 'command', command, grants: [] },
  decisions: ['once', 'decline'],
});

test('a subagent that needs the user lifts its family, and a filter keeps its ancestors', () => {
  const list = new TaskList(
    stateOf([
      task('newer', { status: 'ready' }),
      task('grandchild', { parentId: 'child', status: 'needs-you' }),
      task('child', { parentId: 'root' }),
      task('sibling', { parentId: 'root' }),
      task('root'),
      task('orphan', { parentId: 'away' }),
      task('away', { archived: true }),
    ]),
  );
  expect(shown(list)).toEqual(['root', '├ child', '│ └ grandchild', '└ sibling', 'newer', 'orphan']);
  expect(list.listing.counts).toMatchObject({ all: 6, 'needs-you': 1, inactive: 4, archive: 1 });
  list.cycleFilter(1);
  expect(shown(list)).toEqual(['root', '└ child', '  └ grandchild']);
});

test('the cursor follows its thread, keeps it in a filter, and knows when it has lost it', () => {
  const [a, b] = [task('a', { status: 'working' }), task('b', { status: 'working' })];
  const state = stateOf([a, b]);
  const list = new TaskList(state);
  list.show({ filter: 'working' });
  const { listing } = list;
  list.moveTo(1);
  expect(list.listing).toBe(listing);

  state.patch({ tasks: [b, a] });
  expect([list.index, list.current.task.id]).toEqual([0, 'b']);
  state.patch({ tasks: [{ ...b, status: 'ready' }, a] });
  expect([list.current.task.id, list.displaced]).toEqual(['b', false]);
  state.patch({ tasks: [a] });
  expect([list.current.task.id, list.displaced]).toEqual(['a', true]);
});

test('an approval is answerable only after it has stayed on screen unchanged', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const guard = new ApprovalGuard();
  guard.shown(asking('ls'));
  expect(guard.verdict(asking('ls'))).toBe('too-soon');
  vi.advanceTimersByTime(REACTION_MS);
  expect([guard.verdict(asking('ls')), guard.verdict(asking('rm'))]).toEqual(['ready', 'not-shown']);
  guard.shown(asking('rm'));
  expect([guard.verdict(asking('ls')), guard.verdict(asking('rm'))]).toEqual(['not-shown', 'too-soon']);
});

test('at any size the page fills the window, holds the cursor, and offers only an approval that it shows whole', () => {
  const text = `漢字 \x1b[2J${'long '.repeat(50)}`;
  const tasks = Array.from({ length: 20_000 }, (_, n) =>
    task(`t${n}`, {
      title: `${n} ${text}`,
      cwd: `/${text}`,
      activity: n % 2 ? text : undefined,
      approval: asking(`${'line\n'.repeat(n % 40)}the-end`),
    }),
  );
  const looked = new Set();
  const call = async (_, { threadId }) => looked.add(threadId) && { missing: false };
  const { get, subscribe } = stateOf(tasks);
  const page = new Agents(new AllHosts({ missing: {} }, { get, subscribe, call }, [], {}), {
    env: {},
    host: { missing: {} },
    reading: {},
    drawings: { ...TEXT_ONLY, progress: new Store(0) },
  });
  page.visit = { canGoBack: false };
  page.state.patch({ exchange });
  const frames = new Frames();
  onTestFinished(() => frames.close());
  for (const [columns, height] of [
    [60, 15],
    [80, 24],
    [110, 15],
    [220, 60],
  ]) {
    for (const index of [0, 3, 39, 10_010, 19_999, 4]) {
      page.list.moveTo(index);
      const rows = frames.draw(createElement(AgentsPage, { page }), { columns, rows: height });
      const approval = page.approvals.verdict(page.task.approval) !== 'not-shown';
      const screen = unstyled(rows.join('\n'));
      expect(rows).toHaveLength(height);
      expect(rows.filter((row) => textWidth(row) > columns)).toEqual([]);
      expect(screen).toContain(`› ○ ${index} 漢字 long`);
      expect(screen).toMatch(approval ? /the-end[^]*2 No, and let/ : /Too long to show here/);
    }
  }
  page.pause();
  expect(looked.size).toBeLessThan(500);
});
