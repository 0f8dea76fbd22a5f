import { expect, test } from 'vitest';
import { formatDuration } from '../../src/trajectory/format.ts';
import { edgesOf, graph, replayDelay } from '../../src/trajectory/graph.ts';
import { inspect } from '../../src/trajectory/inspect.ts';
import { ledgerRows } from '../../src/trajectory/ledger.ts';
import { Projector, project } from '../../src/trajectory/project.ts';
import { tokenBuckets } from '../../src/trajectory/stats.ts';
import { surveyOf } from '../../src/trajectory/survey.ts';
import { panned, timeline, zoomed } from '../../src/trajectory/timeline.ts';

const item = (id, kind, startedAt, completedAt, more) => ({
  id,
  kind,
  state: 'completed',
  startedAt,
  completedAt,
  ...more,
});
const tokens = { input: 100, cachedInput: 60, output: 50, reasoning: 0, total: 150 };
const turn = {
  id: 'turn',
  state: 'running',
  startedAt: 1000,
  timeToFirstTokenMs: 100,
  steps: [{ tokens }, { tokens }, {}],
  items: [
    item('ask', 'user', undefined, 1000, { text: 'go', images: [] }),
    item('say', 'assistant', 1100, 1200, { text: 'on it', step: 0 }),
    item('cell', 'tool', 1200, 5000, {
      name: 'exec',
      input: 'a()',
      output: '{}',
      step: 0,
      call: { id: 'cell', output: '{}' },
    }),
    item('inner', 'command', 1300, 1400, { command: 'ls', output: 'A (b).txt', step: 0, parentId: 'cell' }),
    item('answer', 'assistant', 5000, 5500, { text: 'done', step: 1 }),
    item('busy', 'command', 6000, undefined, { command: 'sleep 9', output: '', step: 2, state: 'running' }),
  ],
};
const sections = project({ turns: [turn] });
const [ask, say, cell, inner, answer, busy] = sections[0].records;
const fact = (record, name) => inspect(record, sections[0]).facts.find(({ label }) => label === name)?.value;

test('a figure is shown only where it was recorded', () => {
  expect([ask, cell, busy].map((record) => fact(record, 'Duration'))).toEqual([undefined, '3.8 s', undefined]);
  expect([say, answer].map((record) => fact(record, 'Throughput'))).toEqual([undefined, '100.0 tokens/s']);
  expect([say, answer].map((record) => fact(record, "Turn's first token"))).toEqual(['100 ms', undefined]);
  expect(timeline(sections).spans.at(0)).toMatchObject({ phase: 'waiting', start: 1000, end: 1100 });
  expect(timeline(sections).spans.at(-1)).toMatchObject({ start: 6000, end: undefined });
  expect(surveyOf(sections).slowest.map(({ id }) => id)).toEqual([cell.id, inner.id]);
  expect(tokenBuckets(tokens).map((bucket) => bucket.tokens)).toEqual([40, 60, 50, 0]);
  expect(new Projector().sections({ turns: [turn] }, {})[0]).toMatchObject({ number: undefined, unfinished: true });
  expect([999.7, 59_990, 3_599_900].map(formatDuration)).toEqual(['1.0 s', '1 m 00 s', '1 h 00 m']);
});

test('the ledger folds, searches inside folds and focuses on a range', () => {
  const shown = (options) =>
    ledgerRows(sections, { folded: new Set(), ...options }).flatMap(
      (row) => row.record?.id ?? row.request?.number ?? [],
    );
  expect(shown({ folded: new Set(['cell']) })).toEqual(['ask', 1, 'say', 'cell', 2, 'answer', 3, 'busy']);
  expect(shown({ folded: new Set(['turn']) })).toEqual([]);
  expect(shown({ folded: new Set(['turn']), query: 'a (B' })).toEqual([1, 'inner']);
  expect(shown({ range: [2000, 5000] })).toEqual([1, 'cell', 2, 'answer']);
});

test('the graph has recorded edges, a window that moves, and a clamped replay', () => {
  expect(edgesOf(sections).map(({ from, kind, to }) => `${from} ${kind} ${to}`)).toEqual([
    'ask prompt say',
    'say call cell',
    'cell subcall inner',
    'cell loop answer',
  ]);
  expect(graph(sections, { end: 4, size: 2 })).toMatchObject({ before: 2, after: 2, edges: [{ kind: 'subcall' }] });
  expect([replayDelay(cell, cell, 1), replayDelay(inner, answer, 2)]).toEqual([90, 550]);
  expect(zoomed([0, 1000], 2, 200, [0, 1000])).toEqual([100, 600]);
  expect(panned([100, 600], 900, [0, 1000])).toEqual([500, 1000]);
});

test('an id that a provider repeats is made unique', () => {
  const ids = project({ turns: [turn, { ...turn, id: 'next' }] }).flatMap(({ records }) => records.map(({ id }) => id));
  expect(new Set(ids).size).toBe(12);
});

const recordFrom = (...fields) => project({ turns: [{ ...turn, items: [item('one', ...fields)] }] })[0].records[0];

test('a moment has no duration', () => {
  const spawn = { text: '', threadIds: ['child'], call: { id: 'one', name: 'collaboration.spawn_agent' } };
  const records = [
    recordFrom('command', 1000, 1000, { command: 'sleep 0.1', output: '', durationMs: 0.006 }),
    recordFrom('subagent', 1000, 1001, { ...spawn, action: 'started' }),
    recordFrom('subagent', 1000, 1400, { ...spawn, action: 'spawnAgent' }),
  ];
  expect(records.map(({ durationMs }) => durationMs)).toEqual([undefined, undefined, 400]);
  expect(records[1]).toMatchObject({ label: 'spawn_agent', startedAt: 1000 });
});

test.each([
  ['reasoning', '**Reading the code**\r\n\r\nRun it.', 'Reading the code · Run it.'],
  ['reasoning', '**Reading the code**\n', 'Reading the code'],
  ['assistant', '## Done\n**`a.js`** and [b.js](/src/b.js):\n```js\nf()\n```', 'Done a.js and b.js: f()'],
  ['assistant', '`f(**a, **b)`, $a**b**c$, 2**3**4 and a[0](x)', 'f(**a, **b), $a**b**c$, 2**3**4 and a[0](x)'],
  ['user', '**as typed**', '**as typed**'],
])('the summary of %s %j is plain', (kind, text, summary) => {
  expect(recordFrom(kind, 0, 1, { text, images: [] }).summary).toBe(summary);
});
