import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findFormulas } from '../../src/markdown/find.ts';
import { corpusPath, needCorpus } from '../support/needs.ts';

const inline = (tex) => ({ tex, display: false });
const display = (tex) => ({ tex, display: true });

test('every case of the corpus', (context) => {
  needCorpus(context);
  for (const line of readFileSync(corpusPath('math', 'delimiters.jsonl'), 'utf8').trim().split('\n')) {
    const { markdown, math, streaming, why } = JSON.parse(line);
    expect.soft(findFormulas(markdown, { streaming }), why).toEqual(math);
  }
});

test.each([
  ['From $10 to $20 in $HOME, where $x$ is small', [inline('x')]],
  ['$\\notamacro{x}$ and $x^2$', [inline('\\notamacro{x}'), inline('x^2')]],
  [
    '$$\n\\begin{pmatrix}a&b\\\\c&d\\end{pmatrix}\n=\nM\n$$',
    [display('\\begin{pmatrix}a&b\\\\c&d\\end{pmatrix}\n=\nM')],
  ],
  ['so we get $$\nu\n- v\n$$ at last', [display('u\n- v')]],
  ['it has the form\n$\nE = A + s\n$\nand so\n$\nF\n$', [display('E = A + s'), display('F')]],
  ['$\ntotal 0\n$ ls', []],
  ['a $p +\nq$ b', [inline('p +\nq')]],
  ['\\[ a \\\\[2mm] b \\]', [display('a \\\\[2mm] b')]],
  ['\\(\\frac{1}{\\) is broken', [inline('\\frac{1}{')]],
  ['\\[\nnever closed\n\n# Next\n\\[ y \\]', [display('y')]],
  ['- cheap $$\n- dear $$', []],
  ['| a | b |\n|-|-|\n| $5 | 3$ |', []],
  ['    echo $a$', []],
  ['# On $e$\r\n\r\n$$\r\nf\r\n$$\r\n', [inline('e'), display('f')]],
])('finished: %j', (markdown, math) => {
  expect(findFormulas(markdown)).toEqual(math);
});

test.each([
  ['$a$ and $b', [inline('a')]],
  ['$a$', []],
  ['$a$.', [inline('a')]],
  ['\\[ \\text{if $a$} ', []],
  ['| a |\n|-|\n| $x$ |\n| $y$', [inline('x')]],
  ['## `on $x$ ', []],
])('unfinished: %j', (markdown, math) => {
  expect(findFormulas(markdown, { streaming: true })).toEqual(math);
});

test('a formula over 32 KiB is found too, and one of any length takes no other with it', () => {
  const sum = (terms) => `${'x+\n'.repeat(terms)}y`;
  expect(findFormulas(`$$\n${sum(10_000)}\n$$`)).toEqual([display(sum(10_000))]);
  expect(findFormulas(`a $${'x+'.repeat(16_000)}y$ b`)).toHaveLength(1);
  expect(findFormulas(`$$\n${sum(12_000)}\n$$\n\nthen\n\n$$\nz\n$$`)).toEqual([display(sum(12_000)), display('z')]);
  const long = `${'x+'.repeat(20_000)}y`;
  expect(findFormulas(`$$${long}$$ and $$z$$`)).toEqual([display(long), display('z')]);
  expect(findFormulas(`$$${long.repeat(8)}$$\n\n$$z$$`)).toEqual([display('z')]);
});

test('a long chain of formulas, in which each line closes one and opens the next, is found whole', () => {
  const chain = Array.from({ length: 50 }, (_, n) => `x_{${n}}`);
  expect(findFormulas(`$$\n${chain.join('$$ $$\n')}$$`)).toEqual(chain.map(display));
  const long = chain.map((tex) => tex + '+y'.repeat(400));
  expect(findFormulas(long.map((tex) => `$$${tex}$$`).join(' and '))).toEqual(long.map(display));
});
