import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyzeEvents } from '@paulirish/trace_engine/analyze-trace.mjs';
import { expect, test } from 'vitest';
import { Tracer } from '../../src/trajectory/trace.ts';
import { CODE_MODE_CONFIG, CODE_MODE_TURNS, runCodeMode } from '../support/code-mode.ts';
import { openLab } from '../support/lab.ts';

test("Chrome DevTools' trace engine finds every slice on its named track", async () => {
  const lab = await openLab({ ...CODE_MODE_TURNS }, CODE_MODE_CONFIG);
  await lab.run(['trajectory', (await runCodeMode(lab)).id, '--trace', 'trace.json']);
  const { traceEvents } = JSON.parse(readFileSync(join(lab.project, 'trace.json'), 'utf8'));
  const written = traceEvents.filter(({ ph }) => ph !== 'M');
  const { Meta, Renderer } = (await analyzeEvents(structuredClone(traceEvents))).parsedTrace.data;

  const tracks = [...Renderer.processes.get(1).threads.values()];
  expect(tracks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Turns', 'Input', 'Model', 'Tools', 'Tools 2']),
  );
  const told = (events) => events.map(({ tid, ts, dur, name }) => `${tid} ${ts} ${dur} ${name}`).sort();
  const placed = tracks.flatMap(({ entries }) => entries).filter((entry) => Renderer.entryToNode.has(entry));
  expect(told(placed)).toEqual(told(written));
  expect(Meta.traceBounds.min).toBe(Math.min(...written.map(({ ts }) => ts)));
});

test('a turn with no recorded end is unfinished, not interrupted', () => {
  const turn = { id: 't', between: false, startedAt: 1, requests: [], records: [] };
  const [event] = new Tracer().events({ ...turn, state: 'interrupted', unfinished: true });
  expect(event.args).toMatchObject({ state: 'unfinished' });
});
