import { expect, test } from 'vitest';
import { recordData } from '../../src/trajectory/data.ts';
import { findIn } from '../../src/trajectory/filter.ts';
import { findingsOf } from '../../src/trajectory/findings.ts';
import { countRecords } from '../../src/trajectory/ledger.ts';
import { project } from '../../src/trajectory/project.ts';
import { leapFrom, surveyOf } from '../../src/trajectory/survey.ts';

const run = (id, command, exitCode, output, more = {}) => ({
  id,
  kind: 'command',
  command,
  exitCode,
  output,
  state: exitCode ? 'failed' : 'completed',
  ...more,
});
const input = (tokens) => ({ tokens: { input: tokens, total: tokens } });
const sections = project({
  turns: [
    {
      id: 'one',
      state: 'completed',
      steps: [input(1000), input(9000)],
      items: [
        {
          id: 'cell',
          kind: 'tool',
          name: 'exec',
          input: 'await go()',
          output: '',
          state: 'completed',
          step: 0,
          startedAt: 5,
        },
        run('a', 'pytest a.py', 1, 'E   assert 1 == 2', { parentId: 'cell' }),
        run('b', 'rg nothing', 1, '', { parentId: 'cell' }),
        run('c', 'pytest a.py', 1, 'E   assert 1 == 2'),
        run('d', 'pytest', 0, '\x1b[32m3\x1b[0m passed'),
        run('e', 'pytest', 0, '4 passed'),
      ],
    },
    {
      id: 'two',
      state: 'failed',
      error: 'Quota exceeded',
      items: [{ id: 'f', kind: 'user', text: 'go', images: [], state: 'completed' }],
    },
  ],
});

test('the summary leads with what failed, and takes neither an empty search for a failure nor another output for a repeat', () => {
  const groups = findingsOf(surveyOf(sections));
  expect(
    groups.map(({ title, findings }) => [title, ...findings.map(({ lead, link }) => `${lead} ${link.id}`)]),
  ).toEqual([
    ['What failed', 'turn failed f', 'passed later c'],
    ['Repeated with the same result', '2 times c'],
    ['Context', '+8.0k tokens cell'],
  ]);
});

test.each([
  [{ failed: true }, ['a', 'c', 'f']],
  [{ query: '3 passed' }, ['d']],
  [{ query: 'turn 2' }, ['f']],
  [{ query: 'quota' }, ['f']],
  [{ query: 'exit 0', kind: 'tool' }, ['d', 'e']],
])('%j finds %j', (filter, ids) => {
  expect(findIn(sections, filter).hits.map(({ id }) => id)).toEqual(ids);
});

test('a cell says what it did, while its JSON keeps the code, and a range counts records', () => {
  expect(sections[0].records[0].summary).toBe('2 calls: pytest a.py · rg nothing');
  expect(recordData(sections[0])[0].summary).toBe('await go()');
  expect(countRecords(sections, { range: [0, 10] })).toBe(1);
});

test('what is unfinished is listed and found by that word, and is no failure', () => {
  const items = [run('a', 'serve', undefined, '', { state: 'interrupted', yielded: true })];
  const turns = [
    { id: 'one', state: 'completed', items },
    { id: 'two', state: 'running', items: [run('b', 'ls', 0, '')] },
  ];
  const left = project({ turns }, false);
  expect(findingsOf(surveyOf(left))).toMatchObject([
    { title: 'Unfinished', findings: [{ lead: 'no turn end' }, { lead: 'left running', text: 'serve' }] },
  ]);
  const totals = [{ query: 'unfinished' }, { query: 'interrupted' }, { failed: true }];
  expect(totals.map((filter) => findIn(left, filter).total)).toEqual([2, 0, 0]);
});

test('a hit has an excerpt only where its row does not show the match', () => {
  const excerpts = (query) => findIn(sections, { query }).hits.map(({ excerpt }) => excerpt);
  expect(['3 passed', 'rg nothing'].map(excerpts)).toEqual([['3 passed'], [undefined, undefined]]);
});

test('leaps reach both ends of a thread', () => {
  const overview = Array.from({ length: 100 }, (_, at) => ({ link: { turn: at * 10 + 1 } }));
  const leap = (turn, direction) => leapFrom(overview, turn, direction)?.turn;
  expect([leap(1, 1), leap(71, -1), leap(5, -1), leap(985, 1), leap(991, 1)]).toEqual([71, 1, 1, 991, undefined]);
});
