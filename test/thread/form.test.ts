import { expect, test } from 'vitest';
import { problemOf, readAnswer } from '../../src/thread/form.ts';

test.for([
  [{ kind: 'number', min: 0.5 }, ['0.5', ' 1e3 '], ['0', '0x10', 'Infinity', '1e999', '1,5']],
  [{ kind: 'integer' }, ['-3', '0'], ['1.5', '9007199254740993']],
  [{ kind: 'text', min: 2, max: 3 }, ['😀😀😀', 'ab'], ['a', 'abcd', '  ']],
  [{ kind: 'text', format: 'date' }, ['2024-02-29'], ['2025-02-29', '2025-13-01', '2025-1-1']],
  [{ kind: 'text', format: 'date-time' }, ['2025-01-31T09:00:00+01:00'], ['2025-01-31', '2025-01-31T25:00:00Z']],
  [{ kind: 'text', format: 'uri' }, ['https://example.com '], ['example.com', 'https://a/b c']],
])('the field %j takes only what fits', ([rules, good, bad]) => {
  const field = { id: 'a', title: 'a', options: [], required: true, ...rules };
  expect([...good, ...bad].filter((text) => !problemOf(field, readAnswer(field, text)))).toEqual(good);
});
