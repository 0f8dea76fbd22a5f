import { linkSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODE_MODE_CONFIG, CODE_MODE_TURNS, runCodeMode } from '../support/code-mode.ts';
import { openLab } from '../support/lab.ts';
import { corpusPath, needCorpus } from '../support/needs.ts';

test('the counts of every public rollout match', async (context) => {
  needCorpus(context);
  const lab = await openLab();
  const { files } = JSON.parse(readFileSync(corpusPath('rollouts', 'expected.json'), 'utf8'));
  for (const [name, expected] of Object.entries(files)) {
    const { summary, records, edges } = await lab.json(['trajectory', corpusPath('rollouts', name)]);
    for (const [key, count] of Object.entries({ ...summary, finalTotalTokens: summary.totalTokens })) {
      if (key in expected) expect(count, `${key} of ${name}`).toBe(expected[key]);
    }
    const ids = new Set(records.map(({ id }) => id));
    expect(ids.size, name).toBe(records.length);
    expect(edges.filter(({ from, to }) => !ids.has(from) || !ids.has(to))).toEqual([]);
    if (name.startsWith('13-')) expect(summary).toMatchObject({ ownTokens: 26_821, inheritedTokens: 139_028 });
    // This version wrote a call and its output together, and no wall time for a plan.
    if (name.startsWith('02-'))
      expect(records.filter(({ label, durationMs }) => label === 'update_plan' && durationMs !== null)).toEqual([]);
  }
}, 60_000);

test('a code-mode turn as JSON, as a trace, as a file and served', async () => {
  const lab = await openLab({ ...CODE_MODE_TURNS }, CODE_MODE_CONFIG);
  const { id, path } = await runCodeMode(lab);
  const { records, summary, turns } = await lab.json([
    'trajectory',
    id,
    '--trace',
    'trace.json',
    '--html',
    'a page.html',
  ]);
  expect(summary).toMatchObject({ turns: 1, toolCalls: 5, ownTokens: null });
  expect(turns[0].requests.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(records.find(({ kind }) => kind === 'user')).toMatchObject({ turn: 1, parentId: null, durationMs: null });
  expect(records.find(({ kind }) => kind === 'nested-tool').parentId).toBe(
    records.find(({ label }) => label === 'exec').id,
  );
  for (const name of ['trace.json', 'a page.html']) expect(statSync(join(lab.project, name)).mode & 0o777).toBe(0o600);
  const slices = JSON.parse(readFileSync(join(lab.project, 'trace.json'), 'utf8')).traceEvents.filter(
    ({ ph }) => ph === 'X',
  );
  expect(new Set(slices.filter(({ cat }) => cat === 'tool').map(({ tid }) => tid)).size).toBeGreaterThan(1);
  const overlap = (a, b) => a !== b && a.tid === b.tid && a.ts < b.ts + b.dur && b.ts < a.ts + a.dur;
  expect(slices.filter((a) => slices.some((b) => overlap(a, b)))).toEqual([]);

  const original = readFileSync(path, 'utf8');
  linkSync(path, join(lab.project, 'link.html'));
  for (const out of [path, 'link.html', 'no/folder.html']) {
    expect((await lab.json(['trajectory', id, '--html', out])).error.code).toBe('bad_output');
  }
  expect(readFileSync(path, 'utf8')).toBe(original);

  const serving = lab.run(['trajectory', id, '--web']);
  lab.onClose(() => serving.kill());
  const url = await new Promise((resolve) => serving.stdout.once('data', (data) => resolve(String(data).trim())));
  expect((await fetch(url)).status).toBe(200);
  serving.kill('SIGINT');
  expect((await serving).exitCode).toBe(0);
});
