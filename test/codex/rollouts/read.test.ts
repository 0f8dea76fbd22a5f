import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listRollouts, locateRollout, readRolloutHead } from '../../../src/codex/rollouts/files.ts';
import { readRaw, readTail } from '../../../src/codex/rollouts/read.ts';
import { parseRecord } from '../../../src/codex/rollouts/record.ts';
import { needPrograms } from '../../support/needs.ts';
import {
  asked,
  fixture,
  fixtures,
  header,
  itemsOf,
  line,
  readWhole,
  said,
  scanThread,
  scratchHome,
  search,
  textsOf,
} from './rollout-files.ts';

const PROMPT = 'Write a note, 谢谢\u2028"please"';
const withoutPlaces = (reading) => itemsOf(reading).map(({ id, places, ...item }) => item);

test.for(['0.60.1', '0.130.0', '0.177.3'])('two turns that Codex %s recorded', async (version) => {
  const reading = await readWhole(fixture(version));
  expect(itemsOf(reading)).toMatchObject([
    { kind: 'user', text: PROMPT },
    { kind: 'reasoning', text: 'Look first.', step: 0 },
    { kind: 'assistant', text: 'I will look.', step: 0 },
    { kind: 'command', command: 'echo one', output: 'one\n', exitCode: 0, state: 'completed', step: 0 },
    { kind: 'patch', changes: [{ kind: 'add', diff: 'hello\n' }], call: { name: 'apply_patch' }, step: 1 },
    { kind: 'command', output: 'two\n', exitCode: 3, state: 'failed', step: 2 },
    { kind: 'assistant', text: 'All done.', step: 3 },
    { kind: 'user', text: PROMPT },
    { kind: 'assistant', text: 'Nothing left to do.', step: 0 },
  ]);
  const { turns } = reading.thread;
  expect(turns.map(({ state, finalMessage, steps }) => [state, finalMessage, steps.length])).toEqual([
    ['completed', 'All done.', 4],
    ['completed', 'Nothing left to do.', 1],
  ]);
  const [command] = itemsOf(reading, 'command');
  const isOld = version === '0.60.1';
  expect([command.startedAt, turns[0].timeToFirstTokenMs].map((time) => time === undefined)).toEqual([isOld, isOld]);
  expect(JSON.parse(await readRaw(command.places[0])).payload.arguments).toBe(command.call.input);

  const totals = await scanThread(fixture(version));
  expect(totals).toMatchObject({ turns: 2, userMessages: 2, assistantMessages: 3, toolCalls: 3 });
  const spent = turns.flatMap(({ steps }) => steps).reduce((sum, { tokens }) => sum + tokens.total, 0);
  expect(totals.own.tokens).toMatchObject({ total: spent, output: 150 });
  expect(await search(fixture(version), '谢谢 "PLEASE"')).toHaveLength(2);
  expect(await search(fixture(version), 'all done')).toMatchObject([{ kind: 'assistant', snippet: 'All done.' }]);
  for (const text of ['scratch folder', 'payload', 'echo one', 'Look first']) {
    expect(await search(fixture(version), text)).toEqual([]);
  }
});

test('the calls of a code-mode cell have it as their parent', async () => {
  const [, cell, ...rest] = itemsOf(await readWhole(fixture('0.177.3-code-mode')));
  expect(cell).toMatchObject({ name: 'exec', output: expect.stringMatching(/^Script completed.*\none\n$/s) });
  expect(rest.map(({ kind, parentId }) => [kind, parentId])).toEqual([
    ['command', cell.id],
    ['patch', cell.id],
    ['assistant', undefined],
  ]);
});

test('pages of any size, and appends of any size, give what a whole read gives', async () => {
  const { put } = scratchHome();
  const sizes = fc.array(fc.integer({ min: 1, max: 6000 }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(fc.constantFrom(...fixtures()), sizes, async (source, sizes) => {
    const bytes = readFileSync(source);
    const path = put('a', bytes);
    const whole = await readWhole(path);
    let count = 0;
    const size = () => sizes[count++ % sizes.length];
    const paged = await readTail(path, { bytes: size() });
    while (paged.truncated) {
      expect(itemsOf(paged, 'user').length).toBeLessThanOrEqual(itemsOf(whole, 'user').length);
      await paged.readEarlier({ bytes: size() });
    }
    expect(paged.thread).toEqual(whole.thread);

    let written = bytes.indexOf('\n') + size();
    put('a', bytes.subarray(0, written));
    const followed = await readWhole(path);
    while (written < bytes.length) {
      const piece = bytes.subarray(written, written + 100 + size());
      appendFileSync(path, piece);
      written += piece.length;
      expect(await followed.readAppended()).toBe(true);
    }
    expect(await followed.readAppended()).toBe(false);
    expect([followed.thread, followed.badLines]).toEqual([whole.thread, 0]);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('a file reads the same with a BOM, CRLF and blank lines, compressed, and after it is archived', async (context) => {
  needPrograms(context, 'zstd');
  const { home, put } = scratchHome();
  const text = readFileSync(fixture('0.177.3'), 'utf8');
  const want = withoutPlaces(await readWhole(fixture('0.177.3')));
  const path = put('a', `\ufeff${text.replaceAll('\n', '\r\n\r\n').trimEnd()}`);
  const saved = await readWhole(path);
  expect([withoutPlaces(saved), saved.badLines]).toEqual([want, 0]);

  execFileSync('zstd', ['-q', path]);
  expect(listRollouts(home)).toEqual([{ threadId: 'a', path, archived: false }]);
  const archived = put('a', '', 'archived_sessions');
  renameSync(path, archived);
  expect(locateRollout(path)).toBe(`${path}.zst`);
  expect(readRolloutHead(path).preview).toBe(PROMPT);
  const paged = await readTail(path, { bytes: 3000 });
  expect(paged.truncated).toBe(true);
  while (paged.earlier) await paged.readEarlier({ bytes: 3000 });
  expect(withoutPlaces(paged)).toEqual(want);
  expect(await readRaw(itemsOf(paged).at(-1).places[0])).toContain('Nothing left to do.');
  expect(await search(path, 'nothing LEFT', { perThread: 1 })).toHaveLength(1);

  truncateSync(`${path}.zst`, 500);
  await expect(readWhole(path)).rejects.toMatchObject({ code: 'rollout_damaged' });
  renameSync(`${path}.zst`, `${home}/elsewhere`);
  expect([existsSync(path), withoutPlaces(await readWhole(path))]).toEqual([false, want]);
});

test('the header-only format, continued by a newer Codex', async () => {
  const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const old = [
    { id: 'a', timestamp: '2025-08-01T00:00:00Z', instructions: null },
    { record_type: 'state' },
    message('user', '<environment_context>\n<cwd>/x</cwd>\n</environment_context>'),
    message('user', 'again'),
    { type: 'local_shell_call', call_id: 'c', action: { type: 'exec', command: ['bash', '-lc', 'ls'] } },
    { type: 'function_call_output', call_id: 'c', output: '{"output":"a\\n","metadata":{"exit_code":0}}' },
    message('assistant', 'ok'),
    message('user', 'again'),
    message('assistant', 'ok'),
  ];
  const newer = readFileSync(fixture('0.177.3'), 'utf8').replace(/.*\n/, '');
  const path = scratchHome().put('a', `${old.map((each) => JSON.stringify(each)).join('\n')}\n${newer}`);
  const reading = await readWhole(path);
  expect(textsOf(reading, 'user')).toEqual(['again', 'again', PROMPT, PROMPT]);
  expect(reading.thread.turns.map(({ state }) => state)).toEqual(Array(4).fill('completed'));
  expect(itemsOf(reading, 'command')[0]).toMatchObject({ command: 'ls', output: 'a\n', startedAt: undefined });
  expect(await scanThread(path)).toMatchObject({ turns: 4, userMessages: 4, badLines: 0 });
  expect(readRolloutHead(path)).toMatchObject({ id: 'a', preview: 'again' });
});

test('damaged, huge, unknown and torn lines cost only themselves', async () => {
  const { home, put } = scratchHome();
  const long = `${'长'.repeat(500_000)} needle`;
  const path = put('a', `${header('a')}${asked('hi')}{"broken\n${line('novel', {})}${said(long)}`);
  appendFileSync(path, Buffer.alloc(64 * 1024 * 1024 + 1, 'x'));
  appendFileSync(path, `\n${said('end')}{"torn`);
  const reading = await readWhole(path);
  expect(itemsOf(reading).map(({ kind, clipped }) => [kind, clipped])).toEqual([
    ['user', undefined],
    ['unknown', undefined],
    ['assistant', true],
    ['assistant', undefined],
  ]);
  expect(await readRaw(itemsOf(reading)[2].places[0])).toBe(said(long).trim());
  expect(await search(path, 'needle')).toHaveLength(1);
  expect([reading.badLines, (await scanThread(path)).badLines]).toEqual([3, 3]);
  expect(textsOf(await readTail(path, { bytes: 1 }), 'assistant')).toEqual(['end']);

  const stop = new AbortController();
  const scan = scanThread(path, { signal: stop.signal, onProgress: (share) => share > 0.1 && stop.abort() });
  await expect(scan).rejects.toMatchObject({ name: 'AbortError' });
  await expect(readWhole(`${home}/none.jsonl`)).rejects.toMatchObject({ code: 'rollout_missing' });
  writeFileSync(path, 'a shopping list\n');
  await expect(readWhole(path)).rejects.toMatchObject({ code: 'not_a_rollout' });
});

test('a string is clipped between characters, wherever the limit falls', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\\', '"', '\u0001', '长', '😀'), minLength: 40, maxLength: 90 });
  const property = fc.property(text, fc.integer({ min: 30, max: 60 }), (message, limit) => {
    expect(message.startsWith(parseRecord(Buffer.from(asked(message)), limit).payload.message)).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test('search sees through escapes and case, and counts equal answers apart', async () => {
  const escaped = asked('ÉTÉ 数学 a\\b (x)').replace('数学', '\\u6570\\u5b66');
  const path = scratchHome().put('a', header('a') + escaped + said('ok') + said('ok'));
  for (const text of ['été', '数学', 'a\\b (']) expect(await search(path, text)).toHaveLength(1);
  expect(await search(path, 'u6570')).toEqual([]);
  expect(await search(path, 'OK')).toHaveLength(2);
});

test('a base that is missing, or that is the file itself, is a warning', async () => {
  const { put } = scratchHome();
  for (const base of ['gone', 'a']) {
    const path = put('a', header('a', { history_base: { thread_id: base } }) + asked('hi'));
    const reading = await readWhole(path);
    expect(reading).toMatchObject({
      truncated: false,
      thread: { warnings: [expect.stringContaining('earlier history')] },
    });
    expect(textsOf(reading, 'user')).toEqual(['hi']);
    expect((await scanThread(path)).warnings).toEqual(reading.thread.warnings);
  }
});
