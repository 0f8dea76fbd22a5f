import { expect, test } from 'vitest';
import { findDiagrams } from '../../src/markdown/find.ts';
import { portableMarkdown } from '../../src/markdown/portable.ts';
import { renderMarkdown } from '../../src/markdown/render.ts';
import { MarkdownStream } from '../../src/markdown/stream.ts';
import { unstyled } from '../../src/terminal/style.ts';

const layoutWith = (diagram) => ({ width: 40, drawings: { formula: () => 'text', diagram } });
const joined = (rows) => rows.map(unstyled).join('\n');
const LONG = Array.from({ length: 30 }, (_, at) => `n${at} --> n${at + 1}`).join('\n');

test('a diagram is source while it streams and while it is drawn, and only its drawing settles', () => {
  let shown = 'pending';
  const asked = new Set();
  const stream = new MarkdownStream(layoutWith(({ source }) => asked.add(source) && shown));
  for (const letter of `\`\`\`mermaid\n${LONG}\n`) {
    stream.push(letter);
    expect(stream.settle()).toEqual([]);
  }
  expect(joined(stream.preview(2))).toBe('n28 --> n29\nn29 --> n30');
  stream.push('```\n');
  expect([stream.settle(), stream.waiting]).toEqual([[], true]);
  expect(joined(stream.preview(3))).toContain('n29 --> n30');
  shown = { text: ['drawn'] };
  expect(stream.settle()).toEqual(['drawn']);
  expect([...asked]).toEqual([LONG]);
});

test.each([
  ['```dot\na -> b\n```', 'Broken.'],
  ['```dot\na -> b', 'The fence is not closed.'],
  [`\`\`\`dot\n${'c -> d\n'.repeat(10_000)}a -> b\n\`\`\``, 'The diagram is longer than 64 KiB.'],
])('source that is not drawn is all shown, with the reason (%#)', (text, reason) => {
  const shown = joined(renderMarkdown(text, { ...layoutWith(() => ({ reason: 'Broken.' })), width: 60 }));
  expect(shown.split('->')).toHaveLength(text.split('->').length);
  expect(shown.split('\n').at(-1)).toBe(`Not drawn. ${reason}`);
});

test('diagrams are found in containers and under any spelling, but not inside other code', () => {
  const text = '> ~~~Graphviz\n> a\n> ~~~\n\n````text\n```mermaid\nb\n```\n````\n```mermaid\nc';
  expect(findDiagrams(text, 40)).toEqual([
    { language: 'dot', source: 'a', maxColumns: 38 },
    { language: 'mermaid', reason: 'The fence is not closed.' },
  ]);
});

test('a copy has the source', () => {
  const text = '```mermaid\ngraph TD\nA["[x](a b.py)"]\n```\nAfter `it`.\n';
  expect(portableMarkdown(text)).toBe(text);
});
