import { expect, test } from 'vitest';
import { QuickSegmenter } from '../../src/terminal/quick-segmenter.ts';

test('it splits as Intl.Segmenter does', () => {
  const [quick, full] = [new QuickSegmenter(), new Intl.Segmenter()];
  const texts = ['', '\r\n', '\x1b[1m› a\x1b[m\n─', '👨‍👩‍👧 🇯🇵', '한글'];
  for (let point = 0; point < 0x2800; point++) texts.push(`a${String.fromCodePoint(point).repeat(2)}\n`);
  const split = (segmenter, text) => {
    const segments = segmenter.segment(text);
    return JSON.stringify([[...segments], [-1, 1, text.length].map((index) => segments.containing(index))]);
  };
  expect(texts.filter((text) => split(quick, text) !== split(full, text))).toEqual([]);
});

test.each(['word', 'sentence'])('it splits by %s when it is asked to', (granularity) => {
  const split = (Segmenter) => [...new Segmenter('en', { granularity }).segment('One two. Three four.')];
  expect(split(QuickSegmenter)).toEqual(split(Intl.Segmenter));
});
