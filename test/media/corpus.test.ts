import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { corpusPath, needCorpus, needTex } from '../support/needs.ts';
import { openMathJax, openMedia, scratchFolder } from './open-media.ts';

function modelFormulas(context) {
  needCorpus(context);
  const lines = readFileSync(corpusPath('math', 'formulas.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line)).filter(({ group }) => group !== 'katex-tests');
}

const share = (items, passes) => items.filter(passes).length / items.length;

test('with TeX, 99.9% of the formulas that models wrote are typeset, and 98% by pdflatex', async (context) => {
  needTex(context);
  const { media } = openMedia(scratchFolder());
  const outcomes = await Promise.all(modelFormulas(context).map((formula) => media.outcome(formula, 80)));
  expect(share(outcomes, ({ engine }) => engine !== 'text')).toBeGreaterThanOrEqual(0.999);
  expect(share(outcomes, ({ engine }) => engine === 'pdflatex')).toBeGreaterThanOrEqual(0.98);
});

test('MathJax alone typesets 99.9% of them', async (context) => {
  const distinct = new Set(modelFormulas(context).map(({ tex }) => tex));
  const answers = await openMathJax()(...distinct);
  expect(share(answers, (answer) => 'stripes' in answer)).toBeGreaterThanOrEqual(0.999);
});
