import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findFormulas } from '../../src/markdown/find.ts';
import { portableMarkdown } from '../../src/markdown/portable.ts';
import { renderMarkdown } from '../../src/markdown/render.ts';
import { MarkdownStream } from '../../src/markdown/stream.ts';
import { paint, unstyled } from '../../src/terminal/style.ts';
import { TEXT_ONLY } from './fake-drawings.ts';

const LAYOUT = { width: 100, drawings: TEXT_ONLY, folder: '/p' };
const ID = '01a11a1b-0000-7000-8000-000000000001';
const ref = (...fields) => `\ue200${fields.join('\ue202')}\ue201`;
const styled = (text) => renderMarkdown(text, LAYOUT).join('\n');
const read = (text) => unstyled(styled(text));
const CITE = ref('cite', 'turn0search1');
const MEMORY = `<oai-mem-citation>\n<citation_entries>\n${'MEMORY.md:1-2|note=[style]\n'.repeat(12)}\n</citation_entries>\n</oai-mem-citation>`;

const INLINE = [
  [`Yes.${ref('cite', 'turn0search1', 'turn0view0')}`, 'Yes. [2 sources]'],
  [`**Yes.**${CITE} (${CITE})`, 'Yes. [source] ([source])'],
  [`At https://a.test/b.${CITE}`, 'At https://a.test/b. [source]'],
  [`It is $5 ${CITE}, or $6.`, 'It is $5 [source], or $6.'],
  [ref('filecite', 'turn0file0', 'L3-L9'), '[file source: L3-L9]'],
  [`In **${ref('entity', '["city","Oslo"]')}**.`, 'In Oslo.'],
  [ref('url', 'Docs', 'https://a.test/d'), 'Docs (https://a.test/d)'],
  [ref('url', 'Docs', 'turn0search2'), 'Docs'],
  [ref('visualize', '{"path":"/p/a.html"}'), '[visualization: a.html]'],
  [ref('news_list', 'Today', 'turn0news1', '{"n":2}'), '[news list: Today]'],
  [ref('entity', '[broken'), '[entity]'],
  ['::codex-inline-vis{file="a.html"}', '[visualization: a.html]'],
  ['For $5, :codex-file-citation{path="/p/a.pdf" purpose="output"}.', 'For $5, a.pdf.'],
  [':codex-followup[Test a[0]]{prompt="Pay $ | test"}', 'Test a[0] (“Pay $ | test”)'],
  ['::git-stage{cwd="/p"} ::git-commit{cwd=/p}', '[git stage] [git commit]'],
  ["::git-create-branch{ branch='a/b' } ::git-push{branch=a/b}", '[git branch: a/b] [git push: a/b]'],
  ['::git-create-pr{url="https://a.test/pull/1" isDraft=true}', '[draft pull request: https://a.test/pull/1]'],
  [`::created-thread{threadId="${ID}"}`, `[new thread: codexy resume ${ID}]`],
  ['Fixed.【F:a.py†L1-L2】【F:b.py†L7】', 'Fixed. [a.py:1-2] [b.py:7]'],
];
const BLOCKS = [
  [
    '::code-comment{title="Leak" body="Close \\"f}\\" in C:\\new." file="/p/a.py" start=3 end=4 priority=1}\n::code-comment{title="[P2] Slow" priority=2}',
    '[P1] Leak — a.py:3-4\nClose "f}" in C:\\new.\n\n[P2] Slow',
  ],
  ['So:\n<proposed_plan>\n- one\n</proposed_plan>\n\nWell?', 'So:\nProposed plan\n• one\n\nWell?'],
  [`Done.\n\n${MEMORY}`, 'Done.'],
  ['Done.<oai-mem-citation>MEMORY.md:1-2|note=[style]</oai-mem-citation>', 'Done.'],
];

test.each([...INLINE, ...BLOCKS])('%j reads %j', (text, shown) => {
  expect(read(text)).toBe(shown);
});

test.each([
  'a::b{c} and a::git-commit{cwd=x}',
  'p ::before{content:"x"} ::git-rebase{cwd=x} ::git-commits{} ::constructor{}',
  '::git-commit{cwd="/p"',
  '::code-comment{title="a\nb"}',
  '::code-comment{...} :codex-file-citation{purpose=output}',
  '\ue200cite\ue202turn0search1',
  '【注意】 【F:a.py†L1',
  'The <proposed_plan> and <oai-mem-citation> tags',
  '<oai-mem-citation>\nnever\n\nclosed',
])('%j only looks like markup', (text) => {
  expect(read(text)).toBe(text);
  expect(portableMarkdown(text)).toBe(text);
});

test('markup in code and in math is not read', () => {
  const markup = `::git-push{branch=a} ${CITE} 【F:a†L1】 [b c](/b c)`;
  const fenced = `- a\n  ~~~\n  ${markup}\n\n  <proposed_plan>\n  ~~~`;
  for (const text of [`\`${markup}\``, fenced, `a\n\n    ${markup}`]) {
    expect(read(text)).toContain(markup);
    expect(portableMarkdown(`${text}\n\n${CITE}`)).toBe(`${text}\n\n[source]`);
  }
  expect(findFormulas('$a ::git-push{b}$')).toEqual([{ tex: 'a ::git-push{b}', display: false }]);
  expect(portableMarkdown('$$\n::git-push{b}\n$$')).toBe('$$\n::git-push{b}\n$$');
});

test('a value is text', () => {
  const body = '# *a* `b` $c$ [d](https://e.test) <br> &amp; \\(f\\) _g_';
  const comment = `::code-comment{title=T body="${body}"}`;
  expect(styled(comment)).toBe(`${paint.bold('T')}\n${body}`);
  expect(read(portableMarkdown(comment.replace('https://', '')))).toBe(`T\n${body.replace('https://', '')}`);
  expect(styled(ref('entity', String.raw`["a","\u001b[2Jb\n\udbff\udffc\ue200"]`))).toBe('b \ufffd');
  expect(styled(`${ref('url', 'a', 'javascript:b')} ::git-create-pr{url="ssh://h"}`)).not.toContain('\x1b]8');
});

test('emphasis carries on after a citation', () => {
  expect(styled(`**a ${CITE} b**`)).toBe(paint.bold(`a ${paint.dim('[source]')} b`));
});

test('a directive may be longer than a part of a line', () => {
  const rows = read(`${'word '.repeat(400)}::code-comment{title=T body="${'long *a* '.repeat(900)}"}`);
  expect(rows.match(/\*a\*/g)).toHaveLength(900);
  expect(rows).not.toMatch(/[:{}"]/);
});

test('portable Markdown has the same words', () => {
  const text = `See ${ref('url', 'Docs', 'https://a.test')}.【F:a.py†L1-L2】 [b c.md](/p/b c.md:3)\r\n\n${BLOCKS[0][0]}\n${MEMORY}`;
  expect(portableMarkdown(text).trimEnd()).toBe(
    'See [Docs](<https://a.test>). [`a.py:1-2`] [b c.md](</p/b c.md:3>)\r\n\n' +
      '**[P1] Leak** — `/p/a.py:3-4`  \nClose "f}" in C:\\\\new.\n\n**[P2] Slow**',
  );
  expect(portableMarkdown(`A stray \`.\n\n${CITE} and \`b\``)).toBe('A stray `.\n\n[source] and `b`');
});

/** The settled rows, and every row that was ever previewed. */
function streamed(text, sizes) {
  const stream = new MarkdownStream(LAYOUT);
  const rows = [];
  const previews = [];
  for (let at = 0, turn = 0; at < text.length; at += sizes[turn++ % sizes.length]) {
    stream.push(text.slice(at, at + sizes[turn % sizes.length]));
    rows.push(...stream.settle());
    previews.push(...stream.preview(8));
  }
  stream.end();
  while (!stream.done) rows.push(...stream.settle());
  return { rows, previews };
}

const RAW = /[\ue200-\ue202【†<{=]|(?<!\w):|turn0|MEMORY/;

test('no part of markup shows while it arrives', () => {
  const inline = INLINE.flatMap(([text]) => [text, `# ${text}`, `> - ${text}`, `|a|b|\n|-|-|\n|c|${text}|`]);
  for (const text of [...inline, ...BLOCKS.map(([text]) => text)])
    expect(streamed(text, [1]).previews.filter((row) => RAW.test(unstyled(row)))).toEqual([]);
});

test('any chunking gives the rows of the whole', () => {
  const whole = fc.constantFrom(...[...INLINE, ...BLOCKS].map(([text]) => text));
  const half = fc.tuple(whole, fc.nat(40)).map(([text, length]) => text.slice(0, length));
  const other = fc.constantFrom(
    ' ',
    '\n',
    '\n\n',
    '\n- ',
    '`',
    '$',
    '**',
    '\n```\n',
    '\n|a|\n|-|\n|',
    'a '.repeat(500),
  );
  const documents = fc.array(fc.oneof(whole, half, other), { maxLength: 20, size: 'max' });
  fc.assert(
    fc.property(documents, fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 }), (parts, sizes) => {
      expect(streamed(parts.join(''), sizes).rows).toEqual(renderMarkdown(parts.join(''), LAYOUT));
    }),
    { seed: 7, numRuns: 60 },
  );
});

test.each([
  '\ue200a\ue202',
  '【F:',
  ' ::git-push{a="',
  ' ::git-push{a=b c',
  ' :codex-followup[',
  '<oai-mem-citation>',
  '<oai-mem-citation>\n',
  '[a](/b c',
  CITE,
])('a flood of %j takes little time', (unit) => {
  const text = unit.repeat(100_000 / unit.length);
  const start = performance.now();
  renderMarkdown(text, LAYOUT);
  portableMarkdown(text);
  expect(performance.now() - start).toBeLessThan(5000);
});
