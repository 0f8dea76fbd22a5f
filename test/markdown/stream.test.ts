import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findFormulas } from '../../src/markdown/find.ts';
import { renderMarkdown } from '../../src/markdown/render.ts';
import { MarkdownStream } from '../../src/markdown/stream.ts';
import { unstyled } from '../../src/terminal/style.ts';
import { textWidth } from '../../src/terminal/width.ts';
import { corpusPath, needCorpus } from '../support/needs.ts';
import { fakeDrawing, IMAGES, TEXT_ONLY, visible } from './fake-drawings.ts';

function drain(stream, options = {}) {
  const rows = [];
  for (let batch = stream.settle(options); batch.length > 0; batch = stream.settle(options)) rows.push(...batch);
  return rows;
}

function streamed(text, layout, sizes) {
  const stream = new MarkdownStream(layout);
  const rows = [];
  const previews = [];
  for (let at = 0, turn = 0; at < text.length; turn++) {
    const size = sizes[turn % sizes.length];
    stream.push(text.slice(at, at + size));
    at += size;
    rows.push(...drain(stream));
    previews.push(...stream.preview(6));
  }
  stream.end();
  return { rows: [...rows, ...drain(stream)], previews, done: stream.done };
}

/** Drawings that are pending until `finish` is called. */
function slowDrawings() {
  const asked = [];
  const ready = new Set();
  return {
    asked,
    finish() {
      for (const { tex } of asked) ready.add(tex);
    },
    formula({ tex }, maxColumns) {
      asked.push({ tex, maxColumns });
      return ready.has(tex) ? fakeDrawing(tex, maxColumns) : 'pending';
    },
  };
}

const fragment = fc.oneof(
  fc.constantFrom(
    '\n',
    '\n',
    '\n\n',
    '\r\n',
    ' ',
    '  ',
    '\t',
    '\n- ',
    '\n1. ',
    '\n> ',
    '\n# ',
    '\n---\n',
    '\n```js\n',
    '\n```\n',
  ),
  fc.constantFrom(
    'word',
    '漢字。',
    '👨‍👩‍👧',
    '❤',
    '\ufe0f',
    'e\u0301',
    '*',
    '**',
    '~~',
    '`',
    '|',
    '<br>',
    '[a b](http://c.d)',
    '[',
    '](',
    ')',
  ),
  fc.constantFrom(
    '$',
    '$$',
    '\\[',
    '\\]',
    '\\(',
    '\\)',
    '$x$',
    '\\(\\frac12\\)',
    '\n$$\ny\n$$\n',
    '\n|a|b|\n|-|-:|\n',
    '\n|$z$|漢 c|',
  ),
  fc.constantFrom(
    '\x1b[2J',
    '\x1b[41m',
    '\x1b]8;;x\x07',
    '\x1b',
    '\x9b',
    '\u{100000}',
    '\u{10fffc}',
    '&#27;',
    '&#x10fffc;',
    '&#10;',
    '\ud83d',
  ),
);
const repeated = fc
  .tuple(fc.array(fragment, { maxLength: 4 }), fc.nat(300))
  .map(([parts, count]) => parts.join('').repeat(count));
const documents = fc
  .array(fc.oneof({ arbitrary: fragment, weight: 60 }, { arbitrary: repeated, weight: 1 }), {
    maxLength: 60,
    size: 'max',
  })
  .map((parts) => parts.join(''));
const widths = fc.integer({ min: 1, max: 60 });
const RUNS = { seed: 7, numRuns: 80 };

test('any chunking gives the rows of the whole, and no row is too wide', () => {
  const chunkSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
  fc.assert(
    fc.property(documents, widths, chunkSizes, fc.boolean(), (text, width, sizes, images) => {
      const layout = { width, drawings: images ? IMAGES : TEXT_ONLY };
      const { rows, previews, done } = streamed(text, layout, sizes);
      expect(rows).toEqual(renderMarkdown(text, layout));
      expect(done).toBe(true);
      expect([...rows, ...previews].filter((row) => textWidth(row) > width)).toEqual([]);
    }),
    RUNS,
  );
});

test('no escape or marker of the input gets through', () => {
  fc.assert(
    fc.property(documents, widths, (text, width) => {
      const { rows, previews } = streamed(text, { width, drawings: TEXT_ONLY }, [61]);
      const all = [...rows, ...previews].join('');
      expect(unstyled(all)).not.toMatch(/[\p{Cc}\p{Surrogate}\u{100000}-\u{10ffff}]/u);
      expect(all).not.toMatch(/\x1b\[41m|\x1b\]8;;x/);
    }),
    RUNS,
  );
});

test('real answers stream as they render, and ask for nothing but their formulas', (context) => {
  needCorpus(context);
  for (const name of readdirSync(corpusPath('math', 'answers'))) {
    const text = readFileSync(corpusPath('math', 'answers', name), 'utf8');
    const drawings = slowDrawings();
    const eager = {
      formula: (formula, columns) => drawings.formula(formula, columns) && IMAGES.formula(formula, columns),
    };
    const { rows } = streamed(text, { width: 80, drawings: eager }, [37]);
    expect(rows).toEqual(renderMarkdown(text, { width: 80, drawings: IMAGES }));
    expect(new Set(drawings.asked.map(({ tex }) => tex))).toEqual(new Set(findFormulas(text).map(({ tex }) => tex)));
  }
});

test.each([
  ['code', '```js\n', 'let a = 1;\n'],
  ['table', '|a|b|\n|-|-|\n', '|1|2|\n'],
  ['list', '', '- item\n'],
  ['paragraph', '', 'some **words** '],
])('a long %s settles in batches before it ends', (_, start, unit) => {
  const text = start + unit.repeat(3000);
  const layout = { width: 40, drawings: TEXT_ONLY };
  const stream = new MarkdownStream(layout);
  stream.push(text);
  const first = stream.settle();
  expect(first.length).toBeLessThan(500);
  expect(first.length + drain(stream).length).toBeGreaterThan(renderMarkdown(text, layout).length - 60);
});

test('a pending formula holds back what follows, which shows as text and is asked for once', () => {
  const drawings = slowDrawings();
  const stream = new MarkdownStream({ width: 40, drawings });
  stream.push('one\n\n$a$\n\n- $b$');
  stream.end();
  expect(drain(stream)).toEqual(['one']);
  expect(stream).toMatchObject({ waiting: true, done: false });
  expect(drawings.asked.filter(({ tex }) => tex === 'b')).toEqual([{ tex: 'b', maxColumns: 38 }]);
  expect(stream.preview(9)).toEqual(['', 'a', '', '• b']);
  expect(stream.preview(1)).toEqual(['• b']);
  drawings.finish();
  expect(visible(drain(stream))).toEqual(['', '#', '', '• #']);
  expect(stream).toMatchObject({ waiting: false, done: true });
});

test('the look-ahead is bounded, and force settles as text', () => {
  const drawings = slowDrawings();
  const stream = new MarkdownStream({ width: 40, drawings });
  stream.push(Array.from({ length: 2000 }, (_, index) => `$x${index}$\n`).join(''));
  stream.end();
  expect(stream.settle()).toEqual([]);
  expect(drawings.asked.length).toBeGreaterThan(300);
  expect(drawings.asked.length).toBeLessThan(1000);
  expect(drain(stream, { force: true })).toHaveLength(2000);
});

test('unclosed math waits as source', () => {
  const drawings = slowDrawings();
  const stream = new MarkdownStream({ width: 40, drawings });
  stream.push('**So**\n\\[\n\\{a*b*c\\\\\n=\n');
  expect([...drain(stream), ...stream.preview(9)].map(unstyled)).toEqual(['So', '\\[', '\\{a*b*c\\\\', '=']);
  expect(drawings.asked).toEqual([]);
});
