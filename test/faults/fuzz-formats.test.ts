// Answer markup, failure excerpts, diffs and host frames on shuffled input.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CodexyError } from '../../src/base/errors.ts';
import { Connection } from '../../src/bridge/far/connection.ts';
import { linesOf } from '../../src/bridge/far/frames.ts';
import { serve } from '../../src/bridge/far/serve.ts';
import { diffLines, diffRows, sizeOf } from '../../src/markdown/diff.ts';
import { DIRECTIVES } from '../../src/markdown/parse/markup.ts';
import { portableMarkdown } from '../../src/markdown/portable.ts';
import { renderMarkdown } from '../../src/markdown/render.ts';
import { MarkdownStream } from '../../src/markdown/stream.ts';
import { safeText } from '../../src/terminal/safe-text.ts';
import { unstyled } from '../../src/terminal/style.ts';
import { textWidth } from '../../src/terminal/width.ts';
import { failureLines } from '../../src/thread/failure-lines.ts';
import { readPatch } from '../../src/workspace/changes.ts';
import { Shadow } from '../../src/workspace/shadow.ts';
import { takeSnapshot } from '../../src/workspace/snapshot.ts';
import { TEXT_ONLY } from '../markdown/fake-drawings.ts';
import { makeScratch } from '../support/scratch.ts';
import { runs, shuffled, words } from './fault-lab.ts';

const unfit = (rows, width) =>
  rows.filter((row) => textWidth(row) > width || unstyled(row) !== safeText(unstyled(row)));

test('markup with any value in any place gives rows that fit and hold no control, streamed or whole', () => {
  const odd = String.raw`a /p/a.py 长 " ' \ { } [ ] -1 1e99 % %1b \u001b \n \ud800 __proto__ constructor null $ ** https://a.test/`;
  const value = shuffled([...words(odd), ...' \n\x1b\x9b\u202e\u{100000}\ue200\ue201'], 4);
  const key = fc.constantFrom(...words('file path title body start end priority url branch threadId prompt __proto__'));
  const pairs = fc.array(fc.tuple(key, fc.constantFrom('"', "'", ''), value), { maxLength: 4 });
  const name = fc.constantFrom(...Object.keys(DIRECTIVES), 'constructor');
  const directive = fc
    .tuple(fc.constantFrom(':', '::'), name, fc.option(value), pairs)
    .map(([colons, name, label, pairs]) => {
      const values = pairs.map(([key, quote, value]) => `${key}=${quote}${value}${quote}`);
      return `${colons}${name}${label ? `[${label}]` : ''}{${values.join(' ')}}`;
    });
  const kind = fc.constantFrom(...words('cite filecite entity url visualize news_list constructor'));
  const json = value.chain((text) => fc.constantFrom([text, text], { path: text }, [null, {}], { path: 1 }, null));
  const reference = fc
    .tuple(
      kind,
      fc.array(
        fc.oneof(
          value,
          json.map((each) => JSON.stringify(each)),
        ),
        { maxLength: 3 },
      ),
    )
    .map(([kind, fields]) => `\ue200${[kind, ...fields].join('\ue202')}\ue201`);
  const citation = value.map((path) => `【F:${path}†L1-L2】`);
  const tag = fc.constantFrom(...words('<proposed_plan> </proposed_plan> <oai-mem-citation> </oai-mem-citation>'));
  const parts = fc.array(fc.oneof(directive, reference, citation, tag, value, fc.constantFrom('\n', ' ', '\n\n')));
  const property = fc.property(parts, fc.integer({ min: 20, max: 80 }), (parts, width) => {
    const layout = { width, drawings: TEXT_ONLY, folder: '/p' };
    const rows = renderMarkdown(parts.join(''), layout);
    expect(unfit(rows, width)).toEqual([]);
    expect(portableMarkdown(parts.join(''))).not.toContain('[object');
    const stream = new MarkdownStream(layout);
    const settled = parts.flatMap((part) => {
      stream.push(part);
      return stream.settle();
    });
    stream.end();
    while (!stream.done) settled.push(...stream.settle());
    expect(settled).toEqual(rows);
  });
  fc.assert(property, runs(200));
});

test('an excerpt of torn output is some of its lines, in order', () => {
  const marks =
    words(`error Error: FAIL FAILED not ok 1 - : a.ts:1:2 at ( ) E Traceback File " ^ ~ --> | panic: --- === ___
    ● ✖ ❯ # npm make: *** failed expected assert warning: Caused by error[E1]: > 长`);
  const lines = fc.array(shuffled([...marks, ' ', ' ', ' ', '    ', '\t', '\r'], 7), { maxLength: 30, size: 'max' });
  const property = fc.property(lines, fc.integer({ min: 1, max: 8 }), (lines, most) => {
    const indexes = failureLines(lines, most);
    expect(indexes).toEqual(lines.flatMap((text, index) => (text.trim() && indexes.includes(index) ? index : [])));
    expect([indexes.length <= most, indexes.length > 0]).toEqual([true, lines.some((text) => text.trim())]);
  });
  fc.assert(property, runs(300));
});

const DIFF_TEXT = [
  ...['\n', '\n', '\n+', '\n-', '\n ', '\r\n', '\t', ' ', '\n@@ -1 +1 @@\n', '\n@@\n', '\n@@ -99999999999 +0,0 @@\n'],
  ...[
    '-- a/x',
    '++ b/x',
    '\ndiff --git a/x b/x',
    '\n\\ No newline',
    ...words('a word 长 😀 " /* `'),
    ...'\x1b\f\r\u2028',
  ],
];

test('any text as a diff gives rows that fit and hold no control', () => {
  const kind = fc.constantFrom('update', 'update', 'add', 'delete');
  const style = fc.record({ width: fc.integer({ min: 10, max: 60 }), rowsPerLine: fc.constantFrom(1, 3, Infinity) });
  const property = fc.property(kind, shuffled(DIFF_TEXT, 40), style, (kind, diff, style) => {
    const lines = diffLines({ kind, diff });
    const rows = diffRows(lines, { ...style, path: 'a.ts' });
    expect(rows.filter(({ length }) => length === 0 || length > style.rowsPerLine)).toEqual([]);
    expect(unfit(rows.flat(), style.width)).toEqual([]);
  });
  fc.assert(property, runs(200));
});

test("git's patch and its counts are read alike, whatever the files hold and are called", async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const root = join(scratch.path, 'project');
  const env = { PATH: process.env.PATH, HOME: scratch.path };
  const shadow = new Shadow(join(scratch.path, 'store'), root, env);
  const name = shuffled([...words('a b -- " \\ 长 : @@ *'), ' ', '\t', '\n'], 3).filter(Boolean);
  const file = fc.record({
    content: fc.oneof(shuffled(DIFF_TEXT, 12), fc.constantFrom('', '\0', 'the same\n'.repeat(9))),
    form: fc.constantFrom(0o644, 0o644, 0o644, 0o755, 'link'),
  });
  const snapshotOf = (files) => {
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root);
    for (const [name, { content, form }] of files)
      if (form === 'link') symlinkSync('target', join(root, name));
      else writeFileSync(join(root, name), content, { mode: form });
    return takeSnapshot(shadow, { env, excluded: [], mostBytes: 1e9 });
  };
  const folder = fc.uniqueArray(fc.tuple(name, file), { selector: ([name]) => name, maxLength: 40, size: 'max' });
  let before = await snapshotOf([]);
  for (const files of fc.sample(folder, runs(4))) {
    const after = await snapshotOf(files);
    const read = await readPatch(await shadow.patch(before, after), root);
    const counted = await shadow.changedFiles(before, after);
    const pathOf = ({ path, movedTo = path }) => movedTo.slice(root.length + 1);
    expect(new Set(read.map(pathOf))).toEqual(new Set(counted.map(({ path }) => path)));
    for (const { path, added, removed } of counted) {
      // A file that became a link is in the patch twice.
      const [diff, again] = read.filter((each) => pathOf(each) === path);
      if (!again) expect({ path, ...sizeOf(diff) }).toEqual({ path, added: added ?? 0, removed: removed ?? 0 });
    }
    before = after;
  }
});

const junk = fc.oneof(fc.constantFrom(null, true, 1, 2, '', 'a', [], [1], [0, null], { toString: 1 }), fc.jsonValue());
const framesOf = (fields) =>
  fc.array(
    fc.oneof(
      { weight: 9, arbitrary: fc.record(fields, { requiredKeys: ['id'] }).map((frame) => JSON.stringify(frame)) },
      { weight: 1, arbitrary: fc.oneof(fc.json(), fc.string()) },
    ),
  );
const streamOf = (lines) => Readable.from(lines.map((line) => Buffer.from(`${line}\n`)));

test('whatever a host sends, each call ends with an answer or a named failure', async () => {
  const failure = fc.oneof(junk, fc.record({ code: junk, message: junk, problem: junk }));
  const frames = framesOf({ id: fc.nat(3), change: junk, progress: junk, write: junk, failure, done: junk });
  const property = fc.asyncProperty(frames, async (frames) => {
    const line = { lines: linesOf(streamOf(frames)), heard: { count: 0 }, send() {}, lastWords: () => '', close() {} };
    const lost = [];
    const connection = new Connection('box', line as never, (error) => lost.push(error.code));
    const ends = await Promise.allSettled([
      connection.call({ row: 'threads' }, { progress: (text) => expect(text).toBeTypeOf('string') }),
      connection.watch({ row: 'tasks' }, (state) => lost.push(...(state === undefined ? ['no state'] : []))),
    ]);
    connection.close();
    expect(ends.filter((end) => end.status === 'rejected' && !(end.reason instanceof CodexyError))).toEqual([]);
    expect(lost).toEqual(['host_lost']);
  });
  await fc.assert(property, runs(200));
});

test('whatever a client sends, serve answers the next call', async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const installation = { home: scratch.path, env: { HOME: scratch.path }, settings: {} };
  const row = fc.oneof(fc.constantFrom('run', 'checkpoints', 'constructor', '__proto__'), junk);
  const ask = framesOf({ id: junk, row, input: junk, on: junk, isFeed: junk });
  const other = framesOf({ id: junk, stop: junk, ping: junk, replaces: fc.constantFrom(null, 'a', [], {}) });
  const last = JSON.stringify({ id: 'last', row: 'run', input: {} });
  const property = fc.asyncProperty(ask, other, async (asks, others) => {
    const output = new PassThrough();
    const said = readAll(output);
    await serve(installation, streamOf([...asks, ...others, last]), output);
    output.end();
    expect(await said).toMatch(/^{"id":"last","done":true/m);
  });
  await fc.assert(property, runs(20));
});
