import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { displayMathText, inlineMathText } from '../../../src/markdown/unicode/math-text.ts';
import { textWidth } from '../../../src/terminal/width.ts';
import { corpusPath, needCorpus } from '../../support/needs.ts';

function formulas(): { tex: string; display: boolean; group: string }[] {
  return readFileSync(corpusPath('math', 'formulas.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test.for([
  { name: 'model formulas', katex: false, share: 0.98 },
  { name: "KaTeX's test formulas", katex: true, share: 0.85 },
])('$name leave no TeX command', ({ katex, share }, context) => {
  needCorpus(context);
  const texts = formulas()
    .filter(({ group }) => (group === 'katex-tests') === katex)
    .map(({ tex, display }) => (display ? displayMathText(tex, 80).join('\n') : inlineMathText(tex)));
  expect(texts.filter((text) => !/\\[a-z]/i.test(text)).length / texts.length).toBeGreaterThanOrEqual(share);
});

test('every formula fits a narrow terminal', (context) => {
  needCorpus(context);
  expect(formulas().filter(({ tex }) => displayMathText(tex, 24).some((row) => textWidth(row) > 24))).toEqual([]);
});
