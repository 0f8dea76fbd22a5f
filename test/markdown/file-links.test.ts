import { expect, test } from 'vitest';
import { renderMarkdown } from '../../src/markdown/render.ts';
import { unstyled } from '../../src/terminal/style.ts';
import { TEXT_ONLY } from './fake-drawings.ts';

function read(text, layout = { folder: '/p' }) {
  const styled = renderMarkdown(text, { width: 200, drawings: TEXT_ONLY, ...layout }).join('\n');
  return [unstyled(styled), ...new Set(styled.match(/(?<=\x1b\]8;;)[^\x1b]+/g))];
}

test.each([
  ['[units.js](/p/src/units.js:12)', 'src/units.js:12', 'file:///p/src/units.js#12'],
  ['[`units.js:12-20`](/p/src/units.js:12)', 'src/units.js:12-20', 'file:///p/src/units.js#12'],
  ['[a.py:7](/p/a.py)', 'a.py:7', 'file:///p/a.py#7'],
  ['[a.py:7](/p/a.py:9)', 'a.py:7 (a.py:9)', 'file:///p/a.py#9'],
  ['[the **parser**](/p/a.py:12:5)', 'the parser (a.py:12:5)', 'file:///p/a.py#12:5'],
  ['[a.py](/p/data.py)', 'a.py (data.py)', 'file:///p/data.py'],
  ['[__init__.py](/p/m/__init__.py:1)', 'm/__init__.py:1', 'file:///p/m/__init__.py#1'],
  ['[b c.md](</p/b c.md:3>)', 'b c.md:3', 'file:///p/b%20c.md#3'],
  ['[b c.md](/p/b c.md:3)', 'b c.md:3', 'file:///p/b%20c.md#3'],
  ['[b c.md](b c.md)', 'b c.md', 'file:///p/b%20c.md'],
  ['[notes](docs/b c.md)', 'notes (docs/b c.md)', 'file:///p/docs/b%20c.md'],
  ['[a.py](/p/a.py#L12)', 'a.py:12', 'file:///p/a.py#12'],
  ['[a.py](./a.py#L12-L20)', 'a.py:12-20', 'file:///p/a.py#12'],
  ['[a.py](a.py:12)', 'a.py:12', 'file:///p/a.py#12'],
  ['[Makefile](Makefile:2)', 'Makefile:2', 'file:///p/Makefile#2'],
  ['[setup](README.md#setup)', 'setup (README.md#setup)', 'file:///p/README.md'],
  ['[b c.md](file:///p/b%20c.md#L3)', 'b c.md:3', 'file:///p/b%20c.md#3'],
  ['<file://localhost/p/a.py>', 'a.py', 'file:///p/a.py'],
  ['[100%.md](/p/100%.md)', '100%.md', 'file:///p/100%25.md'],
  ['[page.tsx](/p/(app)/[id]/page.tsx:4)', '(app)/[id]/page.tsx:4', 'file:///p/%28app%29/%5Bid%5D/page.tsx#4'],
  ['[hosts](/etc/hosts)', '/etc/hosts', 'file:///etc/hosts'],
  ["[a.py](/p/a.py 'Title')", 'a.py', 'file:///p/a.py'],
  ['[x](/p/a%1B[2J.py)', 'x (a.py)', 'file:///p/a%1B%5B2J.py'],
  [':codex-file-citation{path="/p/a.py" line_range_start=3 line_range_end=9}', 'a.py:3-9', 'file:///p/a.py#3'],
  ['【F:src/a.py†L1-L2】', '[src/a.py:1-2]', 'file:///p/src/a.py#1'],
])('%s reads %s', (text, shown, url) => {
  expect(read(text)).toEqual([shown, url]);
});

test.each([
  ['[a](file://host/p/a.py)', 'a (file://host/p/a.py)'],
  ['[a](//host/a.py) [b](#top) [c](localhost:3000)', 'a (//host/a.py) b (#top) c (localhost:3000)'],
  ['handlers[name](event, state.id)', 'handlers[name](event, state.id)'],
  ['`[b c.md](/p/b c.md:3)`', '[b c.md](/p/b c.md:3)'],
])('%s is no file link', (text, shown) => {
  expect(read(text)).toEqual([shown]);
});

test('without a folder, only an absolute path opens', () => {
  expect(read('[a.py](a.py:1) [b.py](/p/b.py:2)', {})).toEqual(['a.py:1 /p/b.py:2', 'file:///p/b.py#2']);
});

test('the layout may name and link files, in a table too', () => {
  const fileLink = (path, { line, column }) => ({ name: `<${path}>`, url: `e:${line},${column}` });
  expect(read('|[a.py](~/a.py:3:4)|\n|-|', { fileLink })).toEqual(['<~/a.py>:3:4\n━━━━━━━━━━━━', 'e:3,4']);
});
